#include <bifold/select.hpp>

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>

#include "algorithms/select/dispatch.hpp"
#include "hal/fusion/expression_text.hpp"
#include "hal/runtime/spans.hpp"

namespace bifold::detail {
namespace {

// Spares most calls a parse. Until the first dot, slash, quote or backslash, a word cannot be a
// member, or part of a literal or a comment.
bool plainly_names_x(std::string_view text) {
  const auto is_in_word = [&](std::size_t at) {
    return at < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '.' || c == '/' || c == '\'' || c == '"' || c == '\\') break;
    if (c == 'x' && !is_in_word(at - 1) && !is_in_word(at + 1)) return true;
  }
  return false;
}

// Only a condition that mentions `x` gets it, so that elements that are merely moved may be doubles
// on any device.
bool wants_x(const Formula& condition) {
  if (std::ranges::count(condition.terms, "x", &Term::name) != 0) return false;
  const std::string& text = condition.text.expression;
  return plainly_names_x(text) || (text.find('x') != std::string::npos &&
                                   std::ranges::count(ExpressionText{text}.names(), "x") != 0);
}

}  // namespace

void select(Queue& queue, bool partitions, const std::optional<Element>& element, const List& input,
            const Formula& condition, const Region& output, const Integers& count) {
  const Checks check{partitions ? "partition" : "select", queue};
  Formula bound = condition;
  if (check.naming_the_call([&] { return wants_x(condition); })) {
    if (!element) {
      check.refuse(
          "the condition uses x, but the input's elements have no name in the dialect; "
          "specialise bifold::dialect_name for them");
    }
    bound.terms.push_back({"x", Role::vector, *element, input, {}, "the input"});
  }

  Spans spans{check};
  spans.reads("the input", input);
  spans.reads(bound);
  if (partitions) {
    spans.writes("the output", {output});
  } else {
    spans.also_writes("the output", {output});
  }
  spans.writes_one("the count", count.region);
  check.can_hold("the count", count.type, input.elements.count);
  spans.run(queue, [&] {
    dispatch_select(queue, {bound,
                            spans.length(),
                            count.region,
                            output.count,
                            input.elements,
                            output,
                            {},
                            false,
                            partitions});
  });
}

void select_indices(Queue& queue, const Formula& condition, const Integers& indices,
                    const Integers& count) {
  const Checks check{"select_indices", queue};
  Spans spans{check};
  spans.reads(condition);
  spans.also_writes("the output", {indices.region});
  spans.writes_one("the count", count.region);
  const LengthArgument length = spans.length();
  check.can_hold("the output", indices.type, length.capacity);
  check.can_hold("the count", count.type, length.capacity);
  spans.run(queue, [&] {
    dispatch_select(
        queue, {condition, length, count.region, indices.region.count, {}, {}, indices.region});
  });
}

std::size_t capacity_of(std::string_view call, const Queue& queue, const Formula& formula) {
  const Checks check{call, queue};
  Spans spans{check};
  spans.reads(formula);
  return spans.length().capacity;
}

}  // namespace bifold::detail
