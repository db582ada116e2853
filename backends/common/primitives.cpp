// The contract's primitives: each picks the vendor's library or one family of Bifold's own kernels.

#include "backends/common/path.hpp"
#include "backends/common/scan.hpp"
#include "backends/common/sort.hpp"
#include "backends/common/vendor.hpp"

namespace bifold::backend {
namespace {

void own_scan(Queue& queue, const ScanJob& job) {
  if (const PlainKernels* plain = plain_kernels_for(queue.device())) {
    plain->scan(queue, job);
  } else {
    scan_in_one_pass(queue, job);
  }
}

}  // namespace

void scan(Queue& queue, const detail::ScanCall& call) {
  if (preference() == Preference::vendor && vendor::scan(queue, call)) return;
  own_scan(queue, scan_job(call));
}

void reduce(Queue& queue, const detail::Fold& fold, const detail::Region& input,
            const detail::Region& result) {
  if (preference() == Preference::vendor && vendor::reduce(queue, fold, input, result)) return;
  own_scan(queue, reduce_job(fold, input, result));
}

void sort(Queue& queue, const SortCall& call) {
  if (preference() == Preference::vendor && vendor::sort(queue, call)) return;
  if (const PlainKernels* plain = plain_kernels_for(queue.device())) {
    plain->sort(queue, call);
  } else {
    sort_in_sweeps(queue, call);
  }
}

}  // namespace bifold::backend
