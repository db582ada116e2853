#pragma once

// BIFOLD_CHECK's search for writes outside a span. What lies around a span in its buffer cannot
// serve as a guard, since other spans and other queues may write there by right. So the kernel
// gets a copy of the span, between guards of its own, and what it changes is written back. Spans
// that overlap share one copy, and so still alias.

#include <bifold/detail/argument.hpp>

#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "hal/compiler/pointer_uses.hpp"
#include "hal/runtime/allocation.hpp"

namespace bifold::detail {

/// A launch's argument that is memory.
struct SpanParameter {
  std::string_view name;
  Region* region = nullptr;  ///< Within the launch's arguments.
  bool is_writable = false;
};

class GuardedSpans {
 public:
  /// Makes the copies, and points the regions to them. Does not wait.
  GuardedSpans(Queue& queue, std::string_view kernel, std::span<const SpanParameter> spans,
               PointerUses& uses);

  /// Call it after the launch. Raises a fault if a guard has changed.
  void write_back();

 private:
  struct Member {
    std::string_view name;
    Region* argument;
    Region original;
    bool is_writable;
    const PointerUse* use;  ///< Null if it is not known.
    backend::Location start;

    [[nodiscard]] std::size_t end() const noexcept { return start.offset + original.bytes(); }
  };

  /// Spans that overlap, in the order of their starts, and their copy.
  struct Cluster {
    std::vector<Member> members;
    std::size_t end = 0;
    std::size_t bytes = 0;  ///< Of the copy.
    std::shared_ptr<Allocation> after = {};
    std::shared_ptr<Allocation> before = {};
  };

  void relocate(Cluster& cluster);
  void check_guards(const Cluster& cluster, const Member& member);

  Queue* queue_;
  std::string_view kernel_;
  std::size_t guard_bytes_;
  std::size_t launch_;  // how many of this kernel came before
  std::unique_lock<std::mutex> turn_;
  std::vector<Cluster> clusters_;
};

}  // namespace bifold::detail
