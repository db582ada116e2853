#include "hal/compiler/translator/user_names.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "hal/compiler/translator/builtin_names.hpp"
#include "hal/compiler/translator/math_prelude.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

// Keeps the lines, so that no later place moves.
void blank(std::string& text, UserNames::Place place) {
  std::ranges::replace_if(
      std::span{text}.subspan(place.offset, place.size), [](char c) { return c != '\n'; }, ' ');
}

}  // namespace

void UserNames::note_members(std::span<const Token> tokens) {
  for (std::size_t at = 2; at < tokens.size(); ++at) {
    const bool is_member =
        tokens[at - 1].text == "." || (tokens[at - 1].text == ">" && tokens[at - 2].text == "-");
    if (is_member) members_.emplace(tokens[at].text);
  }
}

void UserNames::note_library_macro(std::string_view name, Place directive) {
  if (declared_.contains(name) || user_macros_.contains(name)) overruled_.push_back(directive);
  library_macros_.emplace(name, directive);
}

void UserNames::note_user_macro(std::string_view name) { user_macros_.emplace(name); }

std::string UserNames::declare(std::string_view name, std::size_t offset, bool is_conditional) {
  if (user_macros_.contains(name)) return {};  // the user's own macro renames it
  if (!is_conditional) declared_.emplace(name);
  if (!is_builtin_name(name) && !library_macros_.contains(name)) return {};

  // PoCL's built-ins are macros.
  std::string directives = cat("#undef ", name, "\n#define ", name, " ", user_prefix, name, "\n");
  renamings_.push_back({std::string{name}, {offset, directives.size()}, is_conditional});
  return directives;
}

std::string UserNames::with_math_macros_moved(const Token& directive, Arithmetic arithmetic) const {
  const std::vector<Token> words = words_of(directive);
  const auto word = [&](std::size_t at) { return at < words.size() ? words[at].text : ""; };
  const bool names_a_macro = word(0) == "define" || word(0) == "undef" || word(0).ends_with("def");

  std::string text;
  const char* copied = directive.text.data();
  for (std::size_t at = 1; at < words.size(); ++at) {
    const std::string_view name = word(at);
    const bool is_tested =
        word(at - 1) == "defined" || (word(at - 1) == "(" && word(at - 2) == "defined");
    if (!(is_tested || (names_a_macro && name == word(1))) || !has_math_macro(name, arithmetic) ||
        std::ranges::count(renamings_, name, &Renaming::name) != 0) {
      continue;
    }
    text.append(std::exchange(copied, name.data()), name.data()).append(math_prefix);
  }
  return text.append(copied, std::to_address(directive.text.end()));
}

// A struct's member must have one name throughout, even if the struct comes first. So its renaming
// goes to the top, or is dropped if the declaration may not be compiled.
void UserNames::settle(std::string& text) const {
  std::string top;
  // The same holds where an include removes a driver's macro, such as PoCL's `distance`.
  for (const auto& [name, place] : library_macros_) {
    if (members_.contains(name) && text.compare(place.offset, 6, "#undef") == 0)
      top += cat("#undef ", name, "\n");
  }
  for (const Place& place : overruled_) blank(text, place);
  for (const Renaming& renaming : renamings_) {
    if (!members_.contains(renaming.name)) continue;
    if (!renaming.is_conditional) {
      top += text.substr(renaming.place.offset, renaming.place.size);
      const auto [first, last] = library_macros_.equal_range(renaming.name);
      for (auto macro = first; macro != last; ++macro) blank(text, macro->second);
    }
    blank(text, renaming.place);
  }
  text.insert(0, top);
}

}  // namespace bifold::detail
