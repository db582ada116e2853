#include "hal/runtime/spans.hpp"

#include "hal/runtime/allocation.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t max_value_bytes = 256;

}  // namespace

void Spans::reads(std::string_view name, const List& list) { pair(name, list, Use::read_paired); }

void Spans::reads(const Formula& formula) {
  if (formula.terms.size() > max_terms) {
    check_->refuse("the expression has ", formula.terms.size(), " operands, but may have ",
                   max_terms, "; gather some in a struct");
  }
  std::size_t value_bytes = 0;
  for (const Term& term : formula.terms) {
    const std::string_view name = term.label.empty() ? term.name : term.label;
    check_->supported(term.element.type);
    value_bytes += term.value.size();
    if (term.role == Role::vector) reads(name, term.list);
    if (term.role == Role::previous) pair(name, term.list, Use::read);
    if (term.role == Role::device_scalar) {
      check_->single({name, term.list.elements});
      also_reads(name, term.list);
    }
  }
  if (value_bytes > max_value_bytes) {
    check_->refuse("the operands hold ", value_bytes, " bytes by value, but may hold ",
                   max_value_bytes, "; put the largest in a buffer, and pass it with scalar()");
  }
}

void Spans::overwrites(std::string_view name, const List& list) {
  pair(name, list, Use::overwrite);
}

void Spans::writes(std::string_view name, const List& list) { pair(name, list, Use::write); }

LengthArgument Spans::also_reads(std::string_view name, const List& list) {
  return add(name, list, Use::read);
}

LengthArgument Spans::also_writes(std::string_view name, const List& list) {
  return add(name, list, Use::write);
}

void Spans::writes_one(std::string_view name, const Region& region) {
  check_->single({name, region});
  add({name, region}, Use::write);
}

LengthArgument Spans::length() const {
  if (!first_paired_) check_->refuse("no operand is a span, so the expression has no length");
  return {first_paired_->region.count, first_count_.region, check_->call()};
}

std::vector<Named> Spans::written() const {
  std::vector<Named> spans;
  for (const auto& [span, use] : entries_.span()) {
    if (use == Use::write || use == Use::overwrite) spans.push_back(span);
  }
  return spans;
}

void Spans::add(const Named& span, Use use) {
  check_->on_device(span);
  const auto writes = [](Use each) { return each == Use::write || each == Use::overwrite; };
  for (const Entry& earlier : entries_.span()) {
    if (use == Use::overwrite && earlier.use == Use::read_paired &&
        earlier.span.region.element_size == span.region.element_size) {
      check_->disjoint_or_same(earlier.span, span);
    } else if (writes(use) || writes(earlier.use)) {
      check_->disjoint(earlier.span, span);
    }
  }
  entries_.emplace_back(Entry{span, use});
}

LengthArgument Spans::add(std::string_view name, const List& list, Use use) {
  add({name, list.elements}, use);
  if (list.count.count != 0) add({"the count of a counted span", list.count}, Use::read);
  return {list.elements.count, list.count, check_->call()};
}

void Spans::pair(std::string_view name, const List& list, Use use) {
  const Named span{name, list.elements};
  if (!first_paired_) first_paired_ = span;
  check_->same_count(span, first_paired_->name, first_paired_->region.count);
  if (!add(name, list, use).is_counted()) return;

  if (first_count_.region.count == 0) first_count_ = {name, list.count};
  if (location_of(list.count) != location_of(first_count_.region)) {
    check_->refuse(first_count_.name, " and ", name,
                   " have different counts; give them the same one");
  }
}

}  // namespace bifold::detail
