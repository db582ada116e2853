#include "hal/compiler/kernel_cache.hpp"

#include <bifold/error.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>
#include <vector>

#include "hal/support/record.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view entry_heading = "bifold cache 1\n";
constexpr std::string_view entry_extension = ".bifold-kernel";
constexpr std::uint32_t default_mebibytes = 512;

struct FileCloser {
  void operator()(std::FILE* file) const noexcept { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

// A new file is its owner's alone, for it holds the text of their kernels.
File open_file(const fs::path& path, int flags, const char* mode) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-vararg)
  const int descriptor = open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
  File file{descriptor < 0 ? nullptr : fdopen(descriptor, mode)};
  if (descriptor >= 0 && !file) close(descriptor);
  return file;
}

// An entry is machine code that this process will run.
bool is_trusted(const struct stat& file) {
  return S_ISREG(file.st_mode) && file.st_uid == geteuid() &&
         (file.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

std::string own_ending() { return cat("-", geteuid(), entry_extension); }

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
  return KernelCache{std::move(*folder), size_from_environment(),
                     !environment("BIFOLD_CACHE").empty()};
}

std::optional<std::string> KernelCache::find(std::string_view key) const {
  // The file that is open is the one to check: in a shared folder, its name can be given to
  // another.
  const File file = open_file(path_of(key), O_RDONLY | O_NONBLOCK, "rb");
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0 || !is_trusted(status)) return std::nullopt;
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size > max_bytes_) return std::nullopt;
  std::string record(size, '\0');
  record.resize(std::fread(record.data(), 1, size, file.get()));

  const auto fields = unseal(entry_heading, record);
  if (!fields || fields->size() != 2 || fields->front() != key) return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(path_of(key), fs::file_time_type::clock::now(), ignored);
  return std::string{fields->back()};
}

void KernelCache::store(std::string_view key, std::string_view image) const {
  if (const std::string failure = try_to_store(key, image); failure.empty()) {
    trim();
  } else if (static std::atomic_flag told; is_chosen_ && !told.test_and_set()) {
    const std::string note = cat("bifold: compiled kernels are not kept in ", folder_.string(),
                                 ", which BIFOLD_CACHE names: ", failure, "\n");
    std::fputs(note.c_str(), stderr);
  }
}

std::string KernelCache::try_to_store(std::string_view key, std::string_view image) const {
  std::error_code error;
  // A folder that was chosen may be meant for several users, so it follows the umask.
  if (fs::create_directories(folder_, error) && !is_chosen_) {
    fs::permissions(folder_, fs::perms::owner_all, error);
  }
  if (error) return error.message();

  // A draft has the entries' extension, so that one left by a killed process is trimmed in its
  // turn.
  std::random_device random;
  const fs::path draft = folder_ / cat("draft-", random(), "-", random(), own_ending());
  const File file = open_file(draft, O_WRONLY | O_CREAT | O_EXCL, "wb");
  const std::string record = seal(entry_heading, std::array{key, image});
  struct stat status{};
  std::string failure;
  if (!file || std::fwrite(record.data(), 1, record.size(), file.get()) != record.size() ||
      std::fflush(file.get()) != 0 || fstat(fileno(file.get()), &status) != 0) {
    failure = std::generic_category().message(errno);
  } else if (!is_trusted(status)) {
    failure = "its file system does not keep a file to its owner";
  } else if (fs::rename(draft, path_of(key), error); error) {
    failure = error.message();
  }
  fs::remove(draft, error);
  return failure;
}

fs::path KernelCache::path_of(std::string_view key) const {
  return folder_ / cat(fingerprint(key), own_ending());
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
    struct stat status{};
    const bool is_own = at->path().extension() == entry_extension &&
                        lstat(at->path().c_str(), &status) == 0 && status.st_uid == geteuid();
    if (!is_own) continue;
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
