// The solver's arrays: their room, and their order.

#include <bifold/transfer.hpp>

#include <algorithm>

#include "algorithms/fluid/solver.hpp"

namespace bifold::detail {
namespace {

// Arrays are reordered two of vectors and three of words at a time; see fluid_order.kernel.
constexpr std::size_t words_in_a_pass = 9;

template <class T>
Span<T> zeros(Queue& queue, std::size_t count) {
  Buffer<T> made{queue, count};
  bifold::fill(queue, made, T{});
  return made;
}

std::size_t words_for(std::size_t count, std::size_t element_size) {
  return ((count * element_size) + 3) / 4;
}

std::size_t room_for(std::size_t count) { return count + (count / 16) + 64; }

template <class T>
Span<T> or_none(const std::vector<Span<T>>& spans, std::size_t index) {
  return index < spans.size() ? spans[index] : Span<T>{};
}

}  // namespace

// A new array for each particle goes in one of these two lists.

/// What a particle takes with it to its new place or rank, apart from the attached arrays.
template <class Visit>
void FluidSolver::for_each_carried(const Visit& visit) {
  const auto each = [&](auto&... all) { (visit(all), ...); };
  FluidArrays& a = arrays;
  each(ids, a.positions, a.velocities, a.densities, a.forces, a.density_rates, a.open_fractions);
  each(density_leads, remainders, last_slopes, least_pressures);
  each(pushes_, slopes_, squeezes_, nearest_walls_);
  if (obstacles_) each(obstacles_->starts);
  if (obstacles_ && obstacles_->fluxes) each(*obstacles_->fluxes);
  if (weights_) each(*weights_);
}

/// What no stage leaves for another. Each has `capacity() + 1` elements.
template <class Visit>
void FluidSolver::for_each_scratch(const Visit& visit) {
  const auto each = [&](auto&... all) { (visit(all), ...); };
  each(numbers_, motions_);
  if (obstacles_) each(obstacles_->list, obstacles_->listed);
}

void FluidSolver::make_arrays(Queue& queue, std::size_t count) {
  capacity_ = count;
  for_each_carried([&]<class T>(Span<T>& array) { array = zeros<T>(queue, count); });
  for_each_scratch([&]<class T>(Span<T>& array) { array = new_scratch<T>(queue); });
  arrays.ids = ids;
  provide_words(queue);
}

void FluidSolver::provide_words(Queue& queue) {
  std::size_t needed = words_in_a_pass * capacity_;
  for (const auto& [name, array] : attached) needed = std::max(needed, array.words.size());
  if (words_.size() < needed) words_ = Buffer<std::uint32_t>{queue, needed};
}

bool FluidSolver::suits(std::size_t count) const noexcept {
  return count <= capacity_ && capacity_ <= room_for(count + (count / 4));
}

// One array at a time is held twice. The pool would keep all the old ones, for sizes that will not
// come back.
void FluidSolver::reserve(Queue& queue, std::size_t count) {
  if (suits(count)) return;
  const std::size_t room = room_for(count);
  capacity_ = std::min(capacity_, room);
  words_ = {};
  const auto move = [&]<class T>(Span<T>& array, std::size_t elements, std::size_t kept) {
    device.release_cached_memory();
    const Span<T> moved = Buffer<T>{queue, elements}.span();
    bifold::copy(queue, first_of(array, kept), first_of(moved, kept));
    array = moved;
  };
  for_each_carried([&](auto& array) {
    const std::size_t own = size();
    move(array, room, own);
    array = first_of(array, own);
    arrays.ids = ids;
  });
  for_each_scratch([&](auto& array) { move(array, room + 1, 0); });
  for (auto& [name, array] : attached)
    move(array.words, words_for(room, array.element_size), words_for(size(), array.element_size));
  device.release_cached_memory();
  capacity_ = room;
}

void FluidSolver::resize(std::size_t own, std::size_t ghosts) {
  for_each_carried([&](auto& array) { array = first_of(array, own); });
  arrays.ids = ids;
  ghost_count_ = ghosts;
}

std::vector<Region> FluidSolver::carried(std::size_t count) {
  std::vector<Region> all;
  for_each_carried(
      [&](const auto& array) { all.push_back(SpanAccess::region(first_of(array, count))); });
  for (const auto& [name, array] : attached) all.push_back(array.elements(count));
  return all;
}

std::vector<Region> FluidSolver::shared_with_ghosts() const {
  const auto whole = [&](const auto& array) { return SpanAccess::region(with_ghosts(array)); };
  return {whole(arrays.positions), whole(arrays.velocities), whole(arrays.densities)};
}

void FluidSolver::refresh_ghosts(Queue& queue) {
  ranks->refresh_ghosts(queue, shared_with_ghosts());
}

// The grid and a moving tree take their own scratch from the pool, one after the other. This is the
// most that they promise to need.
void FluidSolver::reserve_scratch(Queue& queue, bool notes_weights) {
  constexpr std::size_t small_needs = std::size_t{1} << 20U;
  const std::size_t for_tree = walls.bodies.moves() ? 32 * walls.wall_of.size() : 0;
  if (ranks->count() > 1) {
    // A sort across ranks can be tried again, so only the walls must find room.
    const Buffer<std::byte> tried{queue,
                                  small_needs + for_tree + (256 * walls.latest_loads.size())};
    return;
  }
  if (notes_weights && !weights_) weights_ = zeros<Point3f>(queue, size());
  if (reserve_.empty())
    reserve_ = Buffer<std::byte>{queue, std::max(17 * size(), for_tree) + small_needs};
}

void FluidSolver::sort(Queue& queue) {
  reserve_ = {};
  const Words order = ranks->rebuild_grid(queue, *this);
  const std::size_t n = size();

  std::vector<Vectors> vectors;
  std::vector<List> words;
  const auto reorder_any = [&](const List& array, std::size_t element_size) {
    const List own = first_of(array, words_for(n, element_size));
    const List moved = words_.subspan(0, own.size());
    gather_attached_(queue, moved.size(), own, order, n, element_size, moved);
    bifold::copy(queue, moved, own);
  };
  for_each_carried([&]<class T>(const Span<T>& array) {
    static_assert(sizeof(T) % 4 == 0 && sizeof(T) <= 4 * words_in_a_pass);
    const List as_words = SpanAccess::make<std::uint32_t>(SpanAccess::owner(array), 0, n);
    if constexpr (std::same_as<T, Point3f>) {
      vectors.push_back(array);
    } else if constexpr (sizeof(T) == 4) {
      words.push_back(as_words);
    } else {
      reorder_any(as_words, sizeof(T));
    }
  });
  const auto reorder = [&](const auto&... all) {
    gather_arrays_(queue, n, order, all..., words_, n);
    store_arrays_(queue, n, words_, all..., n);
  };
  for (std::size_t k = 0; 2 * k < vectors.size() || 3 * k < words.size(); ++k) {
    reorder(or_none(vectors, 2 * k), or_none(vectors, (2 * k) + 1), or_none(words, 3 * k),
            or_none(words, (3 * k) + 1), or_none(words, (3 * k) + 2));
  }
  for (const auto& [name, array] : attached) reorder_any(array.words, array.element_size);
  has_current_ghosts = true;
}

AttachedArray FluidSolver::new_attached(Queue& queue, std::size_t element_size) {
  AttachedArray array{zeros<std::uint32_t>(queue, words_for(capacity_, element_size)),
                      element_size};
  if (array.words.size() > words_.size()) words_ = Buffer<std::uint32_t>{queue, array.words.size()};
  return array;
}

}  // namespace bifold::detail
