#include <bifold/fluid.hpp>
#include <bifold/transfer.hpp>

#include "algorithms/fluid/state.hpp"
#include "hal/support/arithmetic.hpp"

namespace bifold {
namespace detail {
void FluidState::check_queue(std::string_view call, const Queue& queue) const {
  if (queue.device() == solver.device) return;
  refuse_fluid(call, "the fluid is on ", solver.device.info().name,
               ", but the queue is on another device, ", queue.device().info().name);
}

void FluidState::check_between_steps(std::string_view call) const {
  if (stepping) refuse_fluid(call, "a handler cannot call this; do it between steps");
}

void FluidState::together(std::string_view call, Queue& queue,
                          const std::function<void()>& work) const {
  solver.ranks->together(call, queue, [&] {
    check_queue(call, queue);
    work();
  });
}

void FluidState::end(Call& call) const {
  if (!call.is_recorded()) return;
  const FluidArrays& all = solver.arrays;
  call.end({named("ids", all.ids), named("positions", all.positions),
            named("velocities", all.velocities), named("densities", all.densities),
            named("forces", all.forces), named("density_rates", all.density_rates),
            named("open_fractions", all.open_fractions)});
}

}  // namespace detail

Fluid::Fluid(std::unique_ptr<detail::FluidState> state) noexcept : state_{std::move(state)} {}
Fluid::Fluid(Fluid&& other) noexcept = default;
Fluid& Fluid::operator=(Fluid&& other) noexcept = default;
Fluid::~Fluid() = default;

std::size_t Fluid::size() const noexcept { return state_->solver.size(); }
std::size_t Fluid::total_size() const noexcept { return state_->solver.total_size; }
float Fluid::spacing() const noexcept { return state_->solver.spacing; }
float Fluid::particle_mass() const noexcept { return state_->solver.model.mass; }
const FluidOptions& Fluid::options() const noexcept { return state_->solver.options; }
const FluidArrays& Fluid::arrays() const noexcept { return state_->solver.arrays; }
const NeighborGrid& Fluid::grid() const noexcept { return state_->solver.grid; }

void Fluid::pressures(Queue& queue, const Span<float>& output) const {
  state_->check_queue("Fluid::pressures", queue);
  if (output.size() != size()) {
    detail::refuse_fluid("Fluid::pressures", "the output holds ", output.size(),
                         " elements, but there are ", size(), " particles");
  }
  const FluidArrays& own = arrays();
  for (const Span<float>& array : {own.densities, own.density_rates, own.open_fractions}) {
    if (!output.empty() && detail::SpanAccess::owner(array) == detail::SpanAccess::owner(output))
      detail::refuse_fluid("Fluid::pressures", "the output is one of the fluid's own arrays");
  }
  detail::Call call{"Fluid::pressures", queue};
  state_->solver.pressures(queue, output);
  call.end({detail::named("the output", output)});
}

FluidClock Fluid::clock(Queue& queue) const {
  state_->check_queue("Fluid::clock", queue);
  detail::Call call{"Fluid::clock", queue};
  const detail::DeviceClock now = to_host(queue, state_->solver.clock).front();
  call.end();
  return {now.steps,
          detail::in_default_arithmetic([&] { return double{now.time} + now.time_error; }),
          now.time_step};
}

Span<std::uint32_t> Fluid::attached_words(std::string_view name, std::size_t element_size) const {
  constexpr std::string_view call = "Fluid::attached";
  const auto found = state_->solver.attached.find(name);
  if (found == state_->solver.attached.end())
    detail::refuse_fluid(call, "no array \"", name, "\" is attached; attached_names lists them");
  if (found->second.element_size != element_size) {
    detail::refuse_fluid(call, "the elements of \"", name, "\" have ", found->second.element_size,
                         " bytes, but the type asked for has ", element_size);
  }
  return found->second.words;
}

std::vector<std::string> Fluid::attached_names() const {
  std::vector<std::string> names;
  names.reserve(state_->solver.attached.size());
  for (const auto& [name, array] : state_->solver.attached) names.push_back(name);
  return names;
}

}  // namespace bifold
