#pragma once

#include <string>

#include "command.hpp"

namespace cli {

struct ImagePaths {
  std::string in;
  std::string out;
};

/// Adds the arguments IN and OUT.
void add_image_paths(Command command, ImagePaths& paths, const std::string& out_help);

/// Throws UsageError if OUT is IN, and formats::FileError if it cannot be written.
void check_output(const ImagePaths& paths);

}  // namespace cli
