#include "hal/kernel_cache.hpp"

#include <bifold/error.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <fstream>
#include <random>
#include <system_error>
#include <vector>

#include "hal/record.hpp"
#include "hal/text.hpp"

namespace bifold::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view entry_heading = "bifold cache 1\n";
constexpr std::string_view entry_extension = ".bifold-kernel";
constexpr std::uint32_t default_mebibytes = 512;

std::uint64_t size_from_environment() {
  const std::string text = environment("BIFOLD_CACHE_MIB");
  std::uint32_t mebibytes = default_mebibytes;
  const char* const end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, mebibytes);
  if (!text.empty() && (parsed.ec != std::errc{} || parsed.ptr != end)) {
    throw InvalidArgument{cat("BIFOLD_CACHE_MIB is \"", text, "\"; give a whole number of MiB")};
  }
  return std::uint64_t{mebibytes} << 20U;
}

std::optional<fs::path> folder_from_environment() {
  const std::string chosen = environment("BIFOLD_CACHE");
  if (lower_case(chosen) == "off" || chosen == "0") return std::nullopt;
  if (!chosen.empty()) return fs::path{chosen};
  const fs::path caches = environment("XDG_CACHE_HOME");
  if (caches.is_absolute()) return caches / "bifold";
  const fs::path home = environment("HOME");
  if (home.is_absolute()) return home / ".cache" / "bifold";
  return std::nullopt;
}

}  // namespace

std::optional<KernelCache> KernelCache::from_environment() {
  std::optional<fs::path> folder = folder_from_environment();
  if (!folder) return std::nullopt;
  return KernelCache{std::move(*folder), size_from_environment()};
}

std::optional<std::string> KernelCache::find(std::string_view key) const {
  const fs::path path = path_of(key);
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error || size > max_bytes_) return std::nullopt;
  std::string record(size, '\0');
  std::ifstream{path, std::ios::binary}.read(record.data(), static_cast<std::streamsize>(size));

  const auto fields = unseal(entry_heading, record);
  if (!fields || fields->size() != 2 || fields->front() != key) return std::nullopt;
  fs::last_write_time(path, fs::file_time_type::clock::now(), error);
  return std::string{fields->back()};
}

void KernelCache::store(std::string_view key, std::string_view image) const {
  std::error_code error;
  // Entries are code that this user's programs will run.
  if (fs::create_directories(folder_, error)) fs::permissions(folder_, fs::perms::owner_all, error);

  // A draft has the entries' extension, so that one left by a killed process is trimmed in its
  // turn.
  std::random_device random;
  const fs::path draft = folder_ / cat("draft-", random(), "-", random(), entry_extension);
  const std::string record = seal(entry_heading, std::array{key, image});
  std::ofstream file{draft, std::ios::binary};
  file.write(record.data(), static_cast<std::streamsize>(record.size()));
  file.close();
  if (file) fs::rename(draft, path_of(key), error);
  fs::remove(draft, error);
  trim();
}

fs::path KernelCache::path_of(std::string_view key) const {
  return folder_ / cat(fingerprint(key), entry_extension);
}

void KernelCache::trim() const {
  struct Entry {
    fs::file_time_type used;
    std::uintmax_t bytes = 0;
    fs::path path;
  };
  std::vector<Entry> entries;
  std::error_code error;
  for (fs::directory_iterator at{folder_, error}, end; !error && at != end; at.increment(error)) {
    if (at->path().extension() != entry_extension) continue;
    std::error_code gone;
    Entry entry{at->last_write_time(gone), at->file_size(gone), at->path()};
    if (!gone) entries.push_back(std::move(entry));
  }

  std::ranges::sort(entries, std::greater{}, &Entry::used);
  std::uintmax_t kept = 0;
  for (const Entry& entry : entries) {
    if (entry.bytes <= max_bytes_ - kept) {
      kept += entry.bytes;
    } else {
      fs::remove(entry.path, error);
    }
  }
}

}  // namespace bifold::detail
