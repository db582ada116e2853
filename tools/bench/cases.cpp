#include "cases.hpp"

#include "cases/algorithm_cases.hpp"
#include "cases/bvh_cases.hpp"
#include "cases/mpi_cases.hpp"
#include "cases/neighbor_cases.hpp"
#include "cases/runtime_cases.hpp"
#include "cases/small_step.hpp"
#include "cases/sort_cases.hpp"
#include "cases/top_k_cases.hpp"
#include "data.hpp"
#include "peers/peers.hpp"
#include "workload.hpp"

namespace bench {
namespace {

using u32 = std::uint32_t;

// A peer's float sums come in another order, and so have no bits to be checked against.
template <class T>
bool can_check(bool ours) {
  return ours || std::integral<T>;
}

template <class T>
std::vector<Row> scan_case(bf::Queue& queue, const Case& self) {
  const RandomData<T> input{queue, span_for<T>(queue, self, self.n)};
  const bf::Span<T> output = span_for<T>(queue, self, self.n);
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
  const RandomData<T> input{queue, span_for<T>(queue, self, self.n)};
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

struct Family {
  std::string name;
  Run run;
  std::size_t element_size;
};

// The usual sizes, and then inputs that might fall off a fast path.
void add_primitives(std::vector<Case>& cases, const bf::DeviceInfo& device, unsigned largest) {
  std::vector<Family> families{{"scan_f32", scan_case<float>, 4},
                               {"scan_u32", scan_case<u32>, 4},
                               {"scan_f64", scan_case<double>, 8},
                               {"reduce_f32", reduce_case<float>, 4},
                               {"reduce_u32", reduce_case<u32>, 4},
                               {"select_u32", select_case, 4},
                               {"sort_u32", sorting_u32(Keys::random), 4},
                               {"sort_f32", sorting_f32(), 4},
                               {"sort_pairs_u32", sorting_pairs(Keys::random), 8},
                               {"sort_u64", sorting_u64(Keys::random), 8}};
  std::erase_if(families,
                [&](const Family& each) { return each.name == "scan_f64" && !device.fp64; });

  // The input, the output, and scratch for Bifold and two peers.
  constexpr std::size_t copies_at_once = 6;
  constexpr std::size_t usual = std::size_t{1} << 24U;
  constexpr std::size_t uneven = 23'456'789;
  for (const Family& family : families) {
    const auto add_if_it_fits = [&](const std::string& name, std::size_t n) {
      const std::size_t bytes = family.element_size * n;
      if (n <= std::size_t{1} << largest && bytes <= device.max_allocation_bytes &&
          copies_at_once * bytes <= device.memory_bytes)
        cases.push_back({name, n, family.run});
    };
    for (const unsigned power : {16U, 20U, 24U, 28U})
      add_if_it_fits(family.name, std::size_t{1} << power);
    add_if_it_fits(family.name + "_tenfold", 10 * usual);
    cases.push_back({family.name + "_uneven", uneven, family.run});
    cases.push_back({family.name + "_offset", usual, family.run, 3});
  }

  cases.push_back({"sort_pairs_20bit", usual, sorting_pairs(Keys::bits20)});
  for (const auto& [suffix, keys] : {std::pair{"_sorted", Keys::sorted},
                                     {"_reversed", Keys::reversed},
                                     {"_equal", Keys::equal},
                                     {"_few", Keys::few},
                                     {"_many", Keys::many},
                                     {"_zipf", Keys::zipf}}) {
    cases.push_back({std::string{"sort_u32"} + suffix, usual, sorting_u32(keys)});
    cases.push_back({std::string{"sort_pairs_u32"} + suffix, usual, sorting_pairs(keys)});
    cases.push_back({std::string{"sort_u64"} + suffix, usual, sorting_u64(keys)});
  }
}

}  // namespace

std::vector<Case> cases_for(const bf::DeviceInfo& device, const std::string& mesh_path) {
  const unsigned largest = device.kind == bf::DeviceKind::gpu ? 28 : 24;
  std::vector<Case> cases{{"launch", 1, launch_case},
                          {"allocate", std::size_t{1} << 20U, allocate_case}};
  for (unsigned power = 20; power <= largest; power += 4) {
    if ((sizeof(u32) << power) <= device.max_allocation_bytes)
      cases.push_back({"mirror", std::size_t{1} << power, mirror_case});
  }
  add_primitives(cases, device, largest);
  for (const auto& kind : {expression_cases(device), index_cases(), segment_cases(),
                           comparison_cases(), narrow_sort_cases()}) {
    for (const Case& family : kind) {
      for (const unsigned power : {16U, 24U})
        cases.push_back({family.name, std::size_t{1} << power, family.run});
    }
  }
  for (const std::size_t particles : {4096U, 65'536U}) {
    cases.push_back({"small_step", particles, small_step_case});
    cases.push_back({"small_step_graph", particles, small_step_graph_case});
  }
  for (const auto& kind :
       {top_k_cases(device), math_cases(device), exact_sum_cases(device),
        bvh_cases(device, mesh_path), neighbor_cases(device), nearest_cases(device),
        fluid_cases(device), knn_cases(device), lsh_cases(device), image_cases(device)})
    cases.insert(cases.end(), kind.begin(), kind.end());
#ifdef BIFOLD_HAS_MPI
  std::ranges::copy(mpi_cases(), std::back_inserter(cases));
  std::ranges::copy(mpi_fluid_cases(device), std::back_inserter(cases));
#endif
  return cases;
}

}  // namespace bench
