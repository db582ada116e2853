#pragma once

#include <chrono>
#include <cstddef>
#include <string>

namespace cli {

/// Tells the standard error how far a run is. On a terminal that is one line, which is rewritten
/// and at last erased; elsewhere it is a line for each fifth, and at least one a minute.
class Progress {
 public:
  /// A run that is resumed starts with some of it done.
  explicit Progress(double done_before = 0);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// `done` goes from 0 to 1, and `state` says the same in the run's own terms.
  void show(double done, const std::string& state);

  /// Since it was made.
  [[nodiscard]] double seconds() const;

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool on_terminal_;
  double done_before_;
  double last_done_;
  double last_seconds_ = 0;
  std::size_t width_ = 0;  ///< Of the line on the terminal.
};

}  // namespace cli
