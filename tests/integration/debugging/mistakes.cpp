#include <functional>
#include <iostream>
#include <string>
#include <thread>

#include "scenarios.hpp"

namespace debugging {
namespace {

void attempt(bf::Queue& queue, std::string_view name, const std::function<std::string()>& work) {
  std::string outcome;
  try {
    outcome = work();
    queue.finish();
  } catch (const bf::Error& error) {
    outcome = error.what();
  }
  std::cout << name << ": " << outcome << '\n';
}

template <class Range>
std::string listed(bf::Queue& queue, Range&& range) {
  std::string text;
  for (const auto value : bf::to_host(queue, range))
    text += (text.empty() ? "" : " ") + std::to_string(static_cast<long>(value));
  return text;
}

constexpr bf::Source overrunning{"overruns.kernel", R"(
#include <bifold/image.kernel>
KERNEL void poke(GLOBAL u32* other, GLOBAL u32* x, i64 at, u32 value) {
  if (global_id(0) == 0) x[at] = value;
}
KERNEL void scale(GLOBAL f32* x, f32 factor) { x[global_id(0)] *= factor; }
KERNEL void copy(GLOBAL u32* from, GLOBAL u32* to, u64 n) {
  if (global_id(0) < n) to[global_id(0)] = from[global_id(0)];
}
KERNEL void alias(GLOBAL u32* a, GLOBAL u32* b, GLOBAL const u32* c) {
  a[1] = 5;
  b[0] += 1;
  a[2] = c[1];
}
KERNEL void beside(GLOBAL const u32* all, GLOBAL u32* part, u64 at) { part[at] = all[0] + 9; }
KERNEL void count(GLOBAL u32* total) { atomic_add(total, 1u); }
KERNEL void paint(Image image, u32 y) { image_write(image, 0, y, make_f32x4(1.0f, 1.0f, 1.0f, 1.0f)); }
)"};

// One thread's kernel gets all of a buffer and writes its first element, while another's fills the
// rest, and both count in one place.
std::string share_a_buffer(bf::Queue& queue, const bf::Program& program) {
  constexpr u32 rounds = 50;
  const auto count = program.kernel<Words>("count");
  bf::Buffer<u32> data = bf::to_device(queue, std::vector<u32>(4));
  queue.finish();
  std::jthread other{[&] {
    bf::Queue own{queue.device()};
    for (u32 round = 1; round <= rounds; ++round) {
      bf::fill(own, data.subspan(1), round);
      count(own, 256, data.subspan(0, 1));
    }
  }};
  for (u32 round = 0; round < rounds; ++round) count(queue, 256, data);
  other.join();
  return listed(queue, data);
}

constexpr bf::Source atomics{"atomics.kernel", R"(
DEVICE void lower(u32 value, GLOBAL u32* cell) { atomic_min(cell, value); }
#define RAISE(p, value) atomic_max(p, value)
KERNEL void each(GLOBAL i32* imin, GLOBAL i32* imax, GLOBAL u32* umin, GLOBAL u32* umax,
                 GLOBAL u32* all, GLOBAL u32* any, GLOBAL f32* depth, GLOBAL u32* plain,
                 u32 stray, i32 value) {
  atomic_min(imin + (stray == 0), value);
  atomic_max(&imax[stray == 1], value);
  lower((u32)value, umin + (stray == 2));
  GLOBAL u32* const cell = umax + (stray == 3);
  RAISE(cell, (u32)value);
  atomic_and(all + (stray == 4), ~1u);
  atomic_or(any + (stray == 5), 128u);
  atomic_max((GLOBAL u32*)depth + (stray == 6), bits_of(0.5f));
  plain[stray == 7] = 0;
}
KERNEL void bounds(GLOBAL u32* x, i32 low, i32 high) {
  atomic_min(x + low, 5u);
  atomic_max(x + high, 5u);
}
)"};

constexpr bf::Source optional{"optional.kernel", R"(
DEVICE void put(GLOBAL u32* to, i32 at) { to[at] = 1; }
DEVICE u32 given(GLOBAL u32* p) { return p != 0; }
DEVICE u32 same(u32 x) { return x; }
#define HAS_E (e != 0)
#define HAS(name) (name##1 != 0)
KERNEL void writes(GLOBAL u32* a, GLOBAL u32* b, GLOBAL u32* c, u32 stray, i32 at) {
  if (stray == 0) a[at] = 1;
  if (stray == 1) put(b, at);
  if (stray == 2) atomic_add(&c[at], 1u);
}
KERNEL void tests(GLOBAL u32* out, GLOBAL u32* a, GLOBAL u32* b, GLOBAL u32* c, GLOBAL u32* d,
                  GLOBAL u32* e, GLOBAL u32* f) {
  GLOBAL u32* const copy = c;
  if (a) a[0] = out[0] = 1;
  out[1] = given(b);
  out[2] = copy != 0;
  out[3] = same(d != 0);
  out[4] = HAS_E;
  atomic_add(f ? out + 5 : out + 6, 1u);
}
KERNEL void pastes(GLOBAL u32* out, GLOBAL u32* x1) { out[7] = HAS(x); }
)"};

constexpr bf::Source checks{"checks.kernel", R"(#include <bifold/debug.kernel>
DEVICE u32 checked(u32 x);
DEVICE u32 twice(u32 x) { return 2 * checked(x); }
DEVICE u32 checked(u32 x) {
  ASSERT(x % 100 != 7 && "text" != 0);
  return x;
}
DEVICE void never(void) { ASSERT(global_id(0) < 20); }
#define IN_RANGE(i, n) ASSERT((i) < (n))
#define APPLY(f, x) f(x)
DEVICE f32 step(f32 x) { ASSERT(x > 0); return x; }
)"};

constexpr bf::Source asserting{"asserts.kernel", R"(#include "checks.kernel"
KERNEL void body(GLOBAL u32* out, u64 n) {
  ASSERT(global_id(0) <
         n);
  ASSERT(global_id(0) != n);
  if (global_id(0) == 0) ASSERT(++*out); else ASSERT(1);
}
KERNEL void helper(GLOBAL u32* out) { out[global_id(0)] = twice((u32)global_id(0)); }
KERNEL void no_parameters(void) { never(); }
KERNEL void macro(u32 n) { IN_RANGE(global_id(1), n); }
KERNEL void applied(GLOBAL u32* out) { *out = APPLY(checked, 107); }
KERNEL void renamed(GLOBAL u32* out) { *out = (u32)step(0.0f); }
KERNEL void with_fault(Fault fault) { ASSERT(global_id(0) < 999); raise_fault(fault, 3); }
KERNEL void first_in_time(u32 n) {
  for (u32 i = 0; i < 2; ++i) {
    ASSERT(i == 0);
    ASSERT(n == 0);
  }
}
#define DEFINE_SHIFT(T, by) \
  DEVICE T shift_##T(T x) { ASSERT(x>-by); return x-by; } \
  DEVICE T both_ ## T(T x) { return shift_##T(checked(x)); }
DEFINE_SHIFT(i32,
             -1)
KERNEL void generated(GLOBAL u32* out, i32 x) { *out = both_i32(x); ASSERT(x != 3); }
)"};

// Only some of the uses of `f` are the function.
constexpr bf::Source namesakes{"namesakes.kernel", R"(#include <bifold/debug.kernel>
DEVICE u32 f(u32 x) { ASSERT(x != 1); return x; }
typedef struct { u32 f; } Holder;
#define APPLY(f, x) f(x)
#define APPLY_TO(x, g) APPLY(g, x)
#define SQUARE(f) ((f) * (f))
#define MEMBER(s, name) s.name
#define SAME(x) x
#define CALL(g) g(9)
#define WITH(macro, g) macro(g)
#define FUNCTION f
#define VARIABLE f
KERNEL void namesakes(GLOBAL u32* out, u32 x) {
  out[0] = f(x) + APPLY_TO(x - 1, f) + FUNCTION(x - 2) + SAME(f)(x - 3) + APPLY(abs, 1);
  out[2] = WITH(CALL, f);
  const u32 f = 3;
  const Holder holder = {f};
  out[1] = SQUARE(f) + APPLY_TO(f, abs) + MEMBER(holder, f) + VARIABLE;
}
)"};

constexpr bf::Source pasting{"pasted.kernel", R"(#include <bifold/debug.kernel>
DEVICE void check_u32(u32 x) { ASSERT(x % 2 == 0); }
#define CHECK(T, x) check_##T(x)
KERNEL void pasted(u32 x) { CHECK(u32, x); ASSERT(x < 5); }
)"};

}  // namespace

void overruns() {
  bf::Queue queue{bf::default_device()};
  const bf::Program program{queue.device(), overrunning};
  const auto poke = program.kernel<Words, Words, std::int64_t, u32>("poke");
  bf::Buffer<u32> whole{queue, 300};
  bf::Buffer<u32> data{queue, 8};
  const auto run = [&](std::string_view name, const std::function<void()>& work) {
    bf::fill(queue, data, 0U);
    attempt(queue, name, [&] { return work(), listed(queue, data); });
  };

  run("last", [&] { poke(queue, 1, {}, data, 7, 1); });
  run("one past", [&] { poke(queue, 1, data, whole, 300, 0); });
  run("poison past", [&] { poke(queue, 1, data, whole, 300, ~0U); });
  run("far past", [&] { poke(queue, 1, data, whole, 10000, 0); });
  run("before", [&] { poke(queue, 1, data, whole, -2, 0); });
  run("middle", [&] { poke(queue, 1, {}, data.subspan(2, 3), 3, 1); });
  std::cout << "after middle: " << listed(queue, data) << '\n';
  run("before middle", [&] { poke(queue, 1, {}, data.subspan(2, 3), -1, 1); });
  run("into neighbour", [&] { poke(queue, 1, data.subspan(4), data.subspan(0, 4), 4, 1); });
  run("scaled", [&] {
    bf::Buffer<float> x = bf::to_device(queue, std::vector<float>(300));
    program.kernel<Floats, float>("scale")(queue, x.size(), x, 1);
  });
  const auto copy = program.kernel<Words, Words, u64>("copy");
  run("guard to guard", [&] { copy(queue, 5, data.subspan(0, 4), data.subspan(4), 5); });
  run("adjacent", [&] {
    bf::fill(queue, data.subspan(0, 4), 3U);
    copy(queue, 4, data.subspan(0, 4), data.subspan(4), 4);
  });
  const auto alias = program.kernel<Words, Words, bf::Span<const u32>>("alias");
  const bf::Range one = bf::Range{1}.in_groups_of(1);
  run("twice", [&] { alias(queue, one, data, data, data); });
  run("overlapping", [&] { alias(queue, one, data.subspan(0, 3), data.subspan(1, 6), data); });
  const auto beside = program.kernel<bf::Span<const u32>, Words, u64>("beside");
  run("within input", [&] { beside(queue, one, data, data.subspan(2, 2), 1); });
  run("into input", [&] { beside(queue, one, data, data.subspan(2, 2), 2); });
  run("image", [&] {
    const bf::ImageView<u32> image{data, 2, 4};
    program.kernel<bf::ImageView<u32>, u32>("paint")(queue, one, image.crop(1, 1, 1, 2), 1);
  });
  run("refused", [&] { poke(queue, bf::Range{1}.in_groups_of(0), {}, data, 0, 1); });
  attempt(queue, "two queues", [&] { return share_a_buffer(queue, program); });

  data = {};
  attempt(queue, "reused", [&] { return listed(queue, bf::Buffer<u32>{queue, 8}.subspan(6)); });
  attempt(queue, "poison comes first", [&] {
    bf::Queue other{queue.device()};
    for (int i = 0; i < 50; ++i) poke(queue, 1, {}, whole, 0, 0);
    bf::Buffer<u32> fresh{queue, 2};
    bf::fill(other, fresh, 4U);
    other.finish();
    return listed(queue, fresh);
  });
}

void stray_atomics() {
  using Integers = bf::Span<int>;
  bf::Queue queue{bf::default_device()};
  const bf::Program program{queue.device(), atomics};
  const auto each =
      program.kernel<Integers, Integers, Words, Words, Words, Words, Floats, Words, u32, int>(
          "each");
  bf::Buffer<int> i = bf::to_device(queue, std::vector<int>(2));
  bf::Buffer<u32> u = bf::to_device(queue, std::vector<u32>(5));
  bf::Buffer<float> depth = bf::to_device(queue, std::vector<float>(1));
  const bf::Range one = bf::Range{1}.in_groups_of(1);
  for (const int value : {5, -5}) {
    for (u32 stray = 0; stray <= 8; ++stray) {
      attempt(queue, std::to_string(stray) + " " + std::to_string(value), [&] {
        each(queue, one, i.subspan(0, 1), i.subspan(1), u.subspan(0, 1), u.subspan(1, 1),
             u.subspan(2, 1), u.subspan(3, 1), depth, u.subspan(4), stray, value);
        return "none";
      });
    }
  }
  const auto bounds = [&](std::string_view name, int low, int high) {
    attempt(queue, name, [&] {
      for (int launch = 0; launch < 2; ++launch)
        program.kernel<Words, int, int>("bounds")(queue, one, u, low, high);
      return "none";
    });
  };
  bounds("low", 5, 0);
  bounds("high", 0, 6);
}

void empty_spans() {
  bf::Queue queue{bf::default_device()};
  const bf::Program program{queue.device(), optional};
  bf::Buffer<u32> out = bf::to_device(queue, std::vector<u32>(8));
  const bf::Range one = bf::Range{1}.in_groups_of(1);
  const auto write = [&](std::string_view name, u32 stray, int at) {
    attempt(queue, name, [&] {
      program.kernel<Words, Words, Words, u32, int>("writes")(queue, one, out.subspan(3, 0), {}, {},
                                                              stray, at);
      return "none";
    });
  };
  write("indexed", 0, 0);
  write("before", 0, -2);
  write("helper", 1, 3);
  write("atomic", 2, 0);
  write("unused", 3, 0);
  attempt(queue, "tested", [&] {
    program.kernel<Words, Words, Words, Words, Words, Words, Words>("tests")(queue, one, out, {},
                                                                             {}, {}, {}, {}, {});
    program.kernel<Words, Words>("pastes")(queue, one, out, {});
    return listed(queue, out);
  });
}

void assertions() {
  bf::Queue queue{bf::default_device()};
  const bf::Program program{queue.device(), asserting, {.includes = {checks}}};
  bf::Buffer<u32> out{queue, 512};
  const auto run = [&](std::string_view name, const std::function<void()>& work) {
    bf::fill(queue, out, 0U);
    attempt(queue, name, [&] { return work(), listed(queue, out.subspan(0, 2)); });
  };
  const bf::Range one = bf::Range{1}.in_groups_of(1);

  run("holds", [&] { program.kernel<Words, u64>("body")(queue, 512, out, 512); });
  run("body", [&] { program.kernel<Words, u64>("body")(queue, 512, out, 300); });
  run("helper", [&] { program.kernel<Words>("helper")(queue, 512, out); });
  run("no parameters", [&] { program.kernel<>("no_parameters")(queue, 32); });
  run("macro", [&] { program.kernel<u32>("macro")(queue, bf::Range{10, 6}, 5); });
  run("applied", [&] { program.kernel<Words>("applied")(queue, one, out); });
  run("renamed", [&] { program.kernel<Words>("renamed")(queue, one, out); });
  run("with fault", [&] { program.kernel<bf::Fault>("with_fault")(queue, one, {"its own"}); });
  run("first in time", [&] { program.kernel<u32>("first_in_time")(queue, one, 1); });
  for (const int x : {1, 2, 3, 7}) {
    run("generated " + std::to_string(x),
        [&] { program.kernel<Words, int>("generated")(queue, one, out, x); });
  }
  run("expression",
      [&] { bf::transform(queue, {"twice((u32)index + 7)", {}, checks}, out.subspan(0, 2)); });
  const auto named = bf::Program{queue.device(), namesakes}.kernel<Words, u32>("namesakes");
  for (const u32 x : {1U, 2U, 3U, 4U, 5U})
    run("namesakes " + std::to_string(x), [&] { named(queue, one, out, x); });
  run("pasted", [&] { bf::Program{queue.device(), pasting}.kernel<u32>("pasted")(queue, one, 7); });
  run("own macro", [&] {
    const bf::Program own{queue.device(),
                          "#define ASSERT(x) *out = x\n"
                          "KERNEL void own(GLOBAL u32* out) { ASSERT(6); }"};
    own.kernel<Words>("own")(queue, one, out);
  });
}

}  // namespace debugging
