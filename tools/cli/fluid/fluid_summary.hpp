#pragma once

#include <bifold/fluid.hpp>

#include <string>

#include "case.hpp"
#include "fluid.hpp"
#include "json.hpp"
#include "time_loop.hpp"

namespace cli {

/// What only one scene has to tell, in both forms.
struct Findings {
  Json::Fields fields;
  std::string lines;
};

struct Outcome {
  const FluidRequest& request;
  const Ranks& ranks;
  const cases::Case& setup;
  Pace pace;
  const char* kind;  ///< "case" or "scene"
  Findings findings = {};
};

/// The end of a run as JSON or as text, whichever the request asks for. All ranks call it, and the
/// others get nothing.
[[nodiscard]] std::string summary_of(bifold::Queue& queue, const bifold::Fluid& fluid,
                                     const Outcome& outcome);

}  // namespace cli
