// plugin-tests FIRST SECOND: two plug-ins that link Bifold work beside the program's own use of the
// vendor's library, and leave nothing behind.
#include <dlfcn.h>

#include <bit>
#include <chrono>
#include <iostream>
#include <stdexcept>
#include <string>
#include <thread>

#include "program.hpp"

namespace {

constexpr std::ptrdiff_t pooled_bytes = std::ptrdiff_t{256} << 20U;
constexpr int right_answer = 10;

void require(bool fact, const std::string& what) {
  if (!fact) throw std::runtime_error{"FAILED: " + what};
}

class Plugin {
 public:
  explicit Plugin(const char* path) : path_{path}, handle_{dlopen(path, RTLD_NOW | RTLD_LOCAL)} {
    require(handle_ != nullptr, path_ + " loads");
  }

  [[nodiscard]] int work() const {
    return std::bit_cast<int (*)(std::size_t)>(dlsym(handle_, "plugin_work"))(pooled_bytes);
  }

  void close() const { dlclose(handle_); }
  [[nodiscard]] bool is_gone() const {
    return dlopen(path_.c_str(), RTLD_NOW | RTLD_NOLOAD) == nullptr;
  }

 private:
  std::string path_;
  void* handle_;
};

// False without a device.
bool load_and_unload(const char* first_path, const char* second_path) {
  const Plugin first{first_path};
  const Plugin second{second_path};
  const int answer = second.work();
  if (answer == -1) return false;
  require(answer == right_answer && first.work() == right_answer, "both plug-ins work");
  require(own_work_is_right(), "the program's own work is right beside them");
  first.close();
  require(second.work() == right_answer, "one plug-in works after the other is closed");
  second.close();
  require(first.is_gone() && second.is_gone(), "both are unloaded");
  require(own_work_is_right(), "the program's own work is right after them");
  return true;
}

// A driver's own thread may hold a buffer for a moment after the last command on it has ended.
bool use_falls_below(std::ptrdiff_t bytes) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{10};
  while (device_bytes_in_use() >= bytes) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
  }
  return true;
}

}  // namespace

int main(int count, char** arguments) try {
  require(count == 3, "two plug-ins are named");
  if (!load_and_unload(arguments[1], arguments[2])) {
    std::cout << "skipped: there is no device\n";
    return 77;
  }
  const std::ptrdiff_t before = device_bytes_in_use();
  load_and_unload(arguments[2], arguments[1]);
  require(use_falls_below(before + (pooled_bytes / 2)), "their pools are freed");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
