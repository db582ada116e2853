// What shows only from outside a process: its standard error, and its children. The argument names
// the case.
#include <bifold/bifold.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <functional>
#include <iostream>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

namespace {

namespace bf = bifold;

void gather_out_of_range(bf::Queue& queue) {
  bf::Buffer<float> out{queue, 2};
  bf::gather(queue, bf::to_device(queue, std::vector{1.0F}),
             bf::to_device(queue, std::vector{0U, 9U}), out);
}

template <class E>
void print_error_of(const std::function<void()>& call) {
  try {
    call();
    std::cout << "no error\n";
  } catch (const E& error) {
    std::cout << "thrown: " << error.what() << '\n';
  }
}

void drop_a_fault() {
  bf::Queue queue{bf::default_device()};
  gather_out_of_range(queue);
}

void catch_a_fault_at_an_event() {
  bf::Queue queue{bf::default_device()};
  gather_out_of_range(queue);
  print_error_of<bf::KernelFault>([&] { queue.record().wait(); });
}

void build_with_a_warning() {
  const bf::Program program{bf::default_device(),
                            "KERNEL void k(GLOBAL u8* x) { *x = 300; *x == 1; }"};
  std::cout << "built\n";
}

// The child returns from main with all of these alive, and work pending.
void use_after_fork() {
  bf::Queue queue{bf::default_device()};
  bf::Buffer<float> x = bf::to_device(queue, std::vector{1.0F, 2.0F});
  const bf::PinnedBuffer<float> pinned{queue.device(), 100'000};
  bf::Buffer<float> other{queue, 4};
  const bf::Mapping<float> mapped = bf::map_overwrite(queue, other);
  bf::inclusive_scan(queue, x, x);
  const bf::Event event = queue.record();

  if (const pid_t child = fork(); child != 0) {
    int status = 0;
    waitpid(child, &status, 0);
    std::cout << "child: " << status << ", parent: " << bf::reduce(queue, x) << '\n';
    return;
  }
  alarm(60);
  for (const std::function<void()>& call : std::vector<std::function<void()>>{
           [&] { static_cast<void>(bf::reduce(queue, x)); }, [&] { event.wait(); },
           [] { const bf::Queue own{bf::default_device()}; },
           [] { const bf::Program program{bf::default_device(), "KERNEL void k() {}"}; }}) {
    print_error_of<bf::DeviceError>(call);
  }
  std::cout << "device: " << bf::available_device().has_value()
            << ", host: " << bf::host::reduce(std::vector{1, 2}) << '\n';
}

// Under a driver that fails each launch of `doomed`.
void launch_and_fail(bool waits) {
  bf::Queue queue{bf::default_device()};
  bf::Queue other{queue.device()};
  bf::Buffer<int> x = bf::to_device(queue, std::vector{1});
  const bf::Program program{queue.device(), "KERNEL void doomed(GLOBAL int* x) { *x = 2; }"};
  if (!waits) {
    gather_out_of_range(queue);
    print_error_of<bf::KernelFault>([&] { queue.finish(); });
  }
  program.kernel<bf::Span<int>>("doomed")(queue, 1, x);
  if (!waits) return;
  const bf::Event event = queue.record();
  other.wait_for(event);
  print_error_of<bf::DeviceError>([&] { event.wait(); });
  print_error_of<bf::DeviceError>([&] { static_cast<void>(bf::to_host(other, x)); });
  print_error_of<bf::DeviceError>([&] { static_cast<void>(bf::to_host(queue, x)); });
  std::cout << "afterwards: " << bf::reduce(queue, x) << '\n';
}

}  // namespace

int main(int count, char** arguments) try {
  const std::map<std::string_view, void (*)()> cases{
      {"dropped_fault", drop_a_fault},
      {"caught_fault", catch_a_fault_at_an_event},
      {"warning", build_with_a_warning},
      {"fork", use_after_fork},
      {"failed_launch", [] { launch_and_fail(true); }},
      {"unwaited_launch", [] { launch_and_fail(false); }}};
  cases.at(count == 2 ? arguments[1] : "")();
} catch (const bf::NoDevice& error) {
  std::cout << error.what() << '\n';
  return 77;
}
