#include "hal/support/fork.hpp"

#include <bifold/error.hpp>

#include <pthread.h>

namespace bifold::detail {
namespace {

bool forked = false;  // written only while the child has its one thread

}  // namespace

void watch_for_forks() {
  pthread_atfork(nullptr, nullptr, [] { forked = true; });
}

bool is_forked_child() noexcept { return forked; }

void check_not_forked() {
  if (!forked) return;
  throw DeviceError{
      "this process was made by fork after its parent had loaded the device's driver, which does "
      "not work in a child; fork before the first call to Bifold, or start the child with exec"};
}

}  // namespace bifold::detail
