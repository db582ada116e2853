#include <bit>
#include <cstdint>
#include <vector>

#include "files.hpp"
#include "mesh.hpp"

namespace {

using formats::Point3d;
using Corners = std::vector<Point3d>;

formats::Mesh mesh_in(const std::string& extension, std::string_view bytes) {
  return formats::read_mesh(file_with("m." + extension, bytes));
}

/// Three for each triangle, in the file's coordinates.
Corners corners_in(const std::string& extension, std::string_view bytes) {
  const formats::Mesh mesh = mesh_in(extension, bytes);
  Corners corners;
  for (const formats::Triangle& triangle : mesh.triangles) {
    for (const std::uint32_t index : triangle) {
      const auto [x, y, z] = mesh.vertices.at(index);
      corners.push_back({mesh.origin[0] + x, mesh.origin[1] + y, mesh.origin[2] + z});
    }
  }
  return corners;
}

Corners square() { return {{0, 0, 7}, {4, 0, 7}, {4, 5, 7}, {0, 0, 7}, {4, 5, 7}, {0, 5, 7}}; }

std::string obj_with(const std::string& faces) {
  return "v 0 0 7\nv 4 0 7\nv 4 5 7\nv 0 5 7\n" + faces;
}

std::string ply_with(const std::string& declaration, const std::string& faces) {
  return "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
         "property float z\n" +
         declaration + " vertex_indices\nend_header\n0 0 7\n4 0 7\n4 5 7\n0 5 7\n" + faces;
}

std::string stl_with(const std::string& gap) {
  const auto facet = [&](const std::string& second, const std::string& third) {
    return "facet normal 0 0 1\nouter" + gap + "loop\nvertex 0 0 7\nvertex " + second +
           "\nvertex " + third + "\nend" + gap + "loop\nend" + gap + "facet\n";
  };
  return "solid a\n" + facet("4 0 7", "4 5 7") + facet("4 5 7", "0 5 7") + "end" + gap +
         "solid a\n";
}

template <class T>
std::string binary_of(std::initializer_list<T> values) {
  return {std::bit_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

TEST_CASE("each text format may be in UTF-16") {
  const std::string ply = ply_with("element face 1\nproperty list uchar int", "4 0 1 2 3\n");
  for (const bool is_big_endian : {false, true}) {
    CHECK(corners_in("obj", in_utf16(obj_with("f 1 2 3 4\r\n"), is_big_endian)) == square());
    CHECK(corners_in("ply", in_utf16(ply, is_big_endian)) == square());
    CHECK(corners_in("stl", in_utf16(stl_with(" "), is_big_endian)) == square());
  }
}

TEST_CASE("STL's keywords may be one word or two") {
  for (const char* const gap : {"", " ", " \t"})
    CHECK(corners_in("stl", stl_with(gap)) == square());
}

TEST_CASE("a binary STL's title may start like a byte-order mark") {
  const std::string facet = binary_of<float>({0, 0, 1, 0, 0, 7, 4, 0, 7, 4, 5, 7}) + "..";
  const std::string bytes = "\xFF\xFE" + std::string(78, ' ') + binary_of({1U}) + facet;
  CHECK(corners_in("stl", bytes) == Corners{{0, 0, 7}, {4, 0, 7}, {4, 5, 7}});
}

TEST_CASE("a PLY header may have free text and 64-bit integers") {
  const std::string header = "Created by a scanner\nelement face 1\nproperty list uint64 int64";
  CHECK(corners_in("ply", ply_with(header, "4 0 1 2 3\n")) == square());

  std::string binary = ply_with(header, "");
  binary.replace(binary.find("ascii"), 5, "binary_little_endian").erase(binary.find("0 0 7"));
  binary += binary_of<float>({0, 0, 7, 4, 0, 7, 4, 5, 7, 0, 5, 7});
  CHECK(corners_in("ply", binary + binary_of<std::int64_t>({4, 0, 1, 2, 3})) == square());
  check_refused(
      [&] { return mesh_in("ply", binary + binary_of<std::int64_t>({3, 0, 1, 1LL << 32})); },
      "m.ply: face 0: there is no vertex 4294967296");
}

TEST_CASE("the triangles of PLY's strips all face one way") {
  const std::string ply =
      ply_with("element tristrips 1\nproperty list int int", "8 1 2 0 3 -1 3 0 1\n");
  CHECK(corners_in("ply", ply) == Corners{{4, 0, 7},
                                          {4, 5, 7},
                                          {0, 0, 7},
                                          {0, 0, 7},
                                          {4, 5, 7},
                                          {0, 5, 7},
                                          {0, 5, 7},
                                          {0, 0, 7},
                                          {4, 0, 7}});
}

TEST_CASE("faces of under three corners are passed over, with a warning") {
  const Warnings warnings;
  CHECK(corners_in("obj", obj_with("f 1 2\nf 1 2 3 4\nf 3\n")) == square());
  const std::string ply = ply_with("element face 2\nproperty list uchar int", "4 0 1 2 3\n2 0 1\n");
  CHECK(corners_in("ply", ply) == square());
  CHECK_EQ(warnings.text(),
           "bifold: warning: m.obj:5: faces of under 3 corners are passed over: 2\n"
           "bifold: warning: m.ply:15: faces of under 3 corners are passed over: 1\n");
}

TEST_CASE("a backslash joins OBJ's lines, but never hides a face") {
  for (const char* const faces : {"f 1 2\\\n3 \\\n\\\n 4\n", "f \\\r\n1 2 3 4\n",
                                  "vn 0 \\\n0 \\\n1\nf 1 2 3 4\n", "mtllib C:\\art\\\nf 1 2 3 4\n"})
    CHECK(corners_in("obj", obj_with(faces)) == square());
}

TEST_CASE("a mesh far from the origin keeps its detail") {
  const formats::Mesh mesh =
      mesh_in("obj", "v 0.1 5400000.1 -300.001\nv 1 5400000.3 -300\nv 1 5400000.1 -300\nf 1 2 3\n");
  CHECK(mesh.origin == Point3d{0, 5400000.1, -300});
  CHECK(mesh.high == Point3d{1, 5400000.3, -300});
  CHECK_EQ(mesh.vertices[0].x, 0.1F);
  CHECK_EQ(mesh.vertices[1].y, 0.2F);
  CHECK_EQ(mesh.vertices[0].z, -0.001F);
}

TEST_CASE("a face that crosses itself is refused with its line") {
  check_refused([] { return mesh_in("obj", obj_with("v 5 2 7\nf 1 2 3\nf 1 3 5 2 4\n")); },
                "m.obj:7: the face crosses itself");
}

}  // namespace
