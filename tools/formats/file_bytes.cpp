#include "file_bytes.hpp"

#include <bifold/detail/whole_file.hpp>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <optional>

#include "file_error.hpp"

namespace formats {
namespace {

/// Puts off the signals that end a program, which would strand a draft that has a name. A mask
/// would not do, for the driver's threads would take them.
class DeferredSignals {
 public:
  DeferredSignals() {
    struct sigaction note{};
    note.sa_handler = [](int signal) { pending = signal; };
    for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &note, &before_[i]);
  }

  ~DeferredSignals() {
    for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &before_[i], nullptr);
    if (const int signal = pending.exchange(0)) static_cast<void>(std::raise(signal));
  }

 private:
  static constexpr std::array signals{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
  static inline std::atomic<int> pending = 0;
  std::array<struct sigaction, signals.size()> before_{};
};

void refuse_output(const std::filesystem::path& path, std::error_code error) {
  if (error) throw FileError{path, "cannot write it: " + error.message()};
}

}  // namespace

std::string read_file(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (is_directory(status)) throw FileError{path, "this is a folder, not a file"};
  // It might never end.
  if (is_character_file(status)) throw FileError{path, "this is a device, not a file"};

  std::ifstream file{path, std::ios::binary};
  if (!file) throw FileError{path, "cannot open it: " + std::generic_category().message(errno)};
  std::string bytes;
  if (const auto size = std::filesystem::file_size(path, error); !error) bytes.reserve(size);
  std::array<char, 1 << 16> block{};
  while (file.read(block.data(), block.size()).gcount() > 0)
    bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
  if (file.bad())
    throw FileError{path, "cannot read it: " + std::generic_category().message(errno)};
  return bytes;
}

void write_file(const std::filesystem::path& path, std::span<const std::byte> bytes) {
  write_file_in_pieces(path, [&](const TakeBytes& take) { take(bytes); });
}

void write_file_in_pieces(const std::filesystem::path& path, const GiveBytes& give) {
  const bifold::detail::OutputTarget target{path};
  std::optional<DeferredSignals> deferred;
  if (target.is_replaced()) deferred.emplace();
  refuse_output(path, target.write([&](int descriptor) {
    give([&](std::span<const std::byte> bytes) {
      refuse_output(path, bifold::detail::write_to_descriptor(descriptor, bytes));
    });
    return std::error_code{};
  }));
}

void check_writable(const std::filesystem::path& path) {
  refuse_output(path, bifold::detail::OutputTarget{path}.check());
}

}  // namespace formats
