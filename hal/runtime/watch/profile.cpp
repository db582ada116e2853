#include "hal/runtime/watch/profile.hpp"

#include <bifold/error.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <utility>

#include "hal/runtime/access.hpp"
#include "hal/support/text.hpp"
#include "hal/support/unthrown.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t collected_at = 256;  // pending entries of one queue
constexpr std::size_t most_pending = 8192;

// The file is in Chrome's trace event format: a list of events, which this closes.
constexpr std::string_view end_of_events = "\n]\n";

std::string decimal(double value, int places) {
  std::array<char, 400> text{};  // room for the largest double
  char* const end = text.data() + text.size();
  return {text.data(),
          std::to_chars(text.data(), end, value, std::chars_format::fixed, places).ptr};
}

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c >= ' ' && c <= '~' ? c : '?';
  }
  return quoted + '"';
}

std::string table_row(std::initializer_list<std::string> cells, std::string_view name) {
  constexpr std::size_t width = 11;
  std::string row;
  for (const std::string& cell : cells)
    row += cat(std::string(width - std::min(cell.size(), width - 1), ' '), cell);
  return cat(row, "  ", name, "\n");
}

}  // namespace

Profile::Profile(std::string_view variable, const std::string& path) : file_{variable, path} {
  file_.append(R"([{"ph":"M","name":"trace_source","pid":0,"args":{"name":"Bifold"}})",
               end_of_events);
}

void Profile::print_summary() noexcept try {
  if (is_forked_child()) return;
  const std::scoped_lock lock{mutex_};
  try {
    collect_all();
  } catch (const FileError& error) {
    report_unthrown(error);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the device is lost, or shutting down
  }
  std::fputs(summary().c_str(), stderr);
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the host is out of memory
}

void Profile::collect_all() {
  for (Track& track : tracks_) collect(track);
  std::erase_if(tracks_,
                [](const Track& track) { return track.has_ended && track.pending.empty(); });
  if (!unwritten_.empty()) file_.append(std::exchange(unwritten_, {}), end_of_events);
}

void Profile::collect(Track& track) {
  while (!track.pending.empty()) {
    if (const Event& stop = track.pending.front().stop; stop && !backend::is_done(*stop)) return;
    const Entry entry = std::move(track.pending.front());
    track.pending.pop_front();
    if (entry.kind == Entry::Kind::begin) track.calls.push_back({entry.name});
    if (entry.kind == Entry::Kind::command) add_command(track, entry);
    if (entry.kind == Entry::Kind::end) end_call(track);
  }
}

void Profile::add_command(Track& track, const Entry& command) {
  Clock& clock = *track.clock;
  // The device's first event stands at the time of the device's first call.
  const Microseconds start =
      clock.event ? clock.time + backend::elapsed(*clock.event, *command.start) : clock.time;
  const Microseconds duration = backend::elapsed(*command.start, *command.stop);
  clock = {command.stop, start + duration};

  for (OpenCall& call : track.calls) {
    call.start = call.start.value_or(start);
    call.stop = clock.time;
  }
  track.calls.back().busy += duration;
  if (!command.name.empty() && command.name != track.calls.back().name)
    add_slice(track, command.name, "kernel", start, clock.time);
}

void Profile::end_call(Track& track) {
  const OpenCall call = std::move(track.calls.back());
  track.calls.pop_back();
  Total& total = totals_[call.name];
  total = {total.calls + 1, total.sum + call.busy, std::min(total.least, call.busy),
           std::max(total.most, call.busy)};
  if (!call.start) return;
  add_slice(track, call.name, "call", *call.start, call.stop,
            cat(R"(,"args":{"device_us":)", decimal(call.busy.count(), 3), "}"));
}

// A viewer nests slices by their times alone, so each lies a few nanoseconds within its call's.
void Profile::add_slice(const Track& track, std::string_view name, std::string_view category,
                        Microseconds start, Microseconds stop, std::string_view more) {
  const std::chrono::nanoseconds margin{2 * std::ssize(track.calls)};
  const auto begin = std::chrono::round<std::chrono::nanoseconds>(start) + margin;
  const auto end = std::chrono::round<std::chrono::nanoseconds>(stop) - margin;
  const auto length = std::max(begin, end) - begin;
  unwritten_ += cat(",\n", R"({"ph":"X","name":)", json_string(name), R"(,"cat":")", category,
                    R"(","pid":)", track.device + 1, R"(,"tid":)", track.row + 1, R"(,"ts":)",
                    decimal(Microseconds{begin}.count(), 3), R"(,"dur":)",
                    decimal(Microseconds{length}.count(), 3), more, "}");
}

