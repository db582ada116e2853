#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fnv.hpp"

namespace cli {

/// What a case's run needs, beside the fluid's state, to go on from a checkpoint.
struct RunRecord {
  std::map<std::string, std::string> fingerprints;

  // In simulated seconds. The first two have defaults that go by the time, which may change.
  double series_every = 0;
  double frames_every = 0;
  double checkpoint_every = 0;  ///< Or infinity.

  // What had been written at the checkpoint.
  std::optional<std::uint64_t> step = {};  ///< None before the first.
  std::uint64_t series_bytes = 0;
  formats::Fnv series_hash = {};
  std::vector<double> frame_times = {};

  [[nodiscard]] std::string text() const;

  /// Throws a Refusal unless `text` made it.
  [[nodiscard]] static RunRecord from_text(std::string_view text);
};

}  // namespace cli
