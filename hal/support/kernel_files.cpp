#include "hal/support/kernel_files.hpp"

#include <bifold/error.hpp>

#include <algorithm>

#include "hal/support/text.hpp"

namespace bifold::detail {

const Source& kernel_file(std::string_view path) {
  const auto name_of = [](const Source& file) -> std::string_view { return file.name; };
  const auto found = std::ranges::lower_bound(kernel_files(), path, {}, name_of);
  if (found == kernel_files().end() || found->name != path) {
    throw BuildError{cat("the library has no kernel file ", path)};
  }
  return *found;
}

std::vector<Source> included_by(const Source& file) {
  constexpr std::string_view directive = "#include \"";
  std::vector<Source> reached{file};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const Source including = reached[next];
    for (std::string_view line : lines_of(including.text)) {
      if (!line.starts_with(directive)) continue;
      line.remove_prefix(directive.size());
      const Source& included = kernel_file(line.substr(0, line.find('"')));
      if (std::ranges::count(reached, included.name, &Source::name) == 0)
        reached.push_back(included);
    }
  }
  reached.erase(reached.begin());
  return reached;
}

}  // namespace bifold::detail
