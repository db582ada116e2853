#include "vtk_file.hpp"

#include <algorithm>
#include <vector>

#include "lines.hpp"

namespace formats {
namespace {

void put_text(const TakeBytes& out, std::string_view text) { out(std::as_bytes(std::span{text})); }

std::string base64_of(std::span<const std::byte> bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  for (std::size_t i = 0; i < bytes.size(); i += 3) {
    const std::size_t count = std::min<std::size_t>(bytes.size() - i, 3);
    std::uint32_t group = 0;
    for (std::size_t k = 0; k < count; ++k)
      group |= std::to_integer<std::uint32_t>(bytes[i + k]) << (16 - (8 * k));
    for (std::size_t k = 0; k <= count; ++k)
      text[(i / 3 * 4) + k] = digits[(group >> (18 - (6 * k))) % 64];
  }
  return text;
}

void put_array(const TakeBytes& out, const VtkArray& array, std::size_t count) {
  struct Layout {
    const char* type;
    std::size_t size;
  };
  constexpr std::array<Layout, 4> layouts{
      {{"UInt32", 4}, {"UInt64", 8}, {"Float32", 4}, {R"(Float32" NumberOfComponents="3)", 12}}};
  const auto& [type, size] = layouts.at(static_cast<std::size_t>(array.type));
  put_text(out,
           message("<DataArray Name=\"", array.name, "\" type=\"", type, R"(" format="binary">)"));

  // The length and the values are encoded as one, so what is left of a piece waits for the next.
  const auto length = std::bit_cast<std::array<std::byte, 8>>(std::uint64_t{count * size});
  std::vector waiting(length.begin(), length.end());
  const TakeBytes encode = [&](std::span<const std::byte> piece) {
    waiting.insert(waiting.end(), piece.begin(), piece.end());
    const auto whole = std::span{waiting}.first(waiting.size() / 3 * 3);
    put_text(out, base64_of(whole));
    waiting.erase(waiting.begin(), waiting.begin() + std::ssize(whole));
  };
  array.give(encode);
  put_text(out, base64_of(waiting) + "</DataArray>\n");
}

std::string vtk_opening(const std::string& type) {
  return "<?xml version=\"1.0\"?>\n<VTKFile type=\"" + type +
         R"(" version="1.0" byte_order="LittleEndian" header_type="UInt64">)" + "\n<" + type +
         ">\n";
}

struct Cells {
  std::string_view kind;  ///< VTK's name for them.
  std::size_t count;
  std::uint64_t corners;
  GiveBytes indices;
};

void write_poly_data(const std::filesystem::path& path, std::size_t points,
                     std::span<const VtkArray> arrays, const Cells& cells) {
  write_file_in_pieces(path, [&](const TakeBytes& out) {
    put_text(out, message(vtk_opening("PolyData"), "<Piece NumberOfPoints=\"", points,
                          "\" NumberOf", cells.kind, "=\"", cells.count, "\">\n<PointData>\n"));
    for (const VtkArray& array : arrays.first(arrays.size() - 1)) put_array(out, array, points);
    put_text(out, "</PointData>\n<Points>\n");
    put_array(out, arrays.back(), points);
    put_text(out, message("</Points>\n<", cells.kind, ">\n"));
    put_array(out, {"connectivity", VtkType::u32, cells.indices}, cells.count * cells.corners);
    put_array(out, {"offsets", VtkType::u64, counting(cells.count, cells.corners, cells.corners)},
              cells.count);
    put_text(out, message("</", cells.kind, ">\n</Piece>\n</PolyData>\n</VTKFile>\n"));
  });
}

}  // namespace

void write_vtk_points(const std::filesystem::path& path, std::size_t count,
                      std::span<const VtkArray> arrays) {
  // ParaView draws cells, not points.
  write_poly_data(path, count, arrays, {"Verts", count, 1, counting(count, 0U, 1U)});
}

void write_vtk_triangles(const std::filesystem::path& path,
                         std::span<const bifold::Point3f> vertices,
                         std::span<const std::array<std::uint32_t, 3>> triangles) {
  const auto all_of = [](auto values) {
    return [values](const TakeBytes& take) { take(std::as_bytes(values)); };
  };
  const VtkArray positions{"position", VtkType::f32x3, all_of(vertices)};
  write_poly_data(path, vertices.size(), {&positions, 1},
                  {"Polys", triangles.size(), 3, all_of(triangles)});
}

void write_vtk_series(const std::filesystem::path& path, std::span<const TimedFile> files) {
  std::string text = vtk_opening("Collection");
  for (const auto& [time, name] : files)
    text += "<DataSet timestep=\"" + number_text(time, 12) + "\" file=\"" + name + "\"/>\n";
  text += "</Collection>\n</VTKFile>\n";
  write_file(path, std::as_bytes(std::span{text}));
}

}  // namespace formats
