#include <concepts>

#include "binary_number.hpp"
#include "lines.hpp"
#include "mesh_readers.hpp"

namespace formats {
namespace {

struct Type {
  std::string_view name, sized_name;
  std::size_t bytes;
  bool is_integer;
  double (*load)(const char*, std::endian);
};

template <class T>
constexpr Type type_of(std::string_view name, std::string_view sized_name) {
  return {name, sized_name, sizeof(T), std::integral<T>, [](const char* bytes, std::endian order) {
            return static_cast<double>(load_number<T>(bytes, order));
          }};
}

constexpr std::array types{
    type_of<std::int8_t>("char", "int8"),    type_of<std::uint8_t>("uchar", "uint8"),
    type_of<std::int16_t>("short", "int16"), type_of<std::uint16_t>("ushort", "uint16"),
    type_of<std::int32_t>("int", "int32"),   type_of<std::uint32_t>("uint", "uint32"),
    type_of<std::int64_t>("int64", "int64"), type_of<std::uint64_t>("uint64", "uint64"),
    type_of<float>("float", "float32"),      type_of<double>("double", "float64")};

enum class Role : std::size_t { x, y, z, corners, other };

struct Property {
  Type type{};
  std::optional<Type> length;  ///< Only a list has one.
  Role role = Role::other;
};

struct Element {
  std::string name;
  std::int64_t count;
  std::vector<Property> properties = {};

  [[nodiscard]] bool has_faces() const { return name == "face" || name == "tristrips"; }
};

Type type_named(const Lines& lines, std::string_view name) {
  for (const Type& type : types)
    if (name == type.name || name == type.sized_name) return type;
  lines.fail(excerpt(name), " is no type of PLY");
}

Property read_property(Lines& lines, const Element& element) {
  Property property;
  std::string type = lines.keyword("the property's type");
  if (type == "list") {
    property.length = type_named(lines, lines.keyword("the length's type"));
    if (!property.length->is_integer) lines.fail("a list's length must have an integer type");
    type = lines.keyword("the property's type");
  }
  property.type = type_named(lines, type);
  const std::string name = lines.keyword("the property's name");
  if (element.name == "vertex" && !property.length && (name == "x" || name == "y" || name == "z"))
    property.role = static_cast<Role>(name[0] - 'x');
  if (element.has_faces() && property.length && property.type.is_integer &&
      (name == "vertex_indices" || name == "vertex_index"))
    property.role = Role::corners;
  return property;
}

void check_element(const Lines& lines, const Element& element) {
  if (element.count == 0) return;
  const std::string name = excerpt(element.name);
  const auto has_one = [&](Role role) {
    return std::ranges::count(element.properties, role, &Property::role) == 1;
  };
  if (element.count < 0 || element.count > std::ssize(lines.unread()))
    lines.fail("the header claims ", element.count, " of ", name, ", which the file cannot hold");
  if (element.properties.empty()) lines.fail("the element ", name, " has no properties");
  if (element.name == "vertex" && !(has_one(Role::x) && has_one(Role::y) && has_one(Role::z)))
    lines.fail("the header must give ", name, " one each of x, y and z");
  if (element.has_faces() && !has_one(Role::corners))
    lines.fail("the header must give ", name, " one list of integers, vertex_indices");
}

/// Gives the format's name, and the elements.
std::pair<std::string, std::vector<Element>> read_header(Lines& lines) {
  if (!lines.next() || lines.keyword() != "ply") lines.fail("a PLY file must start with \"ply\"");
  std::string format;
  std::vector<Element> elements;
  // Any other line is a comment, for some exporters sign their files without that keyword.
  for (std::string keyword; (keyword = lines.next_keyword("end_header")) != "end_header";) {
    if (keyword == "format") format = lines.keyword("the format");
    if (keyword == "element")
      elements.push_back({lines.keyword("the name"), lines.to_integer(lines.word("the count"))});
    if (keyword != "property") continue;
    if (elements.empty()) lines.fail("a property comes before any element");
    elements.back().properties.push_back(read_property(lines, elements.back()));
  }
  if (format != "ascii" && format != "binary_little_endian" && format != "binary_big_endian")
    lines.fail("the format ", excerpt(format), " is none of PLY's");
  if (std::ranges::count(elements, "vertex", &Element::name) > 1)
    lines.fail("the element \"vertex\" comes twice");
  for (const Element& element : elements) check_element(lines, element);
  return {format, elements};
}

/// Reads the records after the header, in any format.
class Body {
 public:
  Body(Lines& lines, std::string_view format)
      : lines_{lines},
        is_text_{format == "ascii"},
        order_{format == "binary_big_endian" ? std::endian::big : std::endian::little} {}

  void read_record(const Element& element, std::int64_t index, Polygons& file) {
    if (is_text_ && !next_line())
      lines_.fail("the file ends before ", excerpt(element.name), ' ', index, " of ",
                  element.count);
    Point3d point{};
    for (const auto& [type, length, role] : element.properties) {
      std::int64_t count = length ? integer(*length) : 1;
      if (count < 0) refuse_line(line(), "a list's length is negative");
      if (role == Role::other) {
        while (count-- > 0) take(type);
      } else if (role != Role::corners) {
        point[static_cast<std::size_t>(role)] = number(type);
      } else if (element.name == "tristrips") {
        read_strips(type, count, file);
      } else {
        while (count-- > 0) file.corners.push_back(integer(type));
        file.end_face(line());
      }
    }
    if (element.name == "vertex") file.vertices.push_back(point);
    if (is_text_) lines_.expect_end();
  }

  void expect_end() {
    if (is_text_ ? next_line() : binary_.find_first_not_of("\r\n") != std::string_view::npos)
      refuse_line(line(), "the file holds more than its header claims");
  }

 private:
  /// An index of -1 starts a new strip. Every other triangle is turned, so that all face one way.
  void read_strips(const Type& type, std::int64_t count, Polygons& file) {
    std::array<std::int64_t, 2> last{};
    for (std::size_t length = 0; count-- > 0;) {
      const std::int64_t index = integer(type);
      if (index != -1 && length >= 2) {
        file.corners.insert(file.corners.end(), {last[0], last[1], index});
        file.end_face(line());
      }
      last[length % 2] = index;
      length = index == -1 ? 0 : length + 1;
    }
  }

  /// The word or the bytes of the next value.
  std::string_view take(const Type& type) {
    if (is_text_) return lines_.word("a value");
    if (binary_.size() < type.bytes) refuse("the file holds less than its header claims");
    return take_bytes(binary_, type.bytes);
  }

  double number(const Type& type) {
    return is_text_ ? lines_.to_number(take(type)) : type.load(take(type).data(), order_);
  }

  std::int64_t integer(const Type& type) {
    return is_text_ ? lines_.to_integer(take(type))
                    : static_cast<std::int64_t>(std::min(number(type), 1e18));
  }

  bool next_line() {
    while (lines_.next())
      if (lower_case(lines_.rest().substr(0, 7)) != "comment") return true;
    return false;
  }

  [[nodiscard]] std::size_t line() const { return is_text_ ? lines_.number() : 0; }

  Lines& lines_;
  bool is_text_;
  std::endian order_;
  std::string_view binary_ = lines_.unread();
};

}  // namespace

Polygons read_ply(std::string_view text) {
  Lines lines{text};
  const auto [format, elements] = read_header(lines);
  Polygons file;
  Body body{lines, format};
  for (const Element& element : elements)
    for (std::int64_t i = 0; i < element.count; ++i) body.read_record(element, i, file);
  body.expect_end();
  return file;
}

}  // namespace formats
