#include "ply_header.hpp"

#include <array>

namespace formats::ply {
namespace {

constexpr std::array<Type, 8> types{{{"char", "int8", 1, Kind::signed_integer},
                                     {"uchar", "uint8", 1, Kind::unsigned_integer},
                                     {"short", "int16", 2, Kind::signed_integer},
                                     {"ushort", "uint16", 2, Kind::unsigned_integer},
                                     {"int", "int32", 4, Kind::signed_integer},
                                     {"uint", "uint32", 4, Kind::unsigned_integer},
                                     {"float", "float32", 4, Kind::real},
                                     {"double", "float64", 8, Kind::real}}};

std::string next_keyword(Lines& lines) {
  if (!lines.next()) lines.fail("the file ends before \"end_header\"");
  return lower_case(lines.word("a keyword"));
}

Type type_named(const Lines& lines, std::string_view name) {
  for (const Type& type : types)
    if (name == type.name || name == type.sized_name) return type;
  lines.fail(excerpt(name) + " is no type of PLY");
}

Encoding read_encoding(Lines& lines) {
  const std::string name = lower_case(lines.word("the format"));
  for (const Encoding encoding : {Encoding::ascii, Encoding::little_endian, Encoding::big_endian})
    if (name == name_of(encoding)) return encoding;
  lines.fail(excerpt(name) + " is no format of PLY");
}

Element read_element(Lines& lines, const std::vector<Element>& earlier) {
  const std::string name = lower_case(lines.word("the element's name"));
  const std::int64_t count = lines.to_integer(lines.word("the element's count"));
  if (count < 0) lines.fail("the element's count is negative");
  lines.expect_end();
  for (const Element& element : earlier)
    if (element.name == name) lines.fail("the element " + excerpt(name) + " comes twice");
  return {name, static_cast<std::uint64_t>(count)};
}

Property read_property(Lines& lines) {
  const auto next_word = [&] { return lower_case(lines.word("the property's type or name")); };
  std::string type = next_word();
  std::optional<Type> length;
  if (type == "list") {
    length = type_named(lines, next_word());
    if (length->kind == Kind::real) lines.fail("a list's length must have an integer type");
    type = next_word();
  }
  return {next_word(), type_named(lines, type), length};
}

void check_counts(const Lines& lines, const Header& header) {
  const bool ascii = header.encoding == Encoding::ascii;
  std::uint64_t room = lines.unread().size();
  for (const Element& element : header.elements) {
    if (element.count == 0) continue;
    std::uint64_t least = 0;
    for (const Property& property : element.properties)
      least += ascii ? 1 : property.length.value_or(property.type).bytes;
    if (least == 0) lines.fail("the element " + excerpt(element.name) + " has no properties");
    if (element.count > room / least)
      lines.fail("the header claims " + std::to_string(element.count) + " of " +
                 excerpt(element.name) + ", which is more than the file holds");
    room -= element.count * least;
  }
}

}  // namespace

std::string_view name_of(Encoding encoding) {
  if (encoding == Encoding::ascii) return "ascii";
  return encoding == Encoding::little_endian ? "binary_little_endian" : "binary_big_endian";
}

Header read_header(Lines& lines) {
  if (next_keyword(lines) != "ply") lines.fail("a PLY file must start with \"ply\"");
  std::optional<Encoding> encoding;
  std::vector<Element> elements;
  for (std::string keyword; (keyword = next_keyword(lines)) != "end_header";) {
    if (keyword == "format") {
      encoding = read_encoding(lines);
    } else if (keyword == "element") {
      elements.push_back(read_element(lines, elements));
    } else if (keyword == "property" && !elements.empty()) {
      elements.back().properties.push_back(read_property(lines));
    } else if (keyword != "comment" && keyword != "obj_info") {
      lines.fail("unexpected " + excerpt(keyword) + " in the header");
    }
  }
  if (!encoding) lines.fail("the header has no \"format\"");
  Header header{*encoding, elements};
  check_counts(lines, header);
  return header;
}

}  // namespace formats::ply
