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

Progress::Progress() : on_terminal_{isatty(STDERR_FILENO) == 1} {}

Progress::~Progress() {
  if (width_ > 0) std::cerr << '\r' << std::string(width_, ' ') << '\r';
}

void Progress::show(double done, const std::string& state) {
  const double tick = std::floor(on_terminal_ ? 10 * seconds() : 5 * done);
  if (tick <= last_shown_) return;
  last_shown_ = tick;

  std::string line = std::to_string(static_cast<int>(100 * done)) + "%: " + state;
  if (done > 0 && done < 1) line += ", " + duration_text(seconds() * (1 - done) / done) + " to go";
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
