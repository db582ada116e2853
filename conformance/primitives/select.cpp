#include "affine.hpp"
#include "harness/generator.hpp"
#include "harness/reference.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("primitives/select");

/// About `per_256` in 256 are set, to values other than 1 too.
std::vector<u8> random_flags(std::size_t size, unsigned per_256) {
  std::vector<u8> flags = random_values<u8>(size, size + per_256);
  for (u8& flag : flags) flag = flag < per_256 ? flag | 1U : 0;
  return flags;
}

std::vector<u32> places_where(const std::vector<u8>& flags, bool set) {
  std::vector<u32> places = indices(flags.size());
  std::erase_if(places, [&](u32 i) { return (flags[i] != 0) != set; });
  return places;
}

template <class T>
void check_selection(bf::Queue& queue, std::size_t size, unsigned per_256, std::size_t offset) {
  INFO(size, " elements at offset ", offset, ", keeping ", per_256, " in 256");
  const std::vector<T> values = random_values<T>(size, 3);
  const std::vector<T> before = random_values<T>(size, 4);
  const std::vector<u8> flags = random_flags(size, per_256);
  std::vector<u32> order = places_where(flags, true);
  const auto kept = static_cast<u32>(order.size());
  Fenced<T> input{queue, values, offset};
  Fenced<u8> on_device{queue, flags, offset / 2};
  Fenced<T> output{queue, before, offset * 2 % 7};

  Fenced<u32> count{queue, {77}, 1};
  bf::select(queue, input, on_device, output, count);
  check_result(output.read(), starting_with(gathered(values, order), before));
  check_result(count.read(), {kept});

  for (const u32 place : places_where(flags, false)) order.push_back(place);
  CHECK_EQ(bf::partition(queue, input, on_device, output), kept);
  check_result(output.read(), gathered(values, order));
}

