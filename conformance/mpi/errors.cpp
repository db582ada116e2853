#include <stdexcept>

#include "spread.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("mpi/errors");

void check_still_usable(bf::Queue& queue) {
  CHECK_EQ(bf::mpi::reduce(queue, world(), bf::to_device(queue, std::vector{1.0F})), ranks());
}

TEST_CASE("a bad argument on one rank is refused on all and changes nothing") {
  bf::Queue queue{device()};
  const std::vector<u32> start{3, 1, 2};
  bf::Buffer<u32> keys = bf::to_device(queue, start);
  bf::Buffer<u32> other{queue, is_last_rank() ? 2U : 3U};
  const std::string last = from_rank(ranks() - 1);
  CHECK_REFUSED(bf::InvalidArgument, last + "mpi::inclusive_scan: the output holds 3 elements",
                bf::mpi::inclusive_scan(queue, world(), other, keys));
  CHECK_REFUSED(bf::InvalidArgument, last + "mpi::sort_by_key: the value span holds 2 elements",
                bf::mpi::sort_by_key(queue, world(), keys, other));
  CHECK_REFUSED(bf::InvalidArgument, last + "mpi::reduce: the result holds 0 elements",
                bf::mpi::reduce(queue, world(), keys, other.subspan(2)));
  CHECK_REFUSED(
      bf::InvalidArgument, from_rank(0) + "mpi::transform_reduce: an operand is a counted",
      bf::mpi::transform_reduce<u32>(queue, world(), bf::counted(other, keys.subspan(1, 1))));
  const bf::Span<u32> some = other.subspan(0, is_last_rank() ? 1 : 0);
  CHECK_REFUSED(bf::InvalidArgument, "two operands are named",
                bf::mpi::transform_reduce(queue, world(), {"x", {{"x", some}, {"x", some}}},
                                          keys.subspan(0, 1)));

  for (const i32 wrong : {-1, world().size()}) {
    CHECK_REFUSED(
        bf::InvalidArgument, last + "mpi::Exchange: element 1 is for rank " + std::to_string(wrong),
        bf::mpi::Exchange{queue, world(),
                          bf::to_device(queue, std::vector{0, is_last_rank() ? wrong : 0, 0})});
  }
  const bf::mpi::Exchange home{queue, world(),
                               bf::to_device(queue, std::vector(3, world().rank()))};
  CHECK_REFUSED(bf::InvalidArgument, last + "mpi::Exchange::forward: the input holds 2 elements",
                home.forward(queue, other, keys));
  CHECK_REFUSED(bf::InvalidArgument, last + "mpi::Exchange::backward: the output holds 2 elements",
                home.backward(queue, keys, other));
  CHECK_REFUSED(bf::InvalidArgument, "the communicator is MPI_COMM_NULL",
                bf::mpi::Communicator{MPI_COMM_NULL});
  check_bits(bf::to_host(queue, keys), start);
  check_still_usable(queue);
}

TEST_CASE("[two ranks] ranks that differ in their call or types or options are all refused") {
  bf::Queue queue{device()};
  bf::Buffer<u32> x = bf::to_device(queue, std::vector{0U});
  bf::Buffer<f32> y{queue, 1};
  const bool odd = is_last_rank();
  const std::string_view cause = "another rank is in a different call";
  CHECK_REFUSED(
      bf::InvalidArgument, cause,
      odd ? bf::mpi::sort(queue, world(), x) : bf::mpi::inclusive_scan(queue, world(), x, x));
  CHECK_REFUSED(bf::InvalidArgument, cause,
                odd ? bf::mpi::sort(queue, world(), x) : bf::mpi::sort(queue, world(), y));
  CHECK_REFUSED(bf::InvalidArgument, cause,
                bf::mpi::sort(queue, world(), x, {.begin_bit = odd ? 1 : 0}));
  CHECK_REFUSED(bf::InvalidArgument, cause,
                bf::mpi::reduce(queue, world(), x, {.initial = odd ? 1U : 0U}));
  CHECK_REFUSED(bf::InvalidArgument, cause, world().together([&] {
    if (odd) bf::mpi::sort(queue, world(), x);
  }));
  CHECK_REFUSED(bf::InvalidArgument, cause, world().together([&] {
    if (odd) static_cast<void>(world().choose_device());
  }));
  CHECK_REFUSED(bf::InvalidArgument, cause,
                odd ? world().together([] {}) : bf::mpi::sort(queue, world(), x));
  check_still_usable(queue);

  const std::array exchanges{bf::mpi::Exchange{queue, world(), x},
                             bf::mpi::Exchange{queue, world(), x}};
  CHECK_REFUSED(bf::InvalidArgument, cause, exchanges[odd ? 1 : 0].forward(queue, x));
  check_still_usable(queue);
}

