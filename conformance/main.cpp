#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <charconv>
#include <cstdlib>
#include <exception>
#include <fstream>
#include <iostream>
#include <optional>
#include <stdexcept>

#include "harness.hpp"

namespace {

namespace bf = bifold;

constexpr int misused = 2;
constexpr int skipped = 77;

constexpr std::string_view usage = R"(Checks Bifold on the device that BIFOLD_DEVICE chooses.

  bifold-conformance [--digest FILE] [--max-size N] [doctest's options]

  --digest FILE   Write a hash of each case's results. Devices agree if their files do.
  --max-size N    Use at most N elements and skip the large cases, for slow tools.

The exit status is 0 if all cases that ran passed, and 77 if there is no device.

)";

struct Options {
  std::optional<std::string> digest;
  std::vector<const char*> for_doctest;
  bool help = false;
};

std::size_t parse_size(std::string_view text) {
  std::size_t size = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), size);
  if (error != std::errc{} || end != text.end() || size == 0) {
    throw std::invalid_argument{"--max-size takes a positive number, not " + std::string{text}};
  }
  return size;
}

Options parse(std::span<char*> arguments) {
  Options options;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const std::string argument = arguments[at];
    const auto value_of = [&](const std::string& name) -> std::optional<std::string> {
      if (argument.starts_with(name + "=")) return argument.substr(name.size() + 1);
      if (argument != name) return std::nullopt;
      if (++at == arguments.size()) throw std::invalid_argument{name + " needs a value"};
      return arguments[at];
    };
    if (const auto file = value_of("--digest")) {
      options.digest = file;
    } else if (const auto size = value_of("--max-size")) {
      conformance::max_size() = parse_size(*size);
    } else {
      options.help = options.help || argument == "--help" || argument == "-h";
      options.for_doctest.push_back(arguments[at]);
    }
  }
  return options;
}

void skip_what_cannot_run(doctest::Context& context, const bf::DeviceInfo& device) {
  const auto need = [&](bool met, const std::string& tag, std::string_view why) {
    if (met) return;
    context.addFilter("test-case-exclude", ("*" + tag + "*").c_str());
    std::cout << "skipping " << tag << ": " << why << '\n';
  };
  constexpr std::size_t huge_bytes = std::size_t{17} << 30U;
  const bool any_size = conformance::max_size() == std::numeric_limits<std::size_t>::max();
  const char* primitives = std::getenv("BIFOLD_PRIMITIVES");  // NOLINT(concurrency-mt-unsafe)
  need(any_size, "[large]", "--max-size is set");
  need(any_size && device.kind == bf::DeviceKind::gpu &&
           device.max_allocation_bytes >= huge_bytes && device.memory_bytes >= 3 * huge_bytes,
       "[huge]", "they need a GPU with 51 GiB, allocations of 17 GiB, and no --max-size");
  need(device.fp64, "f64", "the device has no doubles");
  need(device.subgroup_size != 0, "[subgroups]", "the device has none");
  need(device.atomics64, "[atomics64]", "the device has none");
  need(device.strict_arithmetic, "[strict]", "the device lacks strict arithmetic");
  need(bf::devices().size() > 1, "[two devices]", "there is only one");
  need(primitives == nullptr || std::string_view{primitives} != "vendor", "[own scratch]",
       "the vendor's library manages its own");
}

int run(const Options& options) {
  doctest::Context context{static_cast<int>(options.for_doctest.size()),
                           options.for_doctest.data()};
  if (options.help) {
    std::cout << usage;
    return context.run();
  }
  if (bf::devices().empty()) {
    try {
      static_cast<void>(bf::default_device());
    } catch (const bf::NoDevice& error) {
      std::cout << "skipped: " << error.what() << '\n';
    }
    return skipped;
  }

  const bf::DeviceInfo& device = conformance::device().info();
  std::ofstream digest;
  if (options.digest) {
    digest.open(*options.digest);
    if (!digest) throw std::runtime_error{"cannot write the digest to " + *options.digest};
  }
  std::cout << bf::backend_name() << " on " << device.name << " (" << device.platform
            << "), groups of up to " << device.max_group_size << '\n';
  skip_what_cannot_run(context, device);
  const int status = context.run();
  if (options.digest) {
    conformance::write_digest(digest);
    if (!digest.flush()) throw std::runtime_error{"cannot write the digest to " + *options.digest};
  }
  return status;
}

}  // namespace

int main(int count, char** arguments) try {
  return run(parse({arguments, static_cast<std::size_t>(count)}));
} catch (const std::exception& error) {
  std::cerr << "bifold-conformance: " << error.what() << '\n';
  return misused;
}
