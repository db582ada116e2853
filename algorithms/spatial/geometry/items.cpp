#include "algorithms/spatial/geometry/items.hpp"

#include <array>
#include <charconv>
#include <string>

namespace bifold::detail {
namespace {

std::string shortest_digits(auto number) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

}  // namespace

std::string shown(float number) { return shortest_digits(number); }
std::string shown(double number) { return shortest_digits(number); }

void check_items(const Checks& check, std::string_view name, const Items& items) {
  if (items.words.element_size == sizeof(double)) check.supported(type_of<double>);
  check.on_device({name, items.words});
  check.on_device({"the count of a counted span", items.device_count});
  if (items.is_counted() || items.words.count % items.stride == 0) return;
  check.refuse(name, " holds ", counted(items.words.count, "number"), ", but they must come in ",
               items.stride == 2 ? "pairs" : "threes");
}

ItemLength length_of(const Checks& check, Queue& queue, const Items& items) {
  if (!items.is_counted() || !items.is_flat)
    return {{items.count(), items.device_count, check.call()}};

  const Span<u64> count = scratch_span<u64>(queue, 1);
  const auto count_items = internal_program(queue, ItemCountVariant{})
                               .kernel<ItemLength, u32, Span<u64>, FaultArgument>("count_items");
  count_items(queue, 1, ItemLength{{items.words.count, items.device_count, check.call()}},
              items.stride, count,
              FaultArgument{"the count of a span of single numbers ends within a point or triangle",
                            check.call()});
  return {{items.count(), SpanAccess::region(count), check.call()}, count};
}

ProgramSpec spec_in_space(std::string_view file, std::string_view space) {
  ProgramSpec made{kernel_file(file)};
  made.define({{"SPACE", std::string{space}}, {"Real", space.ends_with('f') ? "f32" : "f64"}});
  if (space == Space<Point3f>::suffix) made.define({{"SPACE_IS_3F", "1"}});
  return made;
}

}  // namespace bifold::detail
