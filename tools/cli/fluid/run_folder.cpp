#include "run_folder.hpp"

#include <bifold/detail/whole_file.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <iostream>
#include <string>
#include <system_error>
#include <utility>

#include "file_bytes.hpp"
#include "file_error.hpp"
#include "frames.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* advice_to_start_again = "give --overwrite to start again, or another --out";

void check_call(const fs::path& path, const std::string& attempt, std::error_code error) {
  if (error) throw formats::FileError{path, "cannot " + attempt + " it: " + error.message()};
}

/// EINVAL comes from a file system that cannot synchronise.
void synchronise(const fs::path& path, const Descriptor& file) {
  if (fsync(file.number()) != 0 && errno != EINVAL)
    check_call(path, "write", bifold::detail::last_file_error());
}

void synchronise_names(const fs::path& folder) {
  Descriptor names;
  names.open(folder, O_RDONLY | O_DIRECTORY);
  synchronise(folder, names);
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::error_code absent;
  return {fs::directory_iterator{folder, absent}, fs::directory_iterator{}};
}

/// What a kill may leave of a file that was being written whole.
bool is_draft(const fs::path& file) { return file.filename().string().starts_with(".bifold-"); }

std::string differences(const RunRecord& earlier, const RunRecord& now) {
  std::map<std::string, std::pair<std::string, std::string>> both;
  for (const auto& [key, value] : earlier.fingerprints) both[key].first = value;
  for (const auto& [key, value] : now.fingerprints) both[key].second = value;
  std::string list;
  for (const auto& [key, values] : both) {
    if (values.first == values.second) continue;
    list += (list.empty() ? "" : ", ") + key;
    if (key == "spacing" || key == "arithmetic") list += " (it was " + values.first + ')';
  }
  return list;
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

void Descriptor::open(const fs::path& path, int flags) {
  number_ = ::open(path.c_str(), flags | O_CLOEXEC, 0666);
  check_call(path, "open", bifold::detail::file_error_of(number_));
}

RunFolder::RunFolder(const FluidRequest& request, RunRecord fresh, std::span<const fs::path> inputs)
    : folder_{request.folder}, series_path_{folder_ / "series.csv"}, record_{std::move(fresh)} {
  prepare_folder(folder_);
  formats::check_writable(series_path_);
  lock_.open(folder_, O_RDONLY | O_DIRECTORY);
  // Any other failure comes from a file system that has no locks.
  if (flock(lock_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw formats::FileError{folder_, "another run is writing to this folder"};

  std::vector<fs::path> results = files_beyond({});
  std::erase_if(results, is_draft);
  for (const fs::path& result : results) {
    std::error_code absent;
    if (std::ranges::any_of(
            inputs, [&](const fs::path& input) { return equivalent(input, result, absent); }))
      throw formats::FileError{
          result, "the case reads this file, and its run would replace it; give another --out"};
  }
  const bool has_record = exists(record_path(folder_));
  if (request.resumes && has_record) {
    resume();
  } else if (!request.overwrites && (has_record || !results.empty())) {
    const std::string what = has_record
                                 ? "an earlier run; give --resume to go on with it, or "
                                 : results.front().filename().string() + ", and no checkpoint; ";
    throw formats::FileError{folder_, "the folder holds " + what + advice_to_start_again};
  }
  if (request.resumes && !record_.step)
    std::clog << "bifold: " << folder_.string()
              << " holds no checkpoint, so the run begins at the start\n";
  if (request.checkpoint_every) record_.checkpoint_every = *request.checkpoint_every;
}

void RunFolder::resume() {
  const fs::path path = record_path(folder_);
  RunRecord earlier =
      formats::naming_file(path, [&] { return RunRecord::from_text(formats::read_file(path)); });
  if (const std::string changed = differences(earlier, record_); !changed.empty())
    throw formats::FileError{folder_, "cannot resume, as the case has changed in its " + changed +
                                          "; undo that, or " + advice_to_start_again};
  record_ = std::move(earlier);
  if (!record_.step) return;
  formats::Fnv hash;
  hash.add(formats::read_file(series_path_).substr(0, record_.series_bytes));
  if (hash.value != record_.series_hash.value)
    throw formats::FileError{
        series_path_, std::string{"cannot resume, as this file has been changed; restore it, or "} +
                          advice_to_start_again};
}

void RunFolder::begin() {
  std::error_code error;
  fs::create_directory(record_path(folder_).parent_path(), error);
  check_call(record_path(folder_).parent_path(), "make", error);
  write_record();
  remove_beyond_record();
  series_.open(series_path_, O_WRONLY | O_CREAT | O_APPEND);
  fs::resize_file(series_path_, record_.series_bytes, error);
  check_call(series_path_, "write", error);
}

void RunFolder::append_to_series(std::string_view line) {
  if (const std::error_code error =
          bifold::detail::write_to_descriptor(series_.number(), std::as_bytes(std::span{line}))) {
    std::error_code ignored;
    fs::resize_file(series_path_, record_.series_bytes,
                    ignored);  // Half a row would read as a wrong number.
    check_call(series_path_, "write", error);
  }
  record_.series_bytes += line.size();
  record_.series_hash.add(line);
}

void RunFolder::commit(std::uint64_t step, const std::vector<double>& frame_times) {
  synchronise(series_path_, series_);
  synchronise_names(folder_);
  synchronise_names(record_path(folder_).parent_path());
  record_.step = step;
  record_.frame_times = frame_times;
  write_record();
  remove_beyond_record();
}

fs::path RunFolder::record_path(const fs::path& folder) {
  return folder / "checkpoint" / "run.txt";
}

fs::path RunFolder::state_path(const fs::path& folder, std::uint64_t step) {
  return record_path(folder).replace_filename("step_" + std::to_string(step) + ".fluid");
}

void RunFolder::write_record() const {
  const std::string text = record_.text();
  formats::write_file(record_path(folder_), std::as_bytes(std::span{text}));
  synchronise_names(record_path(folder_).parent_path());
}

std::vector<fs::path> RunFolder::files_beyond(const RunRecord& kept) const {
  std::vector<fs::path> found;
  for (const fs::path& file : files_in(folder_)) {
    if ((file == series_path_ && kept.series_bytes == 0) || is_draft(file) ||
        Frames::is_beyond(file.filename().string(), kept.frame_times.size()))
      found.push_back(file);
  }
  for (const fs::path& file : files_in(record_path(folder_).parent_path())) {
    const bool is_state =
        file.filename().string().starts_with("step_") && file.extension() == ".fluid";
    if (is_draft(file) || (is_state && !(kept.step && file == state_path(folder_, *kept.step))))
      found.push_back(file);
  }
  std::ranges::sort(found);
  return found;
}

void RunFolder::remove_beyond_record() const {
  for (const fs::path& file : files_beyond(record_)) {
    std::error_code error;
    fs::remove(file, error);
    check_call(file, "delete", error);
  }
}

}  // namespace cli
