#include <bifold/reduce.hpp>
#include <bifold/sort.hpp>
#include <bifold/warm_up.hpp>

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>

#include "hal/runtime/device_state.hpp"
#include "hal/runtime/watch/call.hpp"

namespace bifold {
namespace detail {
namespace {

// The primitives choose their kernels by size, but by no range of sizes narrower than this.
constexpr std::size_t rehearsal_step = 2;

class Zeros {
 public:
  Zeros(Queue& queue, std::size_t count, std::size_t element_size)
      : memory_{allocate("warm_up", queue, count, element_size)}, element_size_{element_size} {
    fill(queue, {memory_.get(), 0, count * element_size, 1}, bytes_of(std::byte{0}));
  }

  [[nodiscard]] List first(std::size_t count) const {
    return {{memory_.get(), 0, count, element_size_}};
  }

 private:
  std::shared_ptr<Allocation> memory_;
  std::size_t element_size_;
};

}  // namespace

Rehearsal fold_rehearsal(const Fold& fold, std::size_t size, bool scans) {
  return [=](Queue& queue) {
    const Zeros data{queue, size, fold.type.size};
    const Zeros result{queue, 1, fold.type.size};
    for (std::size_t count = size; count != 0; count /= rehearsal_step) {
      const Formula input = formula_of(fold, data.first(count));
      if (scans) {
        scan("warm_up", queue, fold, true, input, data.first(count), std::nullopt);
      } else {
        reduce("warm_up", queue, fold, input, result.first(1).elements);
      }
    }
  };
}

Rehearsal sort_rehearsal(const Type& key, std::size_t value_size, std::size_t size) {
  return [=](Queue& queue) {
    const Zeros keys{queue, size, key.size};
    std::optional<Zeros> values;
    if (value_size != 0) values.emplace(queue, size, value_size);
    for (std::size_t count = size; count != 0; count /= rehearsal_step) {
      sort(queue, key, keys.first(count),
           values ? std::optional{values->first(count)} : std::nullopt, {});
    }
  };
}

}  // namespace detail

void warm_up(const Device& device, const std::vector<Rehearsal>& rehearsals) {
  detail::Access::state(device).wake();
  std::vector<std::exception_ptr> errors(rehearsals.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    const detail::OnBehalfOf rehearsing{detail::Caller::library};
    for (std::size_t each = next++; each < rehearsals.size(); each = next++) {
      try {
        Queue queue{device};
        rehearsals[each](queue);
        queue.finish();
      } catch (...) {
        errors[each] = std::current_exception();
      }
    }
  };

  std::vector<std::jthread> helpers;
  const std::size_t threads =
      std::min<std::size_t>(rehearsals.size(), std::thread::hardware_concurrency());
  while (helpers.size() + 1 < threads) helpers.emplace_back(work);
  work();
  helpers.clear();
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace bifold
