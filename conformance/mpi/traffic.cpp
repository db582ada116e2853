// Counts what Bifold gives MPI to send, through MPI's profiling interface.

#include <iostream>

#include "exact/kernels.hpp"
#include "split_fluids.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("mpi/traffic");

struct Traffic {
  u64 direct = 0;      ///< Bytes for one other rank.
  u64 collective = 0;  ///< Bytes in the buffers of collective calls.
  u64 collective_calls = 0;
};

Traffic& traffic() {
  static Traffic so_far;
  return so_far;
}

u64 bytes_in(int count, MPI_Datatype type) {
  int size = 0;
  MPI_Type_size(type, &size);
  return static_cast<u64>(count) * static_cast<u64>(size);
}

void count_collective(u64 bytes) {
  traffic().collective += bytes;
  ++traffic().collective_calls;
}

/// Of the rank that sends most.
Traffic traffic_of(std::string_view name, const std::function<void()>& call) {
  traffic() = {};
  const u64 before = world().bytes_sent();
  call();
  CHECK_EQ(world().bytes_sent() - before, traffic().direct + traffic().collective);
  Traffic most;
  for (const Traffic& each : whole<Traffic>({traffic()}))
    most = {std::max(most.direct, each.direct), std::max(most.collective, each.collective),
            each.collective_calls};
  std::cout << name << " on " << ranks() << " ranks sends " << most.direct
            << " bytes directly, and " << most.collective << " in " << most.collective_calls
            << " collectives\n";
  return most;
}

TEST_CASE("[large] [two ranks] only partial sums, counts and elements that must move are sent") {
  bf::Queue queue{device()};
  constexpr std::size_t size = 1'000'003;
  const Split split = even_split(size);
  bf::Buffer<f32> x = bf::to_device(queue, own_part(random_values<f32>(size), split));
  const u64 stretch = 16 + (2 * std::bit_width(size) * sizeof(f32));

  const Traffic reducing =
      traffic_of("reduce", [&] { static_cast<void>(bf::mpi::reduce(queue, world(), x)); });
  CHECK((reducing.direct > 0 && reducing.direct <= stretch));
  CHECK((reducing.collective > 0 && reducing.collective <= 128));
  const Traffic scanning =
      traffic_of("scan", [&] { bf::mpi::inclusive_scan(queue, world(), x, x); });
  CHECK_LE(scanning.direct, std::bit_width(ranks()) * stretch);
  CHECK_LE(scanning.collective, 128);

  bf::Buffer<u32> keys = bf::to_device(queue, own_part(random_keys<u32>(size), split));
  const Traffic sorting = traffic_of("sort", [&] { bf::mpi::sort(queue, world(), keys); });
  CHECK_LT(sorting.direct, split[1] * sizeof(u32));
  CHECK_LE(sorting.collective, 1100 * ranks());
  CHECK_EQ(traffic_of("sort of sorted keys", [&] { bf::mpi::sort(queue, world(), keys); }).direct,
           0);
}

TEST_CASE_TEMPLATE("[two ranks] exact sums send only the words in use", T, f32, f64) {
  bf::Queue queue{device()};
  constexpr std::size_t size = 1000;
  const std::vector<T> values(size, T{1} / 3);
  const Traffic summing = traffic_of("exact_sum of " + name_of<T>(), [&] {
    static_cast<void>(bf::mpi::exact_sum(queue, world(), bf::to_device(queue, values)));
  });
  CHECK_LE(summing.direct + summing.collective, sizeof(T) == 4 ? 256 : 700);

  bf::Accumulator<T> sums{queue, size};
  spread(queue, sums, Terms<T>{values, indices(size)});
  const Traffic reducing = traffic_of("all_reduce of " + name_of<T>(),
                                      [&] { bf::mpi::all_reduce(queue, world(), sums); });
  CHECK_GE(reducing.collective, 2 * sizeof(T) * size);
  CHECK_LE(reducing.direct + reducing.collective, (2 * sizeof(T) * size) + 700);
}

TEST_CASE("[two ranks] a fluid's step sends 32 bytes for each ghost, and little else") {
  bf::Queue queue{device()};
  constexpr std::size_t across = 4;
  constexpr std::size_t support = 2;
  const fluids::Points row = fluids::stacked(across * across * 50, 50, across);
  bf::Fluid fluid =
      fluids::SplitScene{row, fluids::Points(row.size()), {.support = support}}.spread(queue);
  const Traffic stepping = traffic_of("a fluid's step", [&] { fluid.step(queue); });
  const std::size_t faces = std::min<std::size_t>(ranks() - 1, 2);
  CHECK_GE(stepping.direct, 32 * faces * across * across * support);
  CHECK_LE(stepping.direct, (32 * (support + 1) + 128) * faces * across * across);
  CHECK_LE(stepping.collective, 2000 + (16 * ranks()));
  CHECK_LE(stepping.collective_calls, 25);
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name):
// they are MPI's

int MPI_Sendrecv(const void* out, int count, MPI_Datatype type, int to, int tag, void* in, int room,
                 MPI_Datatype in_type, int from, int in_tag, MPI_Comm ranks, MPI_Status* status) {
  conformance::traffic().direct += conformance::bytes_in(count, type);
  return PMPI_Sendrecv(out, count, type, to, tag, in, room, in_type, from, in_tag, ranks, status);
}

int MPI_Isend(const void* out, int count, MPI_Datatype type, int to, int tag, MPI_Comm ranks,
              MPI_Request* request) {
  conformance::traffic().direct += conformance::bytes_in(count, type);
  return PMPI_Isend(out, count, type, to, tag, ranks, request);
}

int MPI_Allreduce(const void* out, void* in, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm ranks) {
  conformance::count_collective(conformance::bytes_in(count, type));
  return PMPI_Allreduce(out, in, count, type, op, ranks);
}

int MPI_Exscan(const void* out, void* in, int count, MPI_Datatype type, MPI_Op op, MPI_Comm ranks) {
  conformance::count_collective(conformance::bytes_in(count, type));
  return PMPI_Exscan(out, in, count, type, op, ranks);
}

int MPI_Bcast(void* bytes, int count, MPI_Datatype type, int root, MPI_Comm ranks) {
  conformance::count_collective(conformance::bytes_in(count, type));
  return PMPI_Bcast(bytes, count, type, root, ranks);
}

int MPI_Alltoall(const void* out, int count, MPI_Datatype type, void* in, int room,
                 MPI_Datatype in_type, MPI_Comm ranks) {
  conformance::count_collective(conformance::ranks() * conformance::bytes_in(count, type));
  return PMPI_Alltoall(out, count, type, in, room, in_type, ranks);
}

// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