void Profile::name_track(const Track& track, std::string_view kind, std::string_view name) {
  unwritten_ += cat(",\n", R"({"ph":"M","name":")", kind, R"(","pid":)", track.device + 1,
                    R"(,"tid":)", track.row + 1, R"(,"args":{"name":)", json_string(name), "}}");
}

std::string Profile::summary() const {
  std::vector<std::pair<std::string, Total>> rows{totals_.begin(), totals_.end()};
  std::ranges::stable_sort(rows, std::greater{}, [](const auto& row) { return row.second.sum; });
  Microseconds all{};
  for (const auto& [name, total] : rows) all += total.sum;

  std::string text =
      cat("bifold: time on the device, by call; the timeline is in ", file_.path(), "\n",
          table_row({"share", "total ms", "calls", "mean us", "min us", "max us"}, "call"));
  for (const auto& [name, total] : rows) {
    text += table_row({cat(decimal(all.count() > 0 ? 100 * total.sum / all : 0, 1), "%"),
                       decimal(total.sum.count() / 1000, 3), cat(total.calls),
                       decimal(total.sum.count() / static_cast<double>(total.calls), 1),
                       decimal(total.least.count(), 1), decimal(total.most.count(), 1)},
                      name);
  }

  std::size_t unfinished = 0;
  for (const Track& track : tracks_) {
    unfinished +=
        static_cast<std::size_t>(std::ranges::count(track.pending, Entry::Kind::end, &Entry::kind));
  }
  if (unfinished != 0)
    text += cat("left out: ", counted(unfinished, "call"), " that had not finished\n");
  if (untimed_calls_ != 0) {
    text += cat("left out: ", counted(untimed_calls_, "call"),
                " on adopted queues that cannot be timed; create those with profiling enabled\n");
  }
  return text;
}

QueueProfile::QueueProfile(std::shared_ptr<Profile> profile, const Device& device, bool can_time)
    : profile_{std::move(profile)}, device_{device}, can_time_{can_time} {}

QueueProfile::~QueueProfile() {
  if (track_ == nullptr || is_forked_child()) return;
  const std::scoped_lock lock{profile_->mutex_};
  track_->has_ended = true;
  try {
    profile_->collect_all();
  } catch (const FileError& error) {
    report_unthrown(error);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the device is lost, or shutting down
  }
}

void QueueProfile::begin_call(std::string_view name) {
  Profile& profile = *profile_;
  const std::scoped_lock lock{profile.mutex_};
  if (!can_time_) {
    ++profile.untimed_calls_;
    return;
  }
  if (track_ == nullptr) {
    std::erase_if(profile.clocks_, [](const auto& entry) { return entry.first.expired(); });
    std::shared_ptr<Profile::Clock>& clock = profile.clocks_[Access::shared_state(device_)];
    if (!clock) {
      clock = std::make_shared<Profile::Clock>(
          Profile::Clock{nullptr, std::chrono::steady_clock::now() - profile.origin_});
    }
    // The first free row, or a program that adopts a stream for each frame would get thousands.
    const DeviceInfo& info = device_.info();
    std::size_t row = 0;
    while (std::ranges::any_of(profile.tracks_, [&](const Profile::Track& track) {
      return track.device == info.index && track.row == row;
    })) {
      ++row;
    }
    track_ = &profile.tracks_.emplace_back(Profile::Track{info.index, row, clock});
    if (std::size_t& named = profile.named_rows_[info.index]; row == named) {
      if (named++ == 0) profile.name_track(*track_, "process_name", info.name);
      profile.name_track(*track_, "thread_name", "queue");
    }
  }
  track_->pending.push_back({Profile::Entry::Kind::begin, std::string{name}});
}

void QueueProfile::end_call() {
  if (can_time_) add({Profile::Entry::Kind::end});
}

void QueueProfile::time_command(backend::Stream& stream, std::string_view kernel,
                                const std::function<void()>& enqueue) {
  if (!can_time_) return enqueue();
  Profile::Event start = backend::record(stream);
  enqueue();
  Profile::Event stop = backend::record(stream);
  add({Profile::Entry::Kind::command, std::string{kernel}, std::move(start), std::move(stop)});
}

void QueueProfile::collect() {
  const std::scoped_lock lock{profile_->mutex_};
  profile_->collect_all();
}

void QueueProfile::add(Profile::Entry entry) {
  std::unique_lock lock{profile_->mutex_};
  std::deque<Profile::Entry>& pending = track_->pending;
  pending.push_back(std::move(entry));
  if (pending.size() < collected_at) return;
  profile_->collect_all();
  if (pending.size() < most_pending) return;
  const Profile::Event oldest = pending.front().stop;  // only a command holds the others up
  lock.unlock();
  backend::wait(*oldest);
}

}  // namespace bifold::detail
