#include "lines.hpp"
#include "mesh_readers.hpp"

namespace formats {
namespace {

void read_obj_face(Lines& lines, Polygons& file) {
  const std::int64_t vertices = std::ssize(file.vertices);
  while (!lines.rest().empty()) {
    const std::string_view corner = lines.word("a corner");
    const std::int64_t index = lines.to_integer(corner.substr(0, corner.find('/')));
    file.corners.push_back(index < 0 && index >= -vertices ? vertices + 1 + index : index);
  }
  file.end_face(lines.number());
}

/// Exporters add statements of their own, but a damaged vertex must not pass for one.
bool may_be_keyword(std::string_view word) {
  return word == "curv2" ||
         word.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == std::string_view::npos;
}

}  // namespace

Polygons read_obj(std::string_view text) {
  Polygons file;
  file.first_index = 1;
  // A name or a Windows path may end in a backslash too, so one never hides a vertex or a face.
  bool is_continued = false;
  for (Lines lines{text, Joining::by_backslash}; lines.next();
       is_continued = lines.rest().ends_with('\\')) {
    const std::string keyword = lines.keyword();
    if (keyword == "v") {
      file.vertices.push_back(lines.point());
      while (!lines.rest().empty()) static_cast<void>(lines.to_number(lines.word("a colour")));
    } else if (keyword == "f" || keyword == "fo") {
      read_obj_face(lines, file);
    } else if (keyword == "surf") {
      lines.fail("free-form surfaces are not read; export them as polygons");
    } else if (!is_continued && !may_be_keyword(keyword)) {
      lines.fail(excerpt(keyword), " is no statement of OBJ");
    }
  }
  return file;
}

}  // namespace formats
