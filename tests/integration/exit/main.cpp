// Ends the process with objects alive and work pending, in the way that the argument names.
#include <bifold/bifold.hpp>

#include <cstdlib>
#include <iostream>
#include <optional>
#include <string_view>

namespace {

namespace bf = bifold;

// Made before the library's and the driver's own statics, and so destroyed after them.
std::optional<bf::Queue> early_queue;
bf::Buffer<int> early_buffer;

struct AsksLate {
  bool wanted = false;
  ~AsksLate() {
    if (!wanted) return;
    try {
      static_cast<void>(bf::default_device());
    } catch (const bf::NoDevice& error) {
      if (std::string_view{error.what()}.starts_with("devices cannot be looked up")) return;
    }
    std::_Exit(1);
  }
} early_asker;

void start_work(bf::Queue& queue, bf::Buffer<int>& keys) {
  keys = bf::Buffer<int>{queue, 100'000};
  bf::fill(queue, keys, 0x01020304);
  bf::inclusive_scan(queue, keys, keys);
  bf::sort(queue, keys);
}

}  // namespace

int main(int count, char** arguments) try {
  const std::string_view way = count == 2 ? arguments[1] : "";
  if (way == "static_buffer") {
    bf::Queue queue{bf::default_device()};
    start_work(queue, early_buffer);
  } else if (way == "global_queue") {
    start_work(early_queue.emplace(bf::default_device()), early_buffer);
  } else if (way == "static_queue") {
    static bf::Queue queue{bf::default_device()};
    static bf::Buffer<int> keys;
    start_work(queue, keys);
  } else if (way == "late_lookup") {
    static_cast<void>(bf::default_device());
    early_asker.wanted = true;
  } else if (way == "live_queue") {
    bf::Queue queue{bf::default_device()};
    bf::Buffer<int> keys;
    start_work(queue, keys);
    std::exit(0);  // NOLINT(concurrency-mt-unsafe): that is the case
  } else {
    std::cerr << "no such way to exit\n";
    return 2;
  }
} catch (const bf::NoDevice& error) {
  std::cout << "skipped: " << error.what() << '\n';
  return 77;
}
