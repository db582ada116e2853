// Drawn sequences of calls, made directly and replayed from a graph. In a graph the calls share
// their scratch and their tile states, so each of them meets what any other has left there.

#include <functional>

#include "harness/generator.hpp"

namespace conformance::sequences {
namespace {

TEST_SUITE_BEGIN("primitives/sequences");

using Words = bf::Span<u32>;

/// What the calls read and write.
struct Arrays {
  Arrays(bf::Queue& queue, std::size_t size)
      : reals{bf::to_device(queue, random_values<f32>(size))},
        sums{bf::to_device(queue, std::vector<f32>(50))},
        count{bf::to_device(queue, std::vector<u32>(1))} {
    for (u64 seed = 0; seed < 3; ++seed)
      words.push_back(bf::to_device(queue, random_values<u32>(size, seed)));
  }

  std::vector<bf::Buffer<u32>> words;
  bf::Buffer<f32> reals, sums;
  bf::Buffer<u32> count;
};

/// Parts of the arrays. `from`, `to` and `reals` have one size.
struct Operands {
  Words from, to, count;
  bf::Span<f32> reals, sums;
};

/// About one call in five raises a fault.
void stir(bf::Queue& queue, const Words& from, const Words& to) {
  static const auto kernel = bf::Program{device(), R"(
    KERNEL void stir(GLOBAL const u32* from, GLOBAL u32* to, u64 n, Fault fault) {
      const u64 i = global_id(0);
      if (i >= n) return;
      to[i] = (to[i] ^ to[i] >> 15) * 0x2c1b3c6dU + from[i] + (u32)i;
      if (to[i] % (4 * n) == 1) raise_fault(fault, i);
    })"}
                                 .kernel<Words, Words, u64, bf::Fault>("stir");
  const std::string message = "among " + std::to_string(to.size());
  kernel(queue, to.size(), from, to, to.size(), {message});
}

using Kind = void (*)(bf::Queue&, const Operands&);

constexpr auto kinds = std::to_array<Kind>({
    [](bf::Queue& queue, const Operands& on) { bf::copy(queue, on.from, on.to); },
    [](bf::Queue& queue, const Operands& on) { bf::fill(queue, on.to, 0x05050505U); },
    [](bf::Queue& queue, const Operands& on) { bf::sort(queue, on.to); },
    [](bf::Queue& queue, const Operands& on) { bf::sort_by_key(queue, on.from, on.to); },
    [](bf::Queue& queue, const Operands& on) { bf::sort(queue, on.to, bf::Comparison{"a < b"}); },
    [](bf::Queue& queue, const Operands& on) { bf::unique(queue, on.from, on.to, on.count); },
    [](bf::Queue& queue, const Operands& on) {
      bf::exclusive_scan(queue, on.from, on.to, {.total = on.count});
    },
    [](bf::Queue& queue, const Operands& on) {
      bf::Buffer<u32> sums{queue, on.from.size()};
      bf::inclusive_scan(queue, on.from, sums);
      stir(queue, sums, on.to);
    },
    [](bf::Queue& queue, const Operands& on) {
      bf::select_indices(queue, {"x % 2", {{"x", on.from}}}, on.to, on.count);
      bf::inclusive_scan(queue, bf::counted(on.to, on.count), bf::counted(on.to, on.count));
    },
    [](bf::Queue& queue, const Operands& on) {
      bf::top_k(queue, on.reals, on.to.subspan(0, (on.to.size() + 99) / 100));
    },
    [](bf::Queue& queue, const Operands& on) {
      bf::Buffer<u32> cells{queue, on.from.size()};
      bf::transform(queue, {"x % 50", {{"x", on.from}}}, cells);
      bf::scatter_add(queue, on.reals, cells, on.sums);
    },
    [](bf::Queue& queue, const Operands& on) {
      bf::exact_sum(queue, on.reals, on.sums.subspan(on.reals.size() % 50, 1));
    },
});

using Call = std::function<void(bf::Queue&, Arrays&)>;

Call drawn_call(Generator& generator, std::size_t most) {
  const Kind kind = kinds.at(generator.below(kinds.size()));
  const std::size_t size =
      generator.toss() ? most - generator.below(most / 2) : generator.size(most);
  const std::array starts{generator.below(most - size + 1), generator.below(most - size + 1)};
  const u32 from = generator.below(3);
  const u32 to = (from + 1 + generator.below(2)) % 3;
  const bool stirs = generator.toss();
  return [=](bf::Queue& queue, Arrays& arrays) {
    const Operands on{arrays.words[from].subspan(starts[0], size),
                      arrays.words[to].subspan(starts[1], size), arrays.count,
                      arrays.reals.subspan(starts[0], size), arrays.sums};
    kind(queue, on);
    if (stirs) stir(queue, on.to, on.from);
  };
}

Call drawn_calls(Generator& generator, std::size_t most) {
  std::vector<Call> calls(1 + generator.below(3));
  for (Call& call : calls) call = drawn_call(generator, most);
  return [calls](bf::Queue& queue, Arrays& arrays) {
    for (const Call& call : calls) call(queue, arrays);
  };
}

/// Waits. The message is empty if there was no fault.
std::string fault_on(bf::Queue& queue) {
  try {
    queue.finish();
  } catch (const bf::KernelFault& fault) {
    return fault.what();
  }
  return {};
}

TEST_CASE("[random] any calls give the same bits and faults when they are replayed") {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    const std::size_t size = 2 + (generator.toss() ? std::min<std::size_t>(max_size(), 40'000)
                                                   : generator.size(200'000));
    Arrays direct{queue, size}, replayed{queue, size};
    const Call first = drawn_calls(generator, size);
    const Call inner = drawn_calls(generator, size);
    const Call last = drawn_calls(generator, size);
    const std::size_t inner_times = generator.below(3);
    const bf::Graph graph = [&] {
      const bf::Graph nested = bf::capture(queue, [&] { inner(queue, replayed); });
      return bf::capture(queue, [&] {
        first(queue, replayed);
        nested.replay(queue, inner_times);
        last(queue, replayed);
      });
    }();

    bf::Queue other{device()};
    for (const std::size_t times : {generator.one_of({2U, 9U}), 1U}) {
      CAPTURE(times);
      const Call between = drawn_call(generator, size);
      between(queue, direct);
      for (std::size_t time = 0; time < times; ++time) {
        first(queue, direct);
        for (std::size_t again = 0; again < inner_times; ++again) inner(queue, direct);
        last(queue, direct);
      }
      const std::string fault = fault_on(queue);

      if (generator.toss()) device().release_cached_memory();
      bf::Queue& replaying = generator.toss() ? queue : other;
      between(replaying, replayed);
      graph.replay(replaying, times);
      CHECK_EQ(fault_on(replaying), fault);
      for (std::size_t i = 0; i < direct.words.size(); ++i)
        check_bits(bf::to_host(queue, replayed.words[i]), bf::to_host(queue, direct.words[i]));
      check_bits(bf::to_host(queue, replayed.sums), bf::to_host(queue, direct.sums));
      check_bits(bf::to_host(queue, replayed.count), bf::to_host(queue, direct.count));
    }
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::sequences
