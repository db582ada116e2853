#include "layouts.hpp"

namespace conformance {
namespace {

template <class Next>
Layout filled_with(std::size_t size, const Next& next) {
  Layout layout{0};
  while (layout.back() < size) {
    layout.push_back(static_cast<u32>(std::min<u64>(size, layout.back() + next())));
  }
  return layout;
}

Layout with_lengths(std::initializer_list<u32> lengths) {
  Layout layout{0};
  for (const u32 length : lengths) {
    if (layout.back() + length <= max_size()) layout.push_back(layout.back() + length);
  }
  return layout;
}

}  // namespace

Layout random_layout(std::size_t size, u32 longest) {
  std::mt19937_64 engine{size};
  return filled_with(size, [&] { return engine() % (longest + 1); });
}

Layout power_law_layout(std::size_t size) {
  std::mt19937_64 engine{size};
  return filled_with(size, [&] { return 100'000 / (1 + (engine() % 100'000)); });
}

std::vector<Layout> layouts() {
  const std::size_t many = std::min<std::size_t>(max_size(), 70'000);
  std::vector<Layout> all{
      {0},
      with_lengths({0, 0}),
      with_lengths({1}),
      with_lengths({0,  1,  2,   3,   7,   8,   9,   0,   15,  16,  17,  31,   32,   33,   63,
                    64, 65, 127, 128, 129, 255, 256, 257, 511, 512, 513, 1023, 1024, 1025, 0}),
      with_lengths({5, 2047, 2048, 2049, 3071, 3072, 3073, 1024, 4096, 6143, 6144, 6145, 8192, 1025,
                    12'289, 4095, 4097}),
      random_layout(many, 2),
      random_layout(many, 40),
      random_layout(many, 700),
      power_law_layout(many)};
  if (max_size() > 1'000'000) all.push_back(with_lengths({3, 262'144, 1, 270'341}));
  return all;
}

Layout runs_in(Layout layout) {
  layout.erase(std::unique(layout.begin(), layout.end()), layout.end());
  return layout;
}

std::vector<i32> keys_for(const Layout& layout) {
  std::vector<i32> keys;
  i32 run = 0;
  // Keys come back, and are not sorted.
  for (const u32 end : runs_in(layout)) keys.resize(end, (run++ * 3 % 7) - 3);
  return keys;
}

}  // namespace conformance
