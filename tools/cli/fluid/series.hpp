#pragma once

#include <bifold/buffer.hpp>
#include <bifold/fluid.hpp>

#include <string>

#include "case.hpp"

namespace cli {

/// Makes the lines of a case's series.csv. All ranks take each row together.
class Series {
 public:
  /// `setup` must outlive it.
  Series(bifold::Queue& queue, const cases::Case& setup);

  [[nodiscard]] std::string header() const;

  /// Waits.
  [[nodiscard]] std::string row(bifold::Queue& queue, const bifold::Fluid& fluid, double time);

 private:
  const cases::Case* setup_;
  bool needs_poses_;
  bifold::Buffer<bifold::Point3f> gauge_points_, probe_points_;
  bifold::Buffer<float> heights_;
  bifold::Buffer<bifold::FluidSample> samples_;
  bifold::Buffer<bifold::FluidLoad> loads_;
};

}  // namespace cli