TEST_CASE("select and partition keep the input's order at every size and density") {
  bf::Queue queue{device()};
  for (const std::size_t size :
       sizes({0, 1, 31, 32, 33, 127, 128, 129, 895, 896, 897, 28'672, 28'673, 270'001})) {
    for (const unsigned per_256 : {0U, 2U, 128U, 256U})
      check_selection<u32>(queue, size, per_256, size % 32);
  }
}

TEST_CASE("[large] a selection passes every level of tiles") {
  bf::Queue queue{device()};
  check_selection<u32>(queue, 9'000'001, 100, 0);
  check_selection<u8>(queue, 600'001, 250, 1);
  check_selection<u64>(queue, 600'001, 9, 1);
  check_selection<Record<12>>(queue, 600'001, 128, 1);
}

TEST_CASE_TEMPLATE("selected records of any size stay intact", T, u8, Record<12>, Record<128>,
                   Record<260>) {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({70, 9001})) check_selection<T>(queue, size, 150, 3);
}

TEST_CASE("a condition sees the element as x and its index and other operands") {
  bf::Queue queue{device()};
  const std::vector<f32> values = random_values<f32>(std::min<std::size_t>(max_size(), 30'000));
  const bf::Buffer<f32> input = bf::to_device(queue, values);
  std::vector<u32> order = indices(values.size());
  const auto failed =
      std::ranges::stable_partition(order, [&](u32 i) { return values[i] > 2.5F && i % 3 != 0; });
  const std::vector<f32> wanted = gathered(values, order);
  const std::size_t kept = values.size() - failed.size();

  const bf::Expression condition{"x > limit && index % 3  // not a flag", {{"limit", 2.5F}}};
  const bf::Buffer<f32> selected = bf::select(queue, input, condition);
  check_result(bf::to_host(queue, selected), part_of(wanted, 0, kept));
  CHECK_EQ(selected.capacity(), kept);
  bf::Buffer<f32> output{queue, values.size()};
  CHECK_EQ(bf::partition(queue, input, condition, output), kept);
  check_result(bf::to_host(queue, output), wanted);

  const bf::Buffer<Affine> maps =
      bf::to_device(queue, std::vector<Affine>{{0.5F, 1}, {0, 2}, {-1, 3}});
  check_bits(bf::to_host(queue, bf::select(queue, maps, {"x.a", {}, affine_source})),
             {{0.5F, 1}, {-1, 3}});
}

TEST_CASE("a condition may name the input itself, and other parts of its buffer") {
  bf::Queue queue{device()};
  const std::size_t size = std::min<std::size_t>(max_size(), 30'000) - 1;
  const std::vector<u32> values = random_values<u32>(size + 1);
  const bf::Buffer<u32> all = bf::to_device(queue, values);
  const bf::Span<const u32> input = all.subspan(0, size);
  std::vector<u32> rising;
  for (std::size_t i = 0; i < size; ++i) {
    if (values[i] < values[i + 1]) rising.push_back(values[i]);
  }
  const bf::Expression rises{"own < next", {{"next", all.subspan(1)}, {"own", input}}};
  check_result(bf::to_host(queue, bf::select(queue, input, rises)), rising);
}

TEST_CASE("a name that merely contains x does not ask for the element") {
  bf::Queue queue{device()};
  const std::vector<Record<12>> values = random_values<Record<12>>(4);
  const bf::Expression condition{"max(index, x1) > _x /* x */", {{"x1", u64{0}}, {"_x", u64{2}}}};
  check_bits(bf::to_host(queue, bf::select(queue, bf::to_device(queue, values), condition)),
             {values[3]});
}

TEST_CASE_TEMPLATE("select_indices lists where a condition holds", T, i32, u64) {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({0, 40, 20'001})) {
    const std::vector<u8> flags = random_flags(size, 90);
    check_result(bf::to_host(queue, bf::select_indices<T>(queue, bf::to_device(queue, flags))),
                 converted<T>(places_where(flags, true)));
  }
}

TEST_CASE("a selection that does not fit leaves the count needed and raises a fault") {
  bf::Queue queue{device()};
  const std::size_t size = std::min<std::size_t>(max_size(), 20'000);
  const bf::Buffer<u32> input = bf::to_device(queue, indices(size));
  const bf::Buffer<u8> all = bf::to_device(queue, std::vector<u8>(size, 1));
  Fenced<u64> count{queue, {~u64{0}}};
  for (const std::size_t room : {std::size_t{0}, std::size_t{10}, size - 1}) {
    Fenced<u32> output{queue, std::vector<u32>(room), 1};
    CHECK_FAULT(queue, "select: the output has no room for all the results", room,
                bf::select(queue, input, all, output, count));
    check_bits(count.read(), {size});
    CHECK_FAULT(queue, "select_indices: the output has no room for all the results", room,
                bf::select_indices(queue, all, output, count));
    CHECK_EQ(output.read().size(), room);
  }
  bf::Buffer<u32> just_enough{queue, 7};
  bf::select(queue, input, "x < 7", just_enough, count);
  check_bits(bf::to_host(queue, just_enough), indices(7));
}

TEST_CASE("[huge] a lone flag beyond 2^32 is found") {
  bf::Queue queue{device()};
  constexpr std::size_t place = (std::size_t{1} << 32U) + 1;
  bf::Buffer<u8> flags{queue, place + 4};
  bf::fill(queue, flags, 0);
  bf::fill(queue, flags.subspan(place, 1), 9);
  bf::Buffer<u64> found{queue, 2};
  bf::select_indices(queue, flags, found.subspan(0, 1), found.subspan(1));
  check_bits(bf::to_host(queue, found), {place, 1});
  CHECK_REFUSED(bf::InvalidArgument, "the output is of u32, but may have to hold",
                bf::select_indices(queue, flags, bf::Span<u32>{}, found.subspan(1)));

  bf::Buffer<u8> parted{queue, flags.size()};
  CHECK_EQ(bf::partition(queue, flags, "x == 0", parted), place + 3);
  check_bits(bf::to_host(queue, parted.subspan(place + 2)), {0, 9});
}

TEST_CASE("select refuses wrong sizes and overlaps") {
  bf::Queue queue{device()};
  bf::Buffer<u32> data{queue, 9};
  const bf::Span<u32> input = data.subspan(0, 4);
  const bf::Span<u32> output = data.subspan(4, 4);
  const bf::Span<u32> count = data.subspan(8);
  CHECK_REFUSED(bf::InvalidArgument, "select: the input and the output overlap",
                bf::select(queue, input, "x", input, count));
  CHECK_REFUSED(bf::InvalidArgument, "the output and the count overlap",
                bf::select(queue, input, "x", output, output.subspan(3)));
  CHECK_REFUSED(bf::InvalidArgument, "the operand span holds 1 element, but the input has 4",
                bf::select(queue, input, count));
  CHECK_REFUSED(bf::InvalidArgument, "partition: the output holds 3 elements, but the input has 4",
                bf::partition(queue, input, "x", output.subspan(1)));
  CHECK_REFUSED(bf::InvalidArgument, "specialise bifold::dialect_name",
                bf::select(queue, bf::Span<Record<12>>{}, "x.a"));
}

TEST_CASE_TEMPLATE("[random] selections keep the input's order", T, u32, Record<12>) {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    const std::size_t size = generator.size(300'000);
    const unsigned per_256 = generator.below(257);
    check_selection<T>(queue, size, per_256, generator.offset());
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
