#include "cases.hpp"

#include "algorithm_cases.hpp"
#include "data.hpp"
#include "peers.hpp"
#include "runtime_cases.hpp"
#include "small_step.hpp"
#include "workload.hpp"

namespace bench {
namespace {

using u32 = std::uint32_t;
using u64 = std::uint64_t;

// A peer's float sums come in another order, and so have no bits to be checked against.
template <class T>
bool can_check(bool ours) {
  return ours || std::integral<T>;
}

template <class T>
std::vector<Row> scan_case(bf::Queue& queue, const Case& self) {
  const RandomData<T> input{queue, self.n};
  bf::Buffer<T> output{queue, self.n};
  bf::Buffer<T> copied{queue, self.n};
  return measure(
      queue, self,
      {.ours = [&](bf::Queue& on) { bf::inclusive_scan(on, input, output); },
       .peers = scan_peers<T>(queue, input.span(), output),
       .reset = [&] { bf::fill(queue, output, T{}); },
       .is_right =
           [&](bool ours) { return !can_check<T>(ours) || is_scan_of<T>(queue, input, output); },
       .copy = [&] { bf::copy(queue, input, copied); },
       .scratch_allowed = output.size_bytes() / 100});
}

template <class T>
std::vector<Row> reduce_case(bf::Queue& queue, const Case& self) {
  const RandomData<T> input{queue, self.n};
  bf::Buffer<T> ours{queue, 1};
  bf::Buffer<T> theirs{queue, 1};
  bf::Buffer<T> copied{queue, self.n};
  const T wanted = sum_of(input);
  return measure(queue, self,
                 {.ours = [&](bf::Queue& on) { bf::reduce(on, input, ours); },
                  .peers = reduce_peers<T>(queue, input.span(), theirs),
                  .reset = [&] { bf::fill(queue, ours, T{}); },
                  .is_right =
                      [&](bool own) {
                        return !can_check<T>(own) ||
                               bf::to_host(queue, own ? ours : theirs).front() == wanted;
                      },
                  .copy = [&] { bf::copy(queue, input, copied); },
                  .scratch_allowed = copied.size_bytes() / 100});
}

template <class Key, bool WithValues>
std::vector<Row> sort_case(bf::Queue& queue, const Case& self) {
  const RandomData<Key> input{queue, self.n};
  bf::Buffer<Key> keys{queue, self.n};
  bf::Buffer<u32> values{queue, WithValues ? self.n : 0};
  const auto number = data_program<u32>(queue).kernel<bf::Span<u32>, u64>("number");
  const Call copy = [&] { bf::copy(queue, input, keys); };
  return measure(
      queue, self,
      {.ours =
           [&](bf::Queue& on) {
             WithValues ? bf::sort_by_key(on, keys, values) : bf::sort(on, keys);
           },
       .peers = sort_peers<Key>(queue, keys, values),
       .reset =
           [&] {
             copy();
             number(queue, values.size(), values, values.size());
           },
       .is_right = [&](bool ours) { return is_sort_of<Key>(queue, input, keys, values, ours); },
       .copy = copy,
       .consumes_input = true,
       .scratch_allowed = (keys.size_bytes() + values.size_bytes()) / 10 * 11});
}

}  // namespace

std::vector<Case> cases_for(const bf::DeviceInfo& device) {
  struct Family {
    const char* name;
    decltype(Case::run) run;
    std::size_t element_size;
    bool runs = true;
  };
  const std::vector<Family> families{{"scan_f32", scan_case<float>, 4},
                                     {"scan_u32", scan_case<u32>, 4},
                                     {"scan_f64", scan_case<double>, 8, device.fp64},
                                     {"reduce_f32", reduce_case<float>, 4},
                                     {"reduce_u32", reduce_case<u32>, 4},
                                     {"sort_u32", sort_case<u32, false>, 4},
                                     {"sort_f32", sort_case<float, false>, 4},
                                     {"sort_pairs_u32", sort_case<u32, true>, 8},
                                     {"sort_u64", sort_case<u64, false>, 8}};

  // The input, the output, and scratch for Bifold and two peers.
  constexpr std::size_t copies_at_once = 6;
  const unsigned largest = device.kind == bf::DeviceKind::gpu ? 28 : 24;
  std::vector<Case> cases{{"launch", 1, launch_case},
                          {"allocate", std::size_t{1} << 20U, allocate_case}};
  for (unsigned power = 20; power <= largest; power += 4) {
    if ((sizeof(u32) << power) <= device.max_allocation_bytes)
      cases.push_back({"mirror", std::size_t{1} << power, mirror_case});
  }
  for (const Family& family : families) {
    for (unsigned power = 16; family.runs && power <= largest; power += 4) {
      const std::size_t bytes = family.element_size << power;
      if (bytes > device.max_allocation_bytes || copies_at_once * bytes > device.memory_bytes)
        break;
      cases.push_back({family.name, std::size_t{1} << power, family.run});
    }
  }
  for (const auto& kind : {expression_cases(device), index_cases(), segment_cases()}) {
    for (const Case& family : kind) {
      for (const unsigned power : {16U, 24U})
        cases.push_back({family.name, std::size_t{1} << power, family.run});
    }
  }
  for (const std::size_t particles : {4096U, 65'536U})
    cases.push_back({"small_step", particles, small_step_case});
  return cases;
}

}  // namespace bench
