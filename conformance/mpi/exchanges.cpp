#include <cstdlib>

#include "spread.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("mpi/exchanges");

TEST_CASE(
    "an exchange delivers in the order of ranks and indices, and replies find their way back") {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({0, 1, 10, 20'000})) {
    const std::vector<Record<3>> records = random_values<Record<3>>(size);
    std::vector<u32> destinations = random_values<u32>(size);
    for (u32& each : destinations) each %= static_cast<u32>(size == 10 ? 1 : ranks());
    std::vector<u32> arriving = indices(size);
    std::erase_if(arriving, [&](u32 index) { return destinations[index] != rank(); });

    for (const Split& split : splits(size)) {
      Fenced<u32> named{queue, own_part(destinations, split), 1};
      const bf::mpi::Exchange exchange{queue, world(), named};
      CHECK_EQ(exchange.sent(), named.span().size());
      REQUIRE_EQ(exchange.received(), arriving.size());

      const bf::Buffer<u32> ids = bf::to_device(queue, own_part(indices(size), split));
      check_bits(bf::to_host(queue, exchange.forward(queue, ids)), arriving);
      Fenced<Record<3>> leaving{queue, own_part(records, split), 2};
      Fenced<Record<3>> arrived{queue, std::vector<Record<3>>(arriving.size()), 5};
      exchange.forward(queue, leaving, arrived);
      check_bits(arrived.read(), gathered(records, arriving));

      bf::fill(queue, leaving, {});
      exchange.backward(queue, arrived, leaving);
      check_result(whole(leaving.read()), records);
    }
  }
}

TEST_CASE("[huge] one rank may send another more than 2^31 bytes") {
  bf::Queue queue{device()};
  const std::size_t size = (std::size_t{1} << 28U) + 1001;
  bf::Buffer<i32> destinations{queue, rank() == 0 ? size : 0};
  bf::fill(queue, destinations, world().size() - 1);
  bf::Buffer<u64> values{queue, destinations.size()};
  bf::iota(queue, values);
  const bf::Buffer<u64> arrived =
      bf::mpi::Exchange{queue, world(), destinations}.forward(queue, values);
  CHECK_EQ(arrived.size(), is_last_rank() ? size : 0);
  CHECK_EQ(bf::mpi::transform_reduce<u64>(queue, world(), {"x == index", {{"x", arrived}}}), size);
}

TEST_CASE("Bifold's messages never meet the user's, on a communicator of some ranks") {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, world().rank() % 2, -world().rank(), &half);
  const bf::mpi::Communicator alike{half};
  int letter = 0;
  MPI_Request waiting = MPI_REQUEST_NULL;
  MPI_Irecv(&letter, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, half, &waiting);

  bf::Queue queue{device()};
  bf::Buffer<f32> ones = bf::to_device(queue, std::vector{1.0F});
  bf::mpi::exclusive_scan(queue, alike, ones, ones);
  const std::size_t higher_ranks_alike = (ranks() - 1 - rank()) / 2;
  CHECK_EQ(bf::to_host(queue, ones).front(), higher_ranks_alike);

  const int own = 42;
  MPI_Send(&own, 1, MPI_INT, alike.rank(), 0, half);
  MPI_Wait(&waiting, MPI_STATUS_IGNORE);
  CHECK_EQ(letter, own);
  MPI_Comm_free(&half);
}

TEST_CASE("[two devices] the ranks on a node take turns among devices of one model") {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  const auto place = static_cast<std::size_t>(bf::mpi::Communicator{node}.rank());
  MPI_Comm_free(&node);
  std::vector<bf::Device> alike = bf::devices();
  std::erase_if(alike, [](const bf::Device& each) {
    return each.info().name != bf::default_device().info().name;
  });
  const char* const named = std::getenv("BIFOLD_DEVICE");  // NOLINT(concurrency-mt-unsafe)
  const std::size_t by_default = bf::default_device().info().index;
  const bool pinned = named != nullptr && named == std::to_string(by_default);
  CHECK_EQ(world().choose_device().info().index,
           pinned ? by_default : alike[place % alike.size()].info().index);
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
