#pragma once

// What `Program::binary` gives. It holds the text beside the image, so that any later release, with
// any driver, can still build the program.

#include <bifold/program.hpp>

#include <string>
#include <string_view>

#include "hal/compiler/compiled_program.hpp"

namespace bifold::detail {

/// All that a program is built from. The two names refer to the bytes that it was decoded from.
struct ProgramOrigin {
  std::string_view backend;
  std::string_view device;
  Source source;
  ProgramOptions options;
  Prebuilt prebuilt;
};

std::string encode_program(const ProgramOrigin& origin);

/// Throws InvalidArgument, naming the cause.
ProgramOrigin decode_program(std::string_view bytes);

}  // namespace bifold::detail
