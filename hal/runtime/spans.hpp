#pragma once

#include <bifold/detail/argument.hpp>
#include <bifold/detail/formula.hpp>
#include <bifold/detail/region.hpp>

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "hal/runtime/checks.hpp"
#include "hal/runtime/watch/call.hpp"
#include "hal/support/inplace_vector.hpp"

namespace bifold::detail {

/// The spans of one call. Each is checked as it is added: that it is on the queue's device, and
/// that nothing that the call writes overlaps anything else.
class Spans {
 public:
  explicit Spans(const Checks& check) : check_{&check} {}

  // These pair up element by element. They have one size, and those that are counted one count.

  void reads(std::string_view name, const List& list);
  void reads(const Formula& formula);

  /// It may be the very span of an earlier `reads`.
  void overwrites(std::string_view name, const List& list);
  void writes(std::string_view name, const List& list);

  // These have sizes of their own, and give their lengths.

  LengthArgument also_reads(std::string_view name, const List& list);
  LengthArgument also_writes(std::string_view name, const List& list);

  /// One element.
  void writes_one(std::string_view name, const Region& region);

  /// Of the spans that pair up. Refuses if there are none.
  [[nodiscard]] LengthArgument length() const;

  /// Runs the call's work: names the call in its errors, and records it with the spans that it
  /// writes.
  template <class Work>
  void run(const Queue& queue, const Work& work) const {
    Call call{check_->call(), queue};
    check_->naming_the_call(work);
    if (call.is_recorded()) call.end(written());
  }

 private:
  // The terms' parameters fit the 1,024 bytes that any device takes.
  static constexpr std::size_t max_terms = 24;
  // A counted span has two entries, and no call has more spans of its own than it may have terms.
  static constexpr std::size_t max_entries = 4 * max_terms;

  enum class Use { read, read_paired, write, overwrite };

  struct Entry {
    Named span;
    Use use;
  };

  [[nodiscard]] std::vector<Named> written() const;
  void add(const Named& span, Use use);
  LengthArgument add(std::string_view name, const List& list, Use use);
  void pair(std::string_view name, const List& list, Use use);

  const Checks* check_;
  std::optional<Named> first_paired_;
  Named first_count_;
  InplaceVector<Entry, max_entries> entries_;
};

}  // namespace bifold::detail
