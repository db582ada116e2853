#pragma once

#include <bifold/bifold.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace soak {

/// Gives the same hash whenever it is run, on any queue and thread.
struct Job {
  std::string name;
  std::function<std::uint64_t(bifold::Queue&)> run;
};

/// Some of each kind of work, on about `size` elements. They share inputs, a kernel and a tree.
std::vector<Job> jobs_of_size(bifold::Queue& queue, std::size_t size);

}  // namespace soak
