#pragma once

// What a text declares outside any function is its own, even if a compiler or one of Bifold's
// includes has the same name. Macros see to that, and this class decides which go where.

#include <bifold/program.hpp>

#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hal/compiler/translator/lexer.hpp"

namespace bifold::detail {

class UserNames {
 public:
  /// A stretch of the translated text.
  struct Place {
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  /// Notes the names that follow a `.` or a `->`.
  void note_members(std::span<const Token> tokens);

  /// For a `#define` or `#undef` in one of Bifold's includes.
  void note_library_macro(std::string_view name, Place directive);
  void note_user_macro(std::string_view name);

  /// Notes a declaration, and gives the directives that must be put at `offset`, before it. They
  /// hold from there on, so that a text may declare what only the other backend has.
  [[nodiscard]] std::string declare(std::string_view name, std::size_t offset, bool is_conditional);

  /// The maths prelude defines `sin` as `bf_math_sin`. A user's directive that defines, removes or
  /// tests a macro `sin` is given the latter name, so that the prelude's macro stays in place.
  [[nodiscard]] std::string with_math_macros_moved(const Token& directive,
                                                   Arithmetic arithmetic) const;

  /// Call it once all of `text` is translated.
  void settle(std::string& text) const;

 private:
  using Names = std::set<std::string, std::less<>>;

  struct Renaming {
    std::string name;
    Place place;
    bool is_conditional = false;
  };

  Names members_;
  Names user_macros_;
  Names declared_;  // outside any condition
  std::multimap<std::string, Place, std::less<>> library_macros_;
  std::vector<Place> overruled_;  // the library's macros that came after the user's own
  std::vector<Renaming> renamings_;
};

}  // namespace bifold::detail
