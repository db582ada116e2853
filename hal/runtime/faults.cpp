#include "hal/runtime/faults.hpp"

#include <bifold/error.hpp>

#include <algorithm>
#include <utility>

#include "hal/runtime/queue_state.hpp"
#include "hal/support/unthrown.hpp"

namespace bifold::detail {
namespace {

void clear_record(QueueState& queue, const Region& record) {
  queue.submit({record}, [&](backend::Stream& stream) {
    backend::set_bytes(stream, address_of(record), std::byte{0xff}, record.bytes());
  });
}

}  // namespace

void FaultLog::reserve(const QueueState& queue) {
  if (!memory_) memory_ = allocate_uncounted(queue, sizeof(FaultRecord));
}

FaultLog::Ticket FaultLog::arm(Queue& queue, std::string_view kernel, std::string_view message,
                               const ExplainFault& explain) {
  const std::scoped_lock lock{mutex_};
  const Ticket ticket = next_ticket(queue);
  return {ticket.record, ticket.number | sites_->add(kernel, message, explain)};
}

FaultLog::Ticket FaultLog::arm_for_sites_of(Queue& queue, const FaultLog& graph) {
  const std::scoped_lock lock{mutex_};
  const Ticket ticket = next_ticket(queue);
  return {ticket.record, ticket.number | sites_->add_all(graph.sites_)};
}

// With no site yet.
FaultLog::Ticket FaultLog::next_ticket(Queue& queue) {
  if (record_.count == 0) {
    reserve(Access::state(queue));
    const Region record{memory_.get(), 0, 1, sizeof(FaultRecord)};
    clear_record(Access::state(queue), record);
    record_ = record;
  }
  if (!sites_) sites_ = std::make_shared<FaultSites>();
  launches_ = (launches_ + 1) % FaultRecord::unset;
  return {record_, std::uint64_t{launches_} << 32U};
}

void FaultLog::finish_and_throw(QueueState& queue) {
  const std::shared_ptr<FaultSites> sites = sites_;
  const std::optional<KernelFault> own = finish_and_take(queue);
  std::unique_lock lock{mutex_};
  const FaultSnapshots inherited = std::exchange(inherited_, {});
  lock.unlock();
  if (own) {
    sites->note_thrown(sites->launches());
    throw KernelFault{*own};
  }
  for (const auto& snapshot : inherited) snapshot->throw_fault();
}

void FaultLog::finish_and_report(QueueState& queue) {
  const std::shared_ptr<FaultSites> sites = sites_;
  const std::optional<KernelFault> own = finish_and_take(queue);
  if (own && !sites->was_thrown(sites->launches())) report_unthrown(*own);
}

std::shared_ptr<const FaultSnapshot> FaultLog::snapshot(QueueState& queue) {
  if (sites_ && (!latest_ || latest_->launches() != sites_->launches())) {
    latest_ = std::make_shared<const FaultSnapshot>(queue, record_, sites_);
  }
  return latest_;
}

// The queue's own thread may be between arming a launch and making it, so this one is not kept.
FaultSnapshots FaultLog::snapshots_for_any_thread(QueueState& queue) {
  const std::scoped_lock lock{mutex_};
  FaultSnapshots all = inherited_;
  if (sites_) all.push_back(std::make_shared<const FaultSnapshot>(queue, record_, sites_));
  return all;
}

FaultSnapshots FaultLog::snapshots(QueueState& queue) {
  if (!sites_ && inherited_.empty()) return {};
  drop_clean_snapshots();
  FaultSnapshots all = inherited_;
  if (auto own = snapshot(queue)) all.push_back(std::move(own));
  return all;
}

// A record stays set until its queue waits, so a later snapshot of it holds what an earlier did.
void FaultLog::inherit(const FaultSnapshots& snapshots) {
  if (snapshots.empty()) return;
  drop_clean_snapshots();
  const std::scoped_lock lock{mutex_};
  for (const auto& snapshot : snapshots) {
    if (&snapshot->sites() == sites_.get()) continue;
    const auto known = std::ranges::find_if(
        inherited_, [&](const auto& each) { return &each->sites() == &snapshot->sites(); });
    if (known == inherited_.end()) {
      inherited_.push_back(snapshot);
    } else if ((*known)->launches() < snapshot->launches()) {
      *known = snapshot;
    }
  }
}

std::optional<KernelFault> FaultLog::finish_and_take(QueueState& queue) {
  if (!sites_) {
    queue.timeline()->finish();
    return std::nullopt;
  }
  FaultRecord record;
  queue.submit({record_}, [&](backend::Stream& stream) {
    backend::start_download(stream, address_of(record_),
                            std::as_writable_bytes(std::span{&record, 1}));
  });
  queue.timeline()->finish();

  const std::scoped_lock lock{mutex_};
  latest_.reset();
  std::optional<KernelFault> fault = std::exchange(sites_, nullptr)->fault_in(record);
  if (fault) clear_record(queue, record_);
  return fault;
}

// A wait throws one fault, so the first that is known stands for all that follow it.
void FaultLog::drop_clean_snapshots() {
  const std::scoped_lock lock{mutex_};
  for (auto at = inherited_.begin(); at != inherited_.end();) {
    if (!(*at)->is_ready()) {
      ++at;
    } else if ((*at)->fault()) {
      at = inherited_.erase(at + 1, inherited_.end());
    } else {
      at = inherited_.erase(at);
    }
  }
}

}  // namespace bifold::detail
