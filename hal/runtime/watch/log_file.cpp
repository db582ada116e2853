#include "hal/runtime/watch/log_file.hpp"

#include <bifold/error.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

// From the launcher, since the file is opened whether or not the program uses bifold::mpi.
std::size_t launcher_rank() {
  for (const char* name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"}) {
    if (const std::string rank = environment(name); !rank.empty()) return whole_number(rank);
  }
  return 0;
}

std::string tagged(const std::string& path, std::string_view tag) {
  std::filesystem::path name{path};
  return name.replace_extension(cat(".", tag, name.extension().string())).string();
}

// Such as /dev/stderr, which may lead to a file that the program is writing too.
bool is_stream(const std::string& path) {
  std::error_code ignored;
  return path.starts_with("/dev/std") || path.starts_with("/dev/fd/") ||
         std::filesystem::is_other(path, ignored);
}

}  // namespace

LogFile::LogFile(std::string_view variable, const std::string& path)
    : variable_{variable}, can_rewrite_{!is_stream(path)} {
  const std::size_t rank = can_rewrite_ ? launcher_rank() : 0;
  const std::string own = rank == 0 ? path : tagged(path, cat("rank", rank));
  if (try_to_claim(own)) return;
  std::size_t number = 2;
  while (!try_to_claim(tagged(own, cat(number)))) ++number;
  std::fputs(cat("bifold: ", variable, ": ", own, " is in use; writing ", path_, "\n").c_str(),
             stderr);
}

LogFile::~LogFile() { ::close(descriptor_); }

bool LogFile::try_to_claim(const std::string& path) {
  path_ = path;
  const int flags = O_WRONLY | O_CLOEXEC | (can_rewrite_ ? O_CREAT : O_APPEND);
  descriptor_ = ::open(path.c_str(), flags, 0666);
  if (descriptor_ < 0) fail(errno);
  if (!can_rewrite_) return true;
  // A file system that has no locks fails with another error.
  const bool is_taken = ::flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  if (!is_taken && ::ftruncate(descriptor_, 0) == 0) return true;
  const int error = errno;
  ::close(descriptor_);
  if (!is_taken) fail(error);
  return false;
}

void LogFile::append(std::string_view text, std::string_view tail) {
  const std::string all = cat(text, can_rewrite_ ? tail : "");
  for (std::size_t done = 0; done < all.size();) {
    const ssize_t written = can_rewrite_ ? ::pwrite(descriptor_, &all[done], all.size() - done,
                                                    static_cast<off_t>(kept_bytes_ + done))
                                         : ::write(descriptor_, &all[done], all.size() - done);
    if (written < 0 && errno != EINTR) fail(errno);
    if (written > 0) done += static_cast<std::size_t>(written);
  }
  const std::size_t end = kept_bytes_ + all.size();
  if (end < all_bytes_ && ::ftruncate(descriptor_, static_cast<off_t>(end)) != 0) fail(errno);
  all_bytes_ = end;
  kept_bytes_ += text.size();
}

void LogFile::fail(int error) const {
  throw FileError{
      cat(variable_, ": cannot write ", path_, ": ", std::generic_category().message(error))};
}

}  // namespace bifold::detail
