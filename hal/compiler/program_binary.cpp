#include "hal/compiler/program_binary.hpp"

#include <bifold/error.hpp>

#include <vector>

#include "hal/support/record.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

// The fields come in threes: a tag and two values.
constexpr std::string_view program_family = "bifold program ";
constexpr std::string_view program_heading = "bifold program 1\n";

[[noreturn]] void refuse_binary(std::string_view cause) {
  throw InvalidArgument{cat("Program::from_binary: ", cause, "; build the program from its text")};
}

}  // namespace

std::string encode_program(const ProgramOrigin& origin) {
  std::vector<std::string_view> fields;
  const auto add = [&](std::string_view tag, std::string_view first, std::string_view second) {
    fields.insert(fields.end(), {tag, first, second});
  };
  const ProgramOptions& options = origin.options;
  add("device", origin.backend, origin.device);
  add("source", origin.source.name, origin.source.text);
  add("options", options.arithmetic == Arithmetic::fast ? "fast" : "strict",
      options.language == Language::native ? "native" : "dialect");
  for (const Define& define : options.defines) add("define", define.name, define.value);
  for (const Source& include : options.includes) add("include", include.name, include.text);
  add("image", origin.prebuilt.stamp, origin.prebuilt.image);
  return seal(program_heading, fields);
}

ProgramOrigin decode_program(std::string_view bytes) {
  if (!bytes.starts_with(program_family)) refuse_binary("these bytes are not from Program::binary");
  if (bytes.size() >= program_heading.size() && !bytes.starts_with(program_heading)) {
    refuse_binary("the binary is from a later release of Bifold, or damaged");
  }
  const auto fields = unseal(program_heading, bytes);
  if (!fields || fields->size() % 3 != 0) refuse_binary("the binary is cut short or damaged");

  ProgramOrigin origin;
  for (auto at = fields->begin(); at != fields->end(); at += 3) {
    const std::string_view first = at[1];
    const std::string_view second = at[2];
    if (*at == "device") {
      origin.backend = first;
      origin.device = second;
    } else if (*at == "source") {
      origin.source = {first, second};
    } else if (*at == "options") {
      origin.options.arithmetic = first == "fast" ? Arithmetic::fast : Arithmetic::strict;
      origin.options.language = second == "native" ? Language::native : Language::dialect;
    } else if (*at == "define") {
      origin.options.defines.push_back({std::string{first}, std::string{second}});
    } else if (*at == "include") {
      origin.options.includes.push_back({first, second});
    } else if (*at == "image") {
      origin.prebuilt = {std::string{first}, std::string{second}};
    } else {
      refuse_binary("the binary has a part that this release does not know");
    }
  }
  return origin;
}

}  // namespace bifold::detail
