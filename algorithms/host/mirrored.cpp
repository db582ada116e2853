#include <bifold/host.hpp>
#include <bifold/mirrored_algorithms.hpp>

#include <algorithm>
#include <vector>

#include "algorithms/sort/checks.hpp"
#include "hal/memory/mirror.hpp"

namespace bifold::detail {

/// One call's operands, and its choice of a side for them.
class Dispatch {
 public:
  explicit Dispatch(std::string_view call) : call_{call} {}

  /// Adds the next operand, and gives it in the form for the argument checks.
  Named add(std::string_view name, const MirrorRange& range, Intent intent) {
    operands_.push_back({range, intent});
    if (range.count == 0) return {name, {}};
    return {name,
            {nullptr, 0, range.count, range.mirror->element_size()},
            range.mirror->host_address(call_, elements_of(range))};
  }

  /// Each job gets the operands on its side, in order.
  template <class OnDevice, class OnHost>
  Side run(Site site, const OnDevice& on_device, const OnHost& on_host) const {
    if (site.queue_ != nullptr && (!site.allows_host_ || are_on(site.queue_->device()))) {
      try {
        run_on_device(*site.queue_, on_device);
        return Side::device;
      } catch (const OutOfMemory&) {
        if (!site.allows_host_) throw;
      } catch (const Unsupported&) {
        if (!site.allows_host_) throw;
      }
    }
    run_on_host(on_host);
    return Side::host;
  }

 private:
  struct Operand {
    MirrorRange range;
    Intent intent;
  };

  [[nodiscard]] bool are_on(const Device& device) const {
    return std::ranges::all_of(operands_, [&](const Operand& each) {
      return each.range.count == 0 || each.range.mirror->device() == device;
    });
  }

  template <class Job>
  void run_on_device(Queue& queue, const Job& job) const {
    std::vector<Region> regions;
    regions.reserve(operands_.size());
    for (const auto& [range, intent] : operands_) {
      regions.push_back(range.count == 0 ? Region{}
                                         : range.mirror->prepare_device(
                                               call_, queue, elements_of(range), intent));
    }
    job(queue, regions);
    note_writes(&Mirror::wrote_on_device);
  }

  template <class Job>
  void run_on_host(const Job& job) const {
    std::vector<HostValues> arrays(operands_.size());
    std::ranges::transform(operands_, arrays.begin(), [&](const Operand& each) {
      if (each.range.count == 0) return HostValues{};
      Mirror& mirror = *each.range.mirror;
      return HostValues{{mirror.prepare_host(call_, elements_of(each.range), each.intent),
                         each.range.count * mirror.element_size()},
                        mirror.element_size()};
    });
    job(arrays);
    note_writes(&Mirror::wrote_on_host);
  }

  void note_writes(void (Mirror::*wrote)(Interval)) const {
    for (const auto& [range, intent] : operands_) {
      if (range.count != 0 && intent != Intent::read)
        (range.mirror.get()->*wrote)(elements_of(range));
    }
  }

  std::string_view call_;
  std::vector<Operand> operands_;
};

Side scan(Site site, const Fold& fold, bool inclusive, const MirrorRange& input,
          const MirrorRange& output, const std::optional<MirrorRange>& total) {
  const std::string_view name = inclusive ? "inclusive_scan" : "exclusive_scan";
  Dispatch dispatch{name};
  const Named named_input = dispatch.add("the input", input, Intent::read);
  const Named named_output = dispatch.add("the output", output, Intent::overwrite);
  std::optional<Named> named_total;
  if (total) named_total = dispatch.add("the total", *total, Intent::overwrite);
  Checks{name}.scan_spans(named_input, named_output, named_total);

  return dispatch.run(
      site,
      [&](Queue& queue, const std::vector<Region>& at) {
        scan(name, queue, fold, inclusive, formula_of(fold, {at[0]}), {at[1]},
             total ? std::optional{at[2]} : std::nullopt);
      },
      [&](const std::vector<HostValues>& at) {
        const auto on_host = fold.components.count != 0 ? host_scan_components : host_scan;
        const Bytes sum = on_host(fold, inclusive, at[0].bytes, at[1].bytes);
        if (total) std::copy_n(sum.begin(), fold.type.size, at[2].bytes.begin());
      });
}

Side sort(Site site, const Type& key, const MirrorRange& keys,
          const std::optional<MirrorRange>& values, const SortOptions& options) {
  const std::string_view name = values ? "sort_by_key" : "sort";
  Dispatch dispatch{name};
  const Named named_keys = dispatch.add("the key span", keys, Intent::write);
  std::optional<Named> named_values;
  if (values) named_values = dispatch.add("the value span", *values, Intent::write);
  check_sort(Checks{name}, key, named_keys, named_values, options);

  return dispatch.run(
      site,
      [&](Queue& queue, const std::vector<Region>& at) {
        sort(queue, key, {at[0]}, values ? std::optional{List{at[1]}} : std::nullopt, options);
      },
      [&](const std::vector<HostValues>& at) {
        host_sort(key, at[0].bytes, values ? std::optional{at[1]} : std::nullopt, options);
      });
}

}  // namespace bifold::detail
