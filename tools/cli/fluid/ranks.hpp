#pragma once

#include <bifold/fluid.hpp>

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>

namespace cli {

/// The processes that share a run. This class is one process alone, and mpi/main.cpp has the other
/// kind. All ranks make each call together, and only the first reads or writes the outputs.
class Ranks {
 public:
  virtual ~Ranks() = default;

  [[nodiscard]] virtual std::size_t rank() const { return 0; }
  [[nodiscard]] virtual std::size_t size() const { return 1; }
  [[nodiscard]] bool is_first() const { return rank() == 0; }

  [[nodiscard]] virtual bifold::Device device() const { return bifold::default_device(); }

  /// What `work` throws on one rank is thrown on all.
  virtual void together(const std::function<void()>& work) const { work(); }

  /// The first rank's `text`.
  [[nodiscard]] virtual std::string from_first(std::string text) const { return text; }

  [[nodiscard]] virtual bifold::Fluid start(bifold::Queue& queue, const bifold::FluidStart& part,
                                            float spacing,
                                            const bifold::FluidOptions& options) const {
    return {queue, part, spacing, options};
  }

  [[nodiscard]] virtual bifold::Fluid load(bifold::Queue& queue,
                                           const std::filesystem::path& path) const {
    return bifold::Fluid::load(queue, path);
  }
};

/// This process among the copies that mpirun or srun has started.
struct Launch {
  std::size_t rank = 0;
  std::size_t size = 1;
};

/// By the variables that launchers set, so that a run on its own never starts MPI.
[[nodiscard]] Launch launch_in_environment();

}  // namespace cli
