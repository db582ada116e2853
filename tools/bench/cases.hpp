#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "measure.hpp"

namespace bench {

struct Case {
  std::string name;
  std::size_t n = 0;

  /// A row for each peer. Throws if any result is wrong.
  std::function<std::vector<Row>(bf::Queue& queue, const Case& self)> run;

  std::size_t offset = 0;  ///< Of the spans in their buffers, in elements.
};

/// A span of `count` new elements, at the case's offset.
template <class T>
bf::Span<T> span_for(bf::Queue& queue, const Case& self, std::size_t count) {
  return bf::Buffer<T>{queue, self.offset + count}.subspan(self.offset);
}

/// Those that suit the device. The path may be empty.
std::vector<Case> cases_for(const bf::DeviceInfo& device, const std::string& mesh_path);

}  // namespace bench
