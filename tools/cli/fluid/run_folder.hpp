#pragma once

// A case's folder of results, which a kill at any moment leaves fit to be resumed.
//
// A checkpoint first stores the fluid under a new name and syncs the series. It then replaces the
// record, which names that state and says how far the series and the frames had come. Whatever
// lies beyond the record is deleted when a run starts, and written again with the same bytes.

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "fluid.hpp"
#include "run_record.hpp"

namespace cli {

/// Closes its file.
class Descriptor {
 public:
  Descriptor() = default;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  /// Throws FileError.
  void open(const std::filesystem::path& path, int flags);
  [[nodiscard]] int number() const { return number_; }

 private:
  int number_ = -1;
};

/// Only the first rank has one. All calls throw FileError.
class RunFolder {
 public:
  /// Makes and locks the folder, and changes nothing in it. Refuses an earlier run's results unless
  /// the request overwrites them, or resumes them with the same case as `fresh` has. Also refuses a
  /// folder in which one of `inputs` has the name of an output.
  RunFolder(const FluidRequest& request, RunRecord fresh,
            std::span<const std::filesystem::path> inputs);

  [[nodiscard]] const RunRecord& record() const { return record_; }

  /// Takes the folder back to its record. Call it once the run can no longer be refused.
  void begin();

  void append_to_series(std::string_view line);

  /// Makes a checkpoint of the state that has just been saved at `state_path`.
  void commit(std::uint64_t step, const std::vector<double>& frame_times);

  [[nodiscard]] static std::filesystem::path record_path(const std::filesystem::path& folder);
  [[nodiscard]] static std::filesystem::path state_path(const std::filesystem::path& folder,
                                                        std::uint64_t step);

 private:
  void resume();
  void write_record() const;

  /// The outputs that are there, beyond those of `kept`.
  [[nodiscard]] std::vector<std::filesystem::path> files_beyond(const RunRecord& kept) const;
  void remove_beyond_record() const;

  std::filesystem::path folder_, series_path_;
  Descriptor lock_, series_;
  RunRecord record_;
};

}  // namespace cli