TEST_CASE("a fault or a build error on one rank reaches all with its class") {
  bf::Queue queue{device()};
  bf::Buffer<f32> x = bf::to_device(queue, std::vector{1.0F, 2.0F});
  bf::Buffer<f32> out{queue, 2};
  bf::gather(queue, x, bf::to_device(queue, std::vector{0U, is_last_rank() ? 9U : 1U}), out);
  try {
    bf::mpi::inclusive_scan(queue, world(), x, x);
    queue.finish();
    FAIL("there was no fault");
  } catch (const bf::KernelFault& fault) {
    CHECK_EQ(fault.what(),
             from_rank(ranks() - 1) + "gather: an index is outside the input (first at index 1)");
    CHECK_EQ(fault.cause(), "an index is outside the input");
    CHECK_EQ(fault.index(), 1);
  }
  if (ranks() > 1) check_bits(bf::to_host(queue, x), {1.0F, 2.0F});

  CHECK_REFUSED(bf::BuildError, from_rank(ranks() - 1) + "mpi::transform_reduce: ",
                bf::mpi::transform_reduce<f32>(
                    queue, world(), {is_last_rank() ? "undeclared(x)" : "x", {{"x", x}}}));
  check_still_usable(queue);
}

void check_sort_short_of_memory(bool evenly) {
  bf::Queue queue{device()};
  const std::size_t size = std::min<std::size_t>(30'000, max_size());
  const std::vector<u32> keys = random_keys<u32>(size);
  const std::vector<u32> order = sorted_order(keys);
  // The last rank starts with few, so that each step needs more of it than the one before.
  Split split(ranks() + 1, size - (size / 100));
  split.front() = 0;
  split.back() = size;

  std::size_t failures = 0;
  for (std::size_t room = 0;; room = (2 * room) + 512) {
    bf::Buffer<u32> own = bf::to_device(queue, own_part(keys, split));
    bf::Buffer<u32> ids = bf::to_device(queue, own_part(indices(size), split));
    try {
      const auto squeeze = is_last_rank() ? std::make_unique<Squeeze>(room) : nullptr;
      evenly ? bf::mpi::sort_by_key_evenly(queue, world(), own, ids)
             : bf::mpi::sort_by_key(queue, world(), own, ids);
    } catch (const bf::OutOfMemory& error) {
      ++failures;
      CHECK(contains(error.what(), from_rank(ranks() - 1) + "mpi::sort_by_key"));
      std::vector<u32> left = whole(bf::to_host(queue, ids));
      check_bits(whole(bf::to_host(queue, own)), gathered(keys, left));
      std::ranges::sort(left);
      check_bits(left, indices(size));
      continue;
    }
    check_result(whole(bf::to_host(queue, ids)), order);
    break;
  }
  CHECK_GT(failures, 0);
}

TEST_CASE("[own scratch] one rank's lack of memory in a sort reaches all and loses nothing") {
  for (const bool evenly : {false, true}) check_sort_short_of_memory(evenly);
}

TEST_CASE("what one rank throws within together ends the calls of the others") {
  bf::Queue queue{device()};
  const auto fail_on_last = [] {
    if (is_last_rank()) throw std::range_error{"no such file"};
  };
  const auto check_ends = [&](const std::function<void()>& work) {
    const std::string message = message_of<std::runtime_error>([&] { world().together(work); });
    CHECK_EQ(message, (is_last_rank() ? "" : from_rank(ranks() - 1)) + "no such file");
    check_still_usable(queue);
  };
  check_ends(fail_on_last);
  check_ends([&] { world().together(fail_on_last); });
  check_ends([&] {
    fail_on_last();
    check_still_usable(queue);
  });
  check_ends([&] {
    fail_on_last();
    CHECK_THROWS(world().together([&] { check_still_usable(queue); }));
    CHECK_THROWS(check_still_usable(queue));
  });

  bf::Buffer<f32> x{queue, is_last_rank() ? 2U : 1U};
  CHECK_EQ(
      message_of<bf::InvalidArgument>(
          [&] { world().together([&] { bf::mpi::norm(queue, world(), x.subspan(0, 0), x); }); }),
      from_rank(ranks() - 1) + "mpi::norm: the result holds 2 elements, but must hold exactly 1");
  check_still_usable(queue);
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
