#include "hal/compiler/translator/include_guards.hpp"

#include <algorithm>
#include <utility>

namespace bifold::detail {
namespace {

// X, for `#ifndef X` and `#if !defined(X)`.
std::string_view macro_tested_absent(std::span<const Token> words) {
  const auto is = [&](std::size_t at, std::string_view text) { return words[at].text == text; };
  if (words.size() == 2 && is(0, "ifndef")) return words[1].text;
  if (words.size() < 4 || !is(0, "if") || !is(1, "!") || !is(2, "defined")) return {};
  if (words.size() == 4) return words[3].text;
  return words.size() == 6 && is(3, "(") && is(5, ")") ? words[4].text : "";
}

}  // namespace

std::string_view include_guard_of(std::span<const Token> file) {
  if (file.size() < 3) return {};
  const std::string_view guard = macro_tested_absent(words_of(file[0]));
  const std::vector<Token> second = words_of(file[1]);
  if (second.size() < 2 || second[0].text != "define" || second[1].text != guard) return {};

  std::size_t depth = 0;
  for (const Token& token : file) {
    const std::vector<Token> words = words_of(token);
    const std::string_view command = words.empty() ? "" : words.front().text;
    if (command.starts_with("if")) ++depth;
    if (command.starts_with("el") && depth == 1) break;
    if (command == "endif" && --depth == 0) return &token == &file.back() ? guard : "";
  }
  return {};
}

void IncludeGuards::note_directive(std::span<const Token> words) {
  const std::string_view command = words.front().text;
  if (command.starts_with("if")) {
    open_.push_back({std::string{macro_tested_absent(words)}, !entering_.empty(), {}});
  } else if ((command.starts_with("el") || command == "endif") && open_.size() > 1) {
    forget(open_.back());
    open_.pop_back();
    if (command != "endif") open_.emplace_back();
  } else if (command == "define" && words.size() > 1) {
    if (std::exchange(entering_, {}).empty()) note_definition(words[1].text);
  } else if (command == "undef" && words.size() > 1 && guarded_files_.contains(words[1].text)) {
    // That file may be read again, though those that include it are still guarded.
    for (const auto& [guard, file] : guarded_files_) note_definition(guard);
    for (Branch& branch : open_) forget(branch);
  }
}

void IncludeGuards::note_definition(std::string_view macro) { other_macros_.emplace(macro); }

bool IncludeGuards::is_under_a_condition() const {
  return std::any_of(open_.begin() + 1, open_.end(),
                     [](const Branch& branch) { return !branch.passes_on; });
}

bool IncludeGuards::is_redundant(std::string_view file) const { return read_.contains(file); }

void IncludeGuards::enter(std::string_view file, std::string_view guard) {
  external_guards_.push_back(0);
  if (guard.empty()) return;
  // If something else may define the guard, the file's body need never have been read.
  const bool is_own = guarded_files_.emplace(guard, file).first->second == file;
  if (!is_own) note_definition(guard);
  if (!other_macros_.contains(guard)) {
    entering_ = guard;
    // An `#ifndef` of that guard around the `#include` does no more than the file's own.
    if (open_.back().unless_defined == guard && !std::exchange(open_.back().passes_on, true)) {
      external_guards_.back() = open_.size() - 1;
    }
  }
  read_.emplace(file);
  innermost_real_branch().files.emplace_back(file);
}

void IncludeGuards::leave() {
  const std::size_t external = external_guards_.back();
  if (external != 0 && external < open_.size()) open_[external].passes_on = false;
  external_guards_.pop_back();
}

IncludeGuards::Branch& IncludeGuards::innermost_real_branch() {
  return *std::find_if(open_.rbegin(), open_.rend(),
                       [](const Branch& branch) { return !branch.passes_on; });
}

void IncludeGuards::forget(Branch& branch) {
  for (const std::string& file : std::exchange(branch.files, {})) read_.erase(file);
}

}  // namespace bifold::detail
