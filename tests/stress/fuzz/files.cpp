// What the tools and the solver parse.

#include "examples/cg/matrix_market.hpp"
#include "features.hpp"
#include "file_bytes.hpp"
#include "file_error.hpp"
#include "image.hpp"
#include "mesh.hpp"
#include "parser.hpp"
#include "rows.hpp"
#include "tools/formats/image/image_codecs.hpp"

namespace fuzz {
namespace {

using namespace std::string_literals;

template <class Read, class... Texts>
Parser reading(const std::string& extension, Read read, const Texts&... seeds) {
  return {extension, refusing_with<formats::FileError>([=](std::string_view bytes) {
            return read(file_with("input." + extension, bytes));
          }),
          seeds_of(seeds...)};
}

formats::Image small_image() { return {3, 2, std::vector(6, bifold::u8x4{1, 2, 3, 255})}; }

/// One block of four components, all of whose coefficients are zero.
std::string cmyk_jpeg(const std::string& segments) {
  const auto one_code = [](char table) {
    return "\xff\xc4\0\x14"s + table + '\1' + std::string(16, '\0');
  };
  return "\xff\xd8" + segments + "\xff\xdb\0\x43\0"s + std::string(64, '\1') +
         "\xff\xc0\0\x14\x08\0\2\0\3\4\1\x11\0\2\x11\0\3\x11\0\4\x11\0"s + one_code('\0') +
         one_code('\x10') + "\xff\xda\0\x0e\4\1\0\2\0\3\0\4\0\0\x3f\0\0\xff\xd9"s;
}

/// One pixel of halves, not compressed. The channels are in alphabetical order.
std::string exr_with(const std::vector<std::string>& channels) {
  const auto word = [](std::size_t number) {
    return std::string{static_cast<char>(number), static_cast<char>(number >> 8U), '\0', '\0'};
  };
  const auto attribute = [&](const std::string& name_and_type, const std::string& value) {
    return name_and_type + '\0' + word(value.size()) + value;
  };
  std::string list;
  for (const std::string& name : channels)
    list += name + '\0' + word(1) + word(0) + word(1) + word(1);
  const std::string header = "v/1\1"s + word(2) + attribute("channels\0chlist"s, list + '\0') +
                             attribute("compression\0compression"s, "\0"s) +
                             attribute("dataWindow\0box2i"s, std::string(16, '\0')) +
                             attribute("displayWindow\0box2i"s, std::string(16, '\0')) + '\0';
  const std::string pixel(2 * channels.size(), '\x38');
  return header + word(header.size() + 8) + word(0) + word(0) + word(pixel.size()) + pixel;
}

void read_matrix(std::string_view bytes) {
  static bifold::Queue queue{bifold::default_device()};
  read_matrix_market(queue, file_with("input.mtx", bytes));
}

formats::Mesh read_face(const std::filesystem::path& path) {
  // Each pair of bytes is a corner on a coarse grid, so that most faces touch themselves.
  const std::string bytes = formats::read_file(path);
  std::string text;
  std::string face = "f";
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    text += formats::message("v ", bytes[i] & 15, ' ', bytes[i + 1] & 15, " 0\n");
    face += formats::message(' ', (i / 2) + 1);
  }
  return formats::read_mesh(file_with("face.obj", text + face));
}

auto rows_of(std::size_t columns) {
  return [columns](const std::filesystem::path& path) { return formats::read_rows(path, columns); };
}

}  // namespace

std::vector<Parser> file_parsers() {
  const std::string ply =
      " 1.0\nelement vertex 3\nproperty uchar x\nproperty uchar y\nproperty uchar z\n"
      "element face 1\nproperty list uchar uchar vertex_indices\nend_header\n";
  const std::string strips = std::string{ply}.replace(ply.find("face"), 4, "tristrips");
  const std::string array = "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 1), }\n";
  return {
      reading(
          "obj", formats::read_mesh,
          "v 0 0 0\nv 1 0 0 1\nv 1 1d0 0\nv .5 2 \\\n0\nv 0 1 0 # c\nf 1/1 2//1 -3 4 5\nf 1 2 3\n"),
      reading("ply", formats::read_mesh,
              "ply\nformat ascii" + ply + "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n",
              "ply\nformat ascii" + strips + "0 0 0\n1 0 0\n0 1 0\n7 0 1 2 -1 2 1 0\n",
              "ply\nformat binary_big_endian" + ply + "\0\0\0\1\0\0\0\1\0\3\0\1\2"s),
      reading("stl", formats::read_mesh,
              "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n"
              "endloop\nendfacet\nendsolid\n",
              std::string(80, ' ') + "\1\0\0\0"s + std::string(50, '\1')),
      reading("svm", formats::read_features, "+1 qid:3 1:0.5 7:1e-2 # c\r\n1,2 3:1 2:-4\n0\n",
              "1 9 2\n1 3: .5\n"),
      reading("fvecs", formats::read_features, "\1\0\0\0\0\0\x80\x3f\1\0\0\0\0\0\0\0"s),
      reading("npy", formats::read_features,
              "\x93NUMPY\1\0"s + static_cast<char>(array.size()) + '\0' + array + "abcdefgh"),
      reading("txt", rows_of(3), "\xef\xbb\xbfx,y,z\n1, 2;3\n# c\nnan\t-inf 1D3",
              "Title\n;;\n;z (m);\"y\n\";x;note\nm;m\n0;1,5;2;3;\"a;\"\"\"\n;;;\n",
              "\xff\xfe#\0x\0 \0z\0 \0y\0\n\0001\0 \0002\0 \0003\0"s),
      reading("rays", rows_of(6), "id,dx,dy,dz,pos_x,pos_y,pos_z\nA,1,2,3,4,5,6\n",
              "\"u\" v w x y z\n\"1\" 1 2 3 4 5 6\n"),
      reading("face", read_face, "0020211112020"s),
      reading("bmp", formats::read_image, formats::encode_bmp(small_image())),
      reading("exr", formats::read_image, formats::encode_exr(small_image()),
              exr_with({"A.Combined.G", "A.Combined.R", "A.Depth.Z", "A.Normal.X", "A.Normal.Y"}),
              exr_with({"left.A", "left.Y"})),
      reading("jpg", formats::read_image, formats::encode_jpeg(small_image()), cmyk_jpeg(""),
              cmyk_jpeg("\xff\xee\0\016Adobe\0\x64\0\0\0\0\2"s)),
      reading("png", formats::read_image, formats::encode_png(small_image())),
      {"mtx", refusing_with<std::runtime_error>(read_matrix),
       seeds_of("%%MatrixMarket matrix coordinate real symmetric\n% c\n2 2 3\n1 1 4\n2 1 -1d0\n2 2 "
                "4\n",
                "%MatrixMarket matrix array double hermitian\n2 2\n4\n-1\n3\n")}};
}

}  // namespace fuzz
