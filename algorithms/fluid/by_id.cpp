// The calls whose results go by the particles' ids, and not by their places or ranks.

#include "algorithms/fluid/by_id.hpp"

#include <bifold/permute.hpp>
#include <bifold/reduce.hpp>
#include <bifold/sort.hpp>
#include <bifold/transfer.hpp>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "algorithms/fluid/state.hpp"
#include "hal/runtime/allocation.hpp"

namespace bifold {
namespace detail {
namespace {

constexpr std::size_t bytes_in_a_piece = std::size_t{2} << 20U;

/// `ids` are all those from `first` on, in any order.
std::vector<std::byte> placed_by_id(std::span<const std::byte> ids, std::size_t first,
                                    std::span<const std::byte> elements, std::size_t element_size) {
  std::vector<std::byte> piece(elements.size());
  for (std::size_t i = 0; i * element_size < elements.size(); ++i) {
    std::uint32_t id = 0;
    std::memcpy(&id, &ids[i * sizeof id], sizeof id);
    std::memcpy(&piece.at((id - first) * element_size), &elements[i * element_size], element_size);
  }
  return piece;
}

}  // namespace

IdOrder::IdOrder(Queue& queue, const FluidSolver& solver)
    : solver_{&solver}, order_{queue, solver.size()}, ids_(solver.size()) {
  Buffer<std::uint32_t> ids{queue, solver.size()};
  bifold::copy(queue, solver.ids, ids);
  std::iota(ids_.begin(), ids_.end(), 0U);
  bifold::upload(queue, ids_, order_);
  bifold::sort_by_key(queue, ids, order_);
  bifold::download(queue, ids, ids_);
}

void IdOrder::download(Queue& queue, const Region& array, const Take& take) const {
  FluidRanks& ranks = *solver_->ranks;
  const std::size_t size = array.element_size;
  const std::size_t most = std::max<std::size_t>(bytes_in_a_piece / size, 1);
  const Scratch scratch{queue, std::min(most, ids_.size()), size};
  auto begin = ids_.begin();
  for (std::size_t first = 0; first < solver_->total_size; first += most) {
    const std::span ids{begin, std::lower_bound(begin, ids_.end(), first + most)};
    const Span<const std::uint32_t> order =
        order_.subspan(static_cast<std::size_t>(begin - ids_.begin()), ids.size());
    begin += std::ssize(ids);
    const Region gathered = slice(scratch.region(), 0, ids.size());
    std::vector<std::byte> piece(gathered.bytes());
    gather(queue, {array}, type_of<std::uint32_t>, list_of(order), {gathered});
    detail::download(queue, gathered, piece);
    if (ranks.count() > 1) {
      const std::span id_bytes = std::as_bytes(ids);
      const std::vector<std::byte> all_ids = ranks.gather({id_bytes.begin(), id_bytes.end()});
      piece = placed_by_id(all_ids, first, ranks.gather(std::move(piece)), size);
    }
    if (ranks.is_first()) take(piece);
  }
}

}  // namespace detail

std::uint64_t Fluid::digest(Queue& queue) const {
  constexpr std::string_view name = "Fluid::digest";
  std::uint64_t sum = 0;
  state_->together(name, queue, [&] {
    detail::Call call{name, queue};
    Buffer<std::uint64_t> hashes{queue, size()};
    state_->solver.hash_particles(queue, hashes);
    sum = state_->solver.ranks->sum(bifold::reduce(queue, hashes));
    call.end();
  });
  return sum;
}

void Fluid::download_bytes(Queue& queue, const detail::Region& array,
                           const std::function<void(std::span<const std::byte>)>& take) const {
  constexpr std::string_view name = "Fluid::download_by_id";
  state_->together(name, queue, [&] {
    detail::Checks{name, queue}.on_device({"the array", array});
    if (array.count != size())
      detail::refuse_fluid(name, "the array holds ", array.count, " elements, but there are ",
                           size(), " particles");
    state_->solver.ranks->agree(name, detail::bytes_of(array.element_size));
    detail::Call call{name, queue};
    detail::IdOrder{queue, state_->solver}.download(queue, array, take);
    call.end();
  });
}

void Fluid::attach_bytes(Queue& queue, std::string_view name, std::span<const std::byte> values,
                         std::size_t element_size) {
  constexpr std::string_view call = "Fluid::attach";
  detail::FluidSolver& solver = state_->solver;
  detail::AttachedArray array;
  state_->together(call, queue, [&] {
    if (solver.attached.contains(name))
      detail::refuse_fluid(call, "an array \"", name, "\" is already attached");
    const std::string terms = detail::cat(element_size, " ", name);
    solver.ranks->agree(call, std::as_bytes(std::span{terms}));
    const std::size_t count = values.size() / element_size;
    if (const std::size_t total = solver.ranks->sum(count); total != total_size()) {
      detail::refuse_fluid(call, "\"", name, "\" has ", total, " elements, but there are ",
                           total_size(), " particles");
    }
    detail::Call recorded{call, queue};
    array = solver.new_attached(queue, element_size);
    const detail::Scratch given{queue, count, element_size};
    detail::upload(queue, values, given.region());
    solver.ranks->fetch_by_id(queue, given.region(), solver.ids, array.elements(size()));
    recorded.end();
  });
  solver.attached.emplace(name, array);
}

}  // namespace bifold
