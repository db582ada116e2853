#include "options.hpp"

#include <charconv>
#include <cstddef>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <type_traits>

namespace {

template <class T>
T number(const std::string& option, std::string_view text, T low,
         T high = std::numeric_limits<T>::max()) {
  T value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc{} && end == text.end() && value >= low && value <= high) return value;
  std::ostringstream message;
  message << option << " takes " << (std::is_integral_v<T> ? "an integer" : "a number") << " from "
          << low << " to " << high << ", not \"" << text << '"';
  throw std::invalid_argument{message.str()};
}

}  // namespace

Options parse_options(std::span<char* const> arguments) {
  Options options;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string option = arguments[i];
    const auto value = [&] {
      if (++i == arguments.size()) throw std::invalid_argument{option + " needs a value"};
      return arguments[i];
    };
    if (option == "--help" || option == "-h") {
      options.help = true;
    } else if (option == "--cells") {
      options.cells = number<std::uint32_t>(option, value(), 16, 2048);
    } else if (option == "--steps") {
      options.steps = number<std::uint32_t>(option, value(), 0);
    } else if (option == "--speed") {
      options.speed = number<float>(option, value(), 0, 1000);
    } else if (option == "--hardening") {
      options.hardening = number<float>(option, value(), 0, 100);
    } else if (option == "--shuffle") {
      options.shuffle = number<std::uint64_t>(option, value(), 0);
    } else if (option == "--sort") {
      options.sort = number<std::uint32_t>(option, value(), 1);
    } else if (option == "--picture") {
      options.picture = value();
    } else if (option == "--save") {
      options.save = value();
    } else {
      throw std::invalid_argument{"unknown option " + option + ": see mpm --help"};
    }
  }
  return options;
}
