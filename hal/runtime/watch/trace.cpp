#include "hal/runtime/watch/trace.hpp"

#include <algorithm>
#include <vector>

#include "hal/runtime/queue_state.hpp"
#include "hal/runtime/watch/hash.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t fetched_at_once = std::size_t{8} << 20U;

// "the key span" becomes "key_span".
std::string entry_for(const Named& span, const SpanHash& hash) {
  std::string name{span.name.substr(span.name.starts_with("the ") ? 4 : 0)};
  std::ranges::replace(name, ' ', '_');
  std::string digits;
  for (int shift = 60; shift >= 0; shift -= 4)
    digits += "0123456789abcdef"[(hash.value() >> shift) & 15U];
  return cat(" ", name, "[", span.region.count, "]=", digits);
}

// Through a copy on the device, since adopted memory may be closed to the host.
SpanHash fetch_and_hash(QueueState& queue, const Region& region) {
  SpanHash hash{region};
  const std::size_t piece = std::max<std::size_t>(fetched_at_once / region.element_size, 1);
  std::vector<std::byte> host;
  for (std::size_t first = 0; first < region.count; first += piece) {
    const Region part = slice(region, first, std::min(piece, region.count - first));
    host.resize(part.bytes());
    const std::shared_ptr<Allocation> memory = allocate_uncounted(queue, part.bytes());
    const Region staged{memory.get(), 0, part.bytes()};
    queue.submit({part, staged}, [&](backend::Stream& stream) {
      backend::copy(stream, address_of(part), address_of(staged), part.bytes());
      backend::start_download(stream, address_of(staged), host);
    });
    queue.timeline()->finish();
    hash.add(host);
  }
  return hash;
}

}  // namespace

void Trace::write(std::string_view line) {
  std::string tail;
  for (const std::string& each : unfinished_) tail += each;
  file_.append(line, tail);
}

QueueTrace::QueueTrace(std::shared_ptr<Trace> trace) : trace_{std::move(trace)} {
  const std::scoped_lock lock{trace_->mutex_};
  number_ = trace_->queues_++;
}

QueueTrace::~QueueTrace() {
  if (is_forked_child()) return;
  const std::scoped_lock lock{trace_->mutex_};
  if (steps_ == 0) trace_->unused_numbers_.insert(number_);
  while (trace_->unused_numbers_.erase(trace_->queues_ - 1) != 0) --trace_->queues_;
}

QueueTrace::Unfinished QueueTrace::begin(std::string_view call) {
  const std::scoped_lock lock{trace_->mutex_};
  std::list<std::string>& unfinished = trace_->unfinished_;
  unfinished.push_front(cat(number_, ":", steps_ + 1, " ", call, " did not finish\n"));
  trace_->write("");
  return unfinished.begin();
}

void QueueTrace::end(Unfinished begun, std::string_view call, std::string_view outcome) {
  const std::scoped_lock lock{trace_->mutex_};
  trace_->unfinished_.erase(begun);
  trace_->write(cat(number_, ":", ++steps_, " ", call, outcome, "\n"));
}

std::string outcome_of(QueueState& queue, std::span<const Named> written) {
  queue.timeline()->finish();
  for (const auto& snapshot : queue.faults().snapshots(queue)) {
    const std::optional<KernelFault> fault = snapshot->fault();
    if (!fault) continue;
    std::string text = cat(" fault: ", fault->what());
    std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    return text;
  }
  std::string text;
  for (const Named& span : written) {
    text += span.host != nullptr ? outcome_of(span)
                                 : entry_for(span, fetch_and_hash(queue, span.region));
  }
  return text;
}

std::string outcome_of(const Named& span) {
  SpanHash hash{span.region};
  hash.add({span.host, span.region.bytes()});
  return entry_for(span, hash);
}

}  // namespace bifold::detail
