#include "binary_number.hpp"
#include "lines.hpp"
#include "mesh_readers.hpp"

namespace formats {
namespace {

constexpr std::size_t header_bytes = 84;
constexpr std::size_t facet_bytes = 50;

void add_corner(Polygons& file, const Point3d& point, std::size_t line) {
  file.corners.push_back(std::ssize(file.vertices));
  file.vertices.push_back(point);
  if (file.corners.size() % 3 == 0) file.end_face(line);
}

Polygons read_binary(std::string_view facets) {
  Polygons file;
  for (; facets.size() >= facet_bytes; facets.remove_prefix(facet_bytes)) {
    const auto at = [&](std::size_t i) { return load_number<float>(&facets[4 * i]); };
    // The normal comes first.
    for (std::size_t i = 3; i < 12; i += 3) add_corner(file, {at(i), at(i + 1), at(i + 2)}, 0);
  }
  return file;
}

/// Some exporters write "end loop" for "endloop", and "outerloop" for "outer loop".
std::string next_keyword(Lines& lines) {
  const std::string keyword = lines.next_keyword("endsolid");
  if (keyword == "end") return keyword + lines.keyword();
  return keyword == "outerloop" ? "outer" : keyword;
}

void expect(const Lines& lines, std::string_view found, std::string_view wanted) {
  if (found != wanted) lines.fail("expected ", excerpt(wanted), ", but found ", excerpt(found));
}

Polygons read_text(Lines lines) {
  Polygons file;
  while (lines.next()) {
    expect(lines, lines.keyword(), "solid");
    for (std::string keyword; (keyword = next_keyword(lines)) != "endsolid";) {
      expect(lines, keyword, "facet");
      for (const std::string_view wanted :
           {"outer", "vertex", "vertex", "vertex", "endloop", "endfacet"}) {
        expect(lines, next_keyword(lines), wanted);
        if (wanted == "vertex") add_corner(file, lines.point(), lines.number());
        if (wanted != "outer") lines.expect_end();
      }
    }
  }
  return file;
}

}  // namespace

Polygons read_stl(std::string bytes) {
  if (bytes.size() < header_bytes) refuse("the file is too short to have a facet");
  // A binary file may start with "solid" too, so it is known by its size, or by a zero byte.
  const std::size_t claimed = load_number<std::uint32_t>(&bytes[header_bytes - 4]);
  const std::size_t held = (bytes.size() - header_bytes) / facet_bytes;
  if (claimed == held) return read_binary(std::string_view{bytes}.substr(header_bytes));
  const std::string text = decode_text(std::move(bytes));
  if (text.find('\0') == std::string::npos) return read_text(Lines{text});
  refuse("the header claims ", claimed, " triangles, but the file holds ", held);
}

}  // namespace formats
