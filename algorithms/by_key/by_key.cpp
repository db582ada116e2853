#include <bifold/by_key.hpp>

#include <algorithm>

#include "algorithms/by_key/dispatch.hpp"
#include "hal/runtime/spans.hpp"

namespace bifold::detail {
namespace {

constexpr std::string_view key_span = "the key span";

// The condition that holds at the first element of each run.
Formula heads_of(const Keys& keys) {
  // Integers of either sign share a program.
  Type type = keys.type;
  if (type.kind == Kind::signed_integer) type.kind = Kind::unsigned_integer;
  return {{type.kind == Kind::floating
               ? "(index == 0) | (key != before) & ((key == key) | (before == before))"
               : "(index == 0) | (key != before)"},
          {{"key", Role::vector, {type}, keys.list, {}, key_span},
           {"before", Role::previous, {type}, keys.list, {}, key_span}}};
}

/// Finds the runs, and copies their keys.
class RunFinder {
 public:
  RunFinder(const Checks& check, Spans& spans, const Keys& keys)
      : check_{&check}, spans_{&spans}, keys_{keys.list.elements}, heads_{heads_of(keys)} {
    spans.reads(heads_);
  }

  void writes(const Region& run_keys, const Integers& count) {
    spans_->also_writes("the key output", {run_keys});
    spans_->writes_one("the count", count.region);
    check_->can_hold("the count", count.type, keys_.count);
    run_keys_ = run_keys;
    count_ = count.region;
  }

  void writes_for_each_run(std::string_view name, const Region& output) {
    check_->fits_32_bits({key_span, keys_});
    check_->same_count({name, output}, "the key output", run_keys_.count);
    spans_->also_writes(name, {output});
  }

  [[nodiscard]] std::size_t room() const noexcept { return std::min(run_keys_.count, keys_.count); }

  [[nodiscard]] SelectCall selection() const {
    return {heads_, spans_->length(), count_, room(), keys_, run_keys_};
  }

 private:
  const Checks* check_;
  Spans* spans_;
  Region keys_;
  Formula heads_;
  Region run_keys_;
  Region count_;
};

}  // namespace

void unique(Queue& queue, const Keys& keys, const Region& output, const Integers& count) {
  const Checks check{"unique", queue};
  Spans spans{check};
  RunFinder finder{check, spans, keys};
  finder.writes(output, count);
  spans.run(queue, [&] { dispatch_select(queue, finder.selection()); });
}

void run_lengths(Queue& queue, const Keys& keys, const Region& run_keys, const Integers& lengths,
                 const Integers& count) {
  const Checks check{"run_lengths", queue};
  Spans spans{check};
  RunFinder finder{check, spans, keys};
  finder.writes(run_keys, count);
  finder.writes_for_each_run("the length output", lengths.region);
  check.can_hold("the length output", lengths.type, keys.list.elements.count);

  spans.run(queue, [&] { dispatch_run_lengths(queue, finder.selection(), lengths); });
}

void reduce_by_key(Queue& queue, const Keys& keys, const Fold& fold, const Formula& values,
                   const Region& run_keys, const Region& results, const Integers& count) {
  const Checks check{"reduce_by_key", queue};
  check.supported(fold);
  Spans spans{check};
  RunFinder finder{check, spans, keys};
  spans.reads(values);
  finder.writes(run_keys, count);
  finder.writes_for_each_run("the result span", results);

  spans.run(queue, [&] {
    dispatch_scan_by_key(queue, {fold, values, spans.length(), true, {}, results},
                         finder.selection());
  });
}

void scan_by_key(Queue& queue, bool inclusive, const Keys& keys, const Fold& fold,
                 const Formula& values, const List& output) {
  const Checks check{inclusive ? "inclusive_scan_by_key" : "exclusive_scan_by_key", queue};
  check.supported(fold);
  check.fits_32_bits({key_span, keys.list.elements});
  const Formula heads = heads_of(keys);
  Spans spans{check};
  spans.reads(heads);
  spans.reads(values);
  spans.overwrites("the output", output);
  spans.run(queue, [&] {
    dispatch_scan_by_key(queue, {fold, values, spans.length(), inclusive, output.elements},
                         {heads, spans.length(), {}, spans.length().capacity, keys.list.elements});
  });
}

}  // namespace bifold::detail
