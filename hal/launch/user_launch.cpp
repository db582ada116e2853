#include "hal/launch/user_launch.hpp"

#include <algorithm>
#include <vector>

#include "hal/compiler/compiled_program.hpp"
#include "hal/launch/guards.hpp"
#include "hal/launch/run.hpp"
#include "hal/runtime/watch/call.hpp"

namespace bifold::detail {
namespace {

std::string_view last_word(std::string_view text) { return text.substr(text.rfind(' ') + 1); }

// Of the declarations that an `#if` chooses from, only the compiler knows which one it took. Any
// that has spans in the same places will do for the names.
bool could_take(const Declaration& declared, std::span<const Argument> arguments) {
  return std::ranges::equal(declared.parameters, arguments,
                            [](const Declaration::Parameter& parameter, const Argument& argument) {
                              const bool is_span = parameter.passing == Passing::span ||
                                                   parameter.passing == Passing::const_span;
                              return is_span == std::holds_alternative<Region>(argument);
                            });
}

std::vector<SpanParameter> spans_among(const KernelState& kernel, std::span<Argument> arguments) {
  std::vector<SpanParameter> spans(arguments.size());
  for (const Declaration& declared : kernel.program->declarations()) {
    if (declared.name != kernel.name || !could_take(declared, arguments)) continue;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const Declaration::Parameter& parameter = declared.parameters[i];
      SpanParameter& span = spans[i];
      if (span.name.empty()) span.name = last_word(parameter.text);
      span.is_writable = span.is_writable || parameter.passing == Passing::span;
      if (auto* region = std::get_if<Region>(&arguments[i])) span.region = region;
      if (auto* length = std::get_if<LengthArgument>(&arguments[i])) span.region = &length->count;
      if (auto* view = std::get_if<ViewArgument>(&arguments[i])) {
        span.region = &view->memory;
        span.is_writable = parameter.type == "Image";
      }
    }
  }
  std::erase_if(spans, [](const SpanParameter& span) { return span.region == nullptr; });
  return spans;
}

}  // namespace

void launch_watched(Queue& queue, const KernelState& kernel, const Range& range,
                    std::span<const Argument> arguments) {
  std::vector<Argument> movable{arguments.begin(), arguments.end()};
  const std::vector<SpanParameter> spans = spans_among(kernel, movable);
  const Checks check{kernel.name, queue};
  std::vector<Named> written;
  for (const SpanParameter& span : spans) {
    check.on_device({"a span", *span.region});
    if (span.is_writable) written.push_back({span.name, *span.region});
  }

  Call call{kernel.name, queue};
  if (check_mode() == CheckMode::off || std::ranges::count(range.items(), 0) != 0) {
    enqueue_launch(queue, kernel, range, arguments);
  } else {
    GuardedSpans guarded{queue, kernel.name, spans, kernel.program->pointer_uses(kernel.name)};
    enqueue_launch(queue, kernel, range, movable);
    guarded.write_back();
  }
  call.end(written);
}

}  // namespace bifold::detail
