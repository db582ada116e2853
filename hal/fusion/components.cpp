#include "hal/fusion/components.hpp"

#include <bifold/detail/fold.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>

#include "hal/support/text.hpp"
#include "hal/support/type_name.hpp"

namespace bifold::detail {
namespace {

constexpr std::string_view linalg_include = "bifold/linalg.kernel";

// A user who gives one of Bifold's structs a dialect_name declares it too. But a built-in sum comes
// with no definitions in which to do that.
bool is_ours_to_declare(const Element& element, std::string_view definitions) {
  if (element.named_by_bifold) return true;
  const auto mentions = [&](std::string_view word) {
    return definitions.find(word) != std::string_view::npos;
  };
  return !element.components.name.empty() && !mentions(element.name) && !mentions("include");
}

// Without such an operand, all that linalg.kernel works on comes from one of these.
bool makes_linalg_value(std::string_view name) {
  constexpr std::array<std::string_view, 8> makers{"make_vec2",     "make_vec3",    "make_vec4",
                                                   "make_mat2",     "make_mat3",    "make_quat",
                                                   "identity_mat2", "identity_mat3"};
  return name == "to_vec" || std::ranges::any_of(makers, [&](std::string_view maker) {
           return name == cat(maker, "f") || name == cat(maker, "d");
         });
}

}  // namespace

Fold with_sum_of_components(Fold fold) {
  const Components& components = fold.components;
  if (components.count == 0 || fold.custom || fold.op != Op::sum) return fold;
  fold.custom = std::make_shared<const Text>(Text{"a + b"});
  fold.by_components = true;
  fold.identity = Bytes(fold.type.size);
  if (components.type.kind == Kind::floating) {
    // It is -0, for adding +0 would change a -0. The sign is in a number's last byte.
    for (std::size_t k = 1; k <= components.count; ++k)
      fold.identity[(k * components.type.size) - 1] = std::byte{0x80};
  }
  if (!fold.seeded) fold.seed = fold.identity;
  fold.seeded = true;
  return fold;
}

std::string linalg_declarations(std::span<const Element> elements,
                                const std::set<std::string, std::less<>>& wanted,
                                std::string_view definitions) {
  bool needed = std::ranges::any_of(wanted, makes_linalg_value) ||
                definitions.find(cat("<", linalg_include, ">")) != std::string_view::npos;
  std::set<std::string> aliases;
  for (const Element& each : elements) {
    if (!is_ours_to_declare(each, definitions)) continue;
    needed = true;
    if (each.name != each.components.name)
      aliases.insert(cat("typedef ", each.components.name, " ", each.name, ";\n"));
  }
  std::string text = needed ? cat("#include <", linalg_include, ">\n") : "";
  for (const std::string& alias : aliases) text += alias;
  return text;
}

// By position, for a user's declaration may give the fields other names.
std::string adding_components(const Components& components) {
  Type type = components.type;
  if (type.kind == Kind::signed_integer) type.kind = Kind::unsigned_integer;  // so that sums wrap
  const std::string pointer = cat("(", type_name(type), "*)");
  std::string body;
  for (std::size_t k = 0; k < components.count; ++k)
    body += cat("(", pointer, "&a)[", k, "] += (", pointer, "&b)[", k, "]; ");
  return body + "return a;";
}

}  // namespace bifold::detail
