#pragma once

#include <string_view>

namespace bifold {

/// A kernel text, and the file name that errors and `#include` know it by. It only refers to both;
/// a Program copies what it needs. `bifold_embed_kernels` makes these from files.
struct Source {
  std::string_view name;
  std::string_view text;
};

}  // namespace bifold
