#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace bifold::detail {

/// Compiled images on disk, shared between processes. It only ever saves time: an entry that cannot
/// be read is absent, and one that cannot be written is dropped. Users may share a folder, but each
/// has entries of their own, and trusts no others.
class KernelCache {
 public:
  /// The one that the environment describes, if any. Throws InvalidArgument for a bad size.
  static std::optional<KernelCache> from_environment();

  /// If the user chose the folder, a failure to write there is noted once on standard error.
  KernelCache(std::filesystem::path folder, std::uint64_t max_bytes, bool is_chosen)
      : folder_{std::move(folder)}, max_bytes_{max_bytes}, is_chosen_{is_chosen} {}

  [[nodiscard]] bool is_chosen() const noexcept { return is_chosen_; }

  /// The entry holds its whole key, so two keys never share an image.
  [[nodiscard]] std::optional<std::string> find(std::string_view key) const;

  /// Also removes the entries used longest ago, until the rest fit.
  void store(std::string_view key, std::string_view image) const;

 private:
  /// Gives the cause if it fails.
  [[nodiscard]] std::string try_to_store(std::string_view key, std::string_view image) const;
  [[nodiscard]] std::filesystem::path path_of(std::string_view key) const;
  void trim() const;

  std::filesystem::path folder_;
  std::uint64_t max_bytes_;
  bool is_chosen_;
};

}  // namespace bifold::detail
