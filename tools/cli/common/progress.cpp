#include "progress.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <string>

#include "lines.hpp"

namespace cli {
namespace {

std::string duration_text(double seconds) {
  if (seconds < 100) return formats::number_text(std::ceil(seconds), 3) + " s";
  if (seconds < 6000) return formats::number_text(std::round(seconds / 60), 3) + " min";
  return formats::number_text(seconds / 3600, 3) + " h";
}

}  // namespace

Progress::Progress(double done_before)
    : on_terminal_{isatty(STDERR_FILENO) == 1},
      done_before_{done_before},
      last_done_{done_before} {}

Progress::~Progress() {
  if (width_ > 0) std::cerr << '\r' << std::string(width_, ' ') << '\r';
}

void Progress::show(double done, const std::string& state) {
  const double now = seconds();
  const bool ends_fifth = !on_terminal_ && std::floor(5 * done) > std::floor(5 * last_done_);
  if (!ends_fifth && now - last_seconds_ < (on_terminal_ ? 0.1 : 60)) return;
  last_done_ = done;
  last_seconds_ = now;

  std::string line = std::to_string(static_cast<int>(100 * done)) + "%: " + state;
  if (done > done_before_ && done < 1)
    line += ", " + duration_text(now * (1 - done) / (done - done_before_)) + " to go";
  if (on_terminal_) {
    width_ = std::max(width_, line.size());
    line.resize(width_, ' ');
  }
  std::cerr << (on_terminal_ ? '\r' + line : line + '\n');
}

double Progress::seconds() const {
  return std::chrono::duration<double>{std::chrono::steady_clock::now() - start_}.count();
}

}  // namespace cli
