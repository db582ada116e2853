#include <bifold/half.hpp>

#include <regex>

#include "binary_number.hpp"
#include "feature_readers.hpp"
#include "file_bytes.hpp"
#include "lines.hpp"

namespace formats {
namespace {

struct Header {
  std::string type;  ///< Such as "<f4".
  bool fortran_order;
  std::size_t height, width;
};

/// Leaves the body in `bytes`, and gives the header's Python dictionary without its blanks.
std::string take_dictionary(std::string_view& bytes) {
  if (!bytes.starts_with(npy_magic)) refuse("it does not start as a .npy file does");
  const int version = take_bytes(bytes, npy_magic.size() + 2)[npy_magic.size()];
  if (version < 1 || version > 3) refuse("it is of version ", version, ", not 1, 2 or 3");
  const char* const size = take_bytes(bytes, version == 1 ? 2 : 4).data();
  std::string text{take_bytes(
      bytes, version == 1 ? load_number<std::uint16_t>(size) : load_number<std::uint32_t>(size))};
  std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
  std::ranges::replace(text, '"', '\'');
  return text;
}

Header take_header(std::string_view& bytes) {
  const std::string text = take_dictionary(bytes);
  if (text.find("'descr':[") != text.npos) refuse("the array holds records, not plain numbers");
  // std::regex recurses on each character.
  if (text.size() > 1000) refuse("the header is damaged: it is too long for a plain array");
  const auto value_of = [&](const std::string& key, const std::string& pattern) {
    std::smatch found;
    if (!std::regex_search(text, found, std::regex{"[{,]'" + key + "':" + pattern + "[,}]"}))
      refuse("the header lacks a valid ", excerpt(key));
    return found;
  };
  const std::string lengths = value_of("shape", R"(\(([0-9L,]*?),?\))").str(1);
  if (const auto commas = std::ranges::count(lengths, ','); commas != 1)
    refuse("the array is ", lengths.empty() ? 0 : commas + 1, "-D; reshape it to (rows, columns)");
  // Python 2 wrote the L.
  const std::smatch shape = value_of("shape", R"(\((\d{1,19})L?,(\d{1,19})L?,?\))");
  return {value_of("descr", "'([^']*)'").str(1),
          value_of("fortran_order", "(True|False)").str(1) == "True", std::stoull(shape.str(1)),
          std::stoull(shape.str(2))};
}

enum class Flag : std::uint8_t { no };

float number_of(bifold::Half half) { return bifold::to_float(half); }
float number_of(Flag flag) { return flag == Flag::no ? 0 : 1; }
auto number_of(auto plain) { return plain; }

template <class T>
DenseFeatures convert(const Header& header, std::string_view body) {
  const auto& [type, fortran_order, height, width] = header;
  if (width == 0) refuse("the array has no columns");
  const std::string claim = message("the header claims ", height, " rows of ", width, ", but ");
  // By division, for the product of a damaged shape may overflow.
  if (const std::size_t held = body.size() / sizeof(T); held / width < height)
    refuse(claim, "the file holds ", held, " values");
  if (body.size() != height * width * sizeof(T)) refuse(claim, "the file holds more");
  if (!std::in_range<std::uint32_t>(width)) refuse(claim, "a row must have under 2^32 values");

  const std::endian order = type.starts_with('<')   ? std::endian::little
                            : type.starts_with('>') ? std::endian::big
                                                    : std::endian::native;
  DenseFeatures rows{std::vector<float>(height * width), width};
  for (std::size_t row = 0; row < height; ++row) {
    for (std::size_t column = 0; column < width; ++column) {
      const std::size_t at = fortran_order ? (column * height) + row : (row * width) + column;
      rows.values[(row * width) + column] =
          cell_value(row, column, number_of(load_number<T>(&body[at * sizeof(T)], order)));
    }
  }
  return rows;
}

}  // namespace

DenseFeatures read_npy(std::string_view bytes) {
  const Header header = take_header(bytes);
  const std::string type = header.type.substr(header.type.find_first_of("<>|=") == 0 ? 1 : 0);
  if (type == "b1") return convert<Flag>(header, bytes);
  if (type == "f2") return convert<bifold::Half>(header, bytes);
  if (type == "f4") return convert<float>(header, bytes);
  if (type == "f8") return convert<double>(header, bytes);
  if (type == "i1") return convert<std::int8_t>(header, bytes);
  if (type == "i2") return convert<std::int16_t>(header, bytes);
  if (type == "i4") return convert<std::int32_t>(header, bytes);
  if (type == "i8") return convert<std::int64_t>(header, bytes);
  if (type == "u1") return convert<std::uint8_t>(header, bytes);
  if (type == "u2") return convert<std::uint16_t>(header, bytes);
  if (type == "u4") return convert<std::uint32_t>(header, bytes);
  if (type == "u8") return convert<std::uint64_t>(header, bytes);
  refuse("the array's type is ", excerpt(header.type),
         "; save it as floats or integers of up to 64 bits, or as bool");
}

void write_npy(const std::filesystem::path& path, std::span<const std::uint32_t> values,
               std::size_t width) {
  if (width == 0 || values.size() % width != 0)
    throw FileError{path, "the values do not make whole rows"};
  // A multiple of 64, as the format asks, with room for any shape.
  constexpr std::size_t header_size = 128;
  constexpr char dictionary_size = header_size - npy_magic.size() - 4;

  std::string bytes = message(npy_magic, '\1', '\0', dictionary_size, '\0');
  bytes += std::endian::native == std::endian::little ? "{'descr': '<u4'" : "{'descr': '>u4'";
  bytes +=
      message(", 'fortran_order': False, 'shape': (", values.size() / width, ", ", width, ")}");
  bytes.resize(header_size - 1, ' ');
  bytes += '\n';
  bytes.append(std::bit_cast<const char*>(values.data()), values.size_bytes());
  write_file(path, std::as_bytes(std::span{bytes}));
}

}  // namespace formats
