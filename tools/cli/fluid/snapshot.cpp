#include "snapshot.hpp"

#include <bifold/transfer.hpp>

#include <cstddef>
#include <cstdint>
#include <iomanip>
#include <span>
#include <sstream>

namespace cli {
namespace {

template <class T>
std::vector<T> by_id(const std::vector<std::uint32_t>& ids, const std::vector<T>& values) {
  std::vector<T> ordered(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) ordered.at(ids[i]) = values[i];
  return ordered;
}

}  // namespace

Snapshot snapshot_of(bifold::Queue& queue, const bifold::Fluid& fluid) {
  const bifold::FluidArrays& arrays = fluid.arrays();
  bifold::Buffer<float> pressures{queue, fluid.size()};
  fluid.pressures(queue, pressures);
  const std::vector<std::uint32_t> ids = bifold::to_host(queue, arrays.ids);
  return {fluid.clock(queue), by_id(ids, bifold::to_host(queue, arrays.positions)),
          by_id(ids, bifold::to_host(queue, arrays.velocities)),
          by_id(ids, bifold::to_host(queue, arrays.densities)),
          by_id(ids, bifold::to_host(queue, pressures))};
}

std::string digest_of(const Snapshot& snapshot) {
  std::uint64_t hash = 0xcbf29ce484222325;
  const auto add = [&](const auto& values) {
    for (const std::byte byte : std::as_bytes(std::span{values}))
      hash = (hash ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001b3;
  };
  add(snapshot.positions);
  add(snapshot.velocities);
  add(snapshot.densities);
  std::ostringstream text;
  text << std::hex << std::setfill('0') << std::setw(16) << hash;
  return text.str();
}

}  // namespace cli
