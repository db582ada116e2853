#include <bifold/half.hpp>

#include <cmath>
#include <map>
#include <regex>

#include "binary_number.hpp"
#include "file_bytes.hpp"
#include "libsvm.hpp"
#include "lines.hpp"

namespace formats {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";

/// The nearest float, which must be finite.
float cell_value(std::size_t row, std::size_t column, auto value) {
  const auto nearest = static_cast<float>(value);
  if (!std::isfinite(nearest))
    refuse("the value in row ", row, ", column ", column,
           std::isfinite(value) ? " is too large for a float" : " is not finite");
  return nearest;
}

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

  const std::endian order = type.starts_with('>') ? std::endian::big : std::endian::little;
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

DenseFeatures read_fvecs(std::string_view bytes) {
  constexpr std::size_t word = 4;
  DenseFeatures rows;
  rows.values.reserve(bytes.size() / word);
  for (std::size_t row = 0; !bytes.empty(); ++row, bytes.remove_prefix(word * (1 + rows.width))) {
    if (bytes.size() < word) refuse("the file ends in row ", row);
    const auto claimed = load_number<std::int32_t>(bytes.data());
    if (claimed <= 0) refuse("row ", row, " claims ", claimed, " values");
    if (row == 0) rows.width = static_cast<std::size_t>(claimed);
    if (std::cmp_not_equal(claimed, rows.width))
      refuse("row ", row, " claims ", claimed, " values, but row 0 has ", rows.width);
    if (const std::size_t held = (bytes.size() / word) - 1; held < rows.width)
      refuse("row ", row, " claims ", claimed, " values, but the file ends after ", held);
    for (std::size_t i = 0; i < rows.width; ++i)
      rows.values.push_back(cell_value(row, i, load_number<float>(&bytes[word * (1 + i)])));
  }
  return rows;
}

DenseFeatures read_npy(std::string_view bytes) {
  const Header header = take_header(bytes);
  const std::string type = header.type.substr(header.type.find_first_of("<>|=") == 0 ? 1 : 0);
  const std::map<std::string, decltype(&convert<float>)> converters{
      {"b1", convert<Flag>},          {"f2", convert<bifold::Half>},
      {"f4", convert<float>},         {"f8", convert<double>},
      {"i1", convert<std::int8_t>},   {"i2", convert<std::int16_t>},
      {"i4", convert<std::int32_t>},  {"i8", convert<std::int64_t>},
      {"u1", convert<std::uint8_t>},  {"u2", convert<std::uint16_t>},
      {"u4", convert<std::uint32_t>}, {"u8", convert<std::uint64_t>}};
  if (converters.contains(type)) return converters.at(type)(header, bytes);
  refuse("the array's type is ", excerpt(header.type),
         "; save it as floats or integers of up to 64 bits, or as bool");
}

Features decode_features(std::string bytes, std::string_view extension) {
  if (bytes.empty()) refuse("the file is empty");
  if (bytes.starts_with(npy_magic) || extension == ".npy") return read_npy(bytes);
  if (extension == ".fvecs") return read_fvecs(bytes);
  // Data sets are mostly handed out in one of these.
  for (const char* signature : {"\x1F\x8B", "BZh", "\xFD\x37zXZ", "\x28\xB5\x2F\xFD", "PK\3\4"})
    if (bytes.starts_with(signature)) refuse("this is compressed or an archive; unpack it");
  const std::string text = decode_text(std::move(bytes));
  if (text.find('\0') < 64) refuse("this is not text or .npy; end an fvecs file's name in .fvecs");
  return read_libsvm(text);
}

/// `type` and `shape` are as NumPy spells them.
void write_array(const std::filesystem::path& path, std::span<const std::byte> values,
                 std::string_view type, std::string_view shape) {
  // A multiple of 64, as the format asks, with room for any shape.
  constexpr std::size_t header_size = 128;
  constexpr char dictionary_size = header_size - npy_magic.size() - 4;

  std::string bytes = message(npy_magic, '\1', '\0', dictionary_size, '\0', "{'descr': '", type,
                              "', 'fortran_order': False, 'shape': (", shape, ")}");
  bytes.resize(header_size - 1, ' ');
  bytes += '\n';
  bytes.append(std::bit_cast<const char*>(values.data()), values.size());
  write_file(path, std::as_bytes(std::span{bytes}));
}

}  // namespace

Features read_features(const std::filesystem::path& path) {
  return naming_file(path, [&] {
    Features features = decode_features(read_file(path), lower_case(path.extension().string()));
    if (row_count(features) == 0) refuse("the file has no rows");
    return features;
  });
}

std::size_t row_count(const Features& features) {
  if (const auto* dense = std::get_if<DenseFeatures>(&features))
    return dense->values.size() / dense->width;
  return std::get<SparseFeatures>(features).offsets.size() - 1;
}

void write_npy(const std::filesystem::path& path, std::span<const std::uint32_t> values,
               std::size_t width) {
  if (width == 0 || values.size() % width != 0)
    throw FileError{path, "the values do not make whole rows"};
  write_array(path, std::as_bytes(values), "<u4", message(values.size() / width, ", ", width));
}

void write_npy(const std::filesystem::path& path, std::span<const float> values,
               const std::array<std::size_t, 3>& shape) {
  if (values.size() != shape[0] * shape[1] * shape[2])
    throw FileError{path, "the values do not fill the array"};
  write_array(path, std::as_bytes(values), "<f4",
              message(shape[0], ", ", shape[1], ", ", shape[2]));
}

}  // namespace formats
