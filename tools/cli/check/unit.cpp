#include "unit.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "compilers.hpp"
#include "file_error.hpp"

namespace check {
namespace {

using Diagnostic = std::unique_ptr<void, decltype(&clang_disposeDiagnostic)>;

constexpr const char* text_path = "/bifold/program";

std::vector<Diagnostic> diagnostics_in(CXTranslationUnit unit) {
  std::vector<Diagnostic> diagnostics;
  // Not clang_getNumDiagnostics and clang_getDiagnostic: counting again frees the earlier ones.
  CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit);
  diagnostics.reserve(clang_getNumDiagnosticsInSet(all));
  for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); ++i)
    diagnostics.emplace_back(clang_getDiagnosticInSet(all, i), clang_disposeDiagnostic);
  return diagnostics;
}

constexpr std::string_view unknown_include = " is among ProgramOptions::includes\"";

std::string message_of(CXDiagnostic diagnostic) {
  std::string message =
      bifold::detail::reworded_message(taken(clang_getDiagnosticSpelling(diagnostic)));
  if (!message.ends_with(unknown_include)) return message;
  return message.substr(1, message.size() - unknown_include.size() - 1) +
         " is beside this one, in a folder given by -I, or among Bifold's own";
}

}  // namespace

Unit::Unit(const ProgramFiles& files, const CompilerTarget& target, std::string text)
    : files_{&files},
      target_{target},
      text_{std::move(text)},
      index_{clang_createIndex(0, 0), clang_disposeIndex},
      unit_{nullptr, clang_disposeTranslationUnit} {
  const std::vector<const char*> flags = flags_for(target);
  std::array texts{CXUnsavedFile{text_path, text_.data(), text_.size()}, cuda_builtins()};
  CXTranslationUnit parsed = nullptr;
  const CXErrorCode status = clang_parseTranslationUnit2(
      index_.get(), text_path, flags.data(), static_cast<int>(flags.size()), texts.data(),
      texts.size(), CXTranslationUnit_DetailedPreprocessingRecord, &parsed);
  unit_.reset(parsed);
  if (status != CXError_Success) {
    throw std::runtime_error{files.main().path() + ": libclang failed on it, with code " +
                             std::to_string(status)};
  }

  for (const CXCursor cursor : children_of(clang_getTranslationUnitCursor(parsed))) {
    if (cursor.kind == CXCursor_MacroExpansion) continue;
    const Position at = position_of(clang_getCursorLocation(cursor), clang_getExpansionLocation);
    if (at.offset == 0) continue;
    if (cursor.kind == CXCursor_FunctionDecl)
      functions_.insert(taken(clang_getCursorSpelling(cursor)));
    if (files.find(at.file) != nullptr) roots_.push_back(std::make_unique<Node>(cursor, nullptr));
  }
}

// Anything in one of the compiler's own headers gives an empty position.
Unit::Position Unit::position_of(CXSourceLocation location, Lookup lookup) const {
  Position position;
  CXFile file = nullptr;
  lookup(location, &file, nullptr, nullptr, &position.offset);
  if (file == nullptr || taken(clang_getFileName(file)) != text_path) return {};
  CXString name{};
  clang_getPresumedLocation(clang_getLocationForOffset(unit_.get(), file, position.offset), &name,
                            &position.line, &position.column);
  position.file = taken(name);
  return position;
}

// The translator keeps lines, but it moves the columns of a kernel's header and of a few other
// lines. There the token is sought in the user's line.
std::optional<Unit::Located> Unit::in_users_file(const Position& position) const {
  const File* const file = files_->find(position.file);
  if (file == nullptr) return std::nullopt;
  // The end of the parsed text lies a little past the file's.
  const std::size_t number = std::min<std::size_t>(position.line, file->line_count());
  const std::string_view line = file->line(number);
  const auto at = [&](std::size_t index, bool is_exact) {
    return Located{{file->path(), number, index + 1}, is_exact};
  };

  const std::string_view rest = std::string_view{text_}.substr(position.offset);
  const std::string word = bifold::detail::reworded_message(first_word(rest));
  const std::size_t index = position.column - 1;
  if (index <= line.size()) {
    const std::string_view written = line.substr(index);
    const bool is_same_symbol = written.empty() || written.starts_with(rest.substr(0, 1));
    if (word.empty() ? is_same_symbol : first_word(written) == word) return at(index, true);
  }
  if (const std::size_t found = find_word(line, word); found != std::string_view::npos)
    return at(found, true);
  const std::size_t start = line.find_first_not_of(" \t");
  return at(start == std::string_view::npos ? 0 : start, false);
}

// Whether the token is all of a macro, as in `#define atomic_add bf_atomic_add`.
bool Unit::is_alias(const Position& position) const {
  const std::string_view text = text_;
  const std::string_view before =
      text.substr(position.offset + 1 - position.column, position.column - 1);
  const std::string_view rest = text.substr(position.offset);
  return before.starts_with("#define ") && std::ranges::count(before, ' ') == 2 &&
         rest.substr(first_word(rest).size()).starts_with('\n');
}

std::optional<Place> Unit::place_of(const Node& node) const {
  const CXSourceLocation location = clang_getCursorLocation(node.cursor());
  const Position spelled = position_of(location, clang_getSpellingLocation);
  std::optional<Located> located = in_users_file(spelled);
  if (!located) {
    if (spelled.file.starts_with("bifold/") && !is_alias(spelled)) return std::nullopt;
    // It is pasted together, or comes from an alias, a define or one of the compiler's macros.
    located = in_users_file(position_of(location, clang_getFileLocation));
  }
  return located && located->is_exact ? std::optional{located->place} : std::nullopt;
}

bool Unit::is_written(const Node& node) const {
  const Position at = position_of(clang_getCursorLocation(node.cursor()), clang_getFileLocation);
  const File* const file = files_->find(at.file);
  return file != nullptr && find_word(file->line(at.line), node.name()) != std::string_view::npos;
}

std::string_view Unit::text_from(const Node& node) const {
  const CXSourceLocation location = clang_getCursorLocation(node.cursor());
  return std::string_view{text_}.substr(position_of(location, clang_getFileLocation).offset);
}

bool Unit::calls_builtin(const Node& node) const {
  if (node.kind() != CXCursor_CallExpr) return false;
  const CXCursor callee = node.referenced();
  if (callee.kind != CXCursor_FunctionDecl) return false;
  // OpenCL's built-ins are declared implicitly, at their first use.
  return clang_Location_isInSystemHeader(clang_getCursorLocation(callee)) != 0 ||
         (clang_Cursor_isNull(clang_getCursorDefinition(callee)) != 0 &&
          !functions_.contains(node.name()));
}

// An error in the library's text is the user's too, and a note may say which line led to it.
std::optional<Unit::Located> Unit::locate(CXDiagnostic diagnostic) const {
  const auto place = [&](CXDiagnostic each) {
    return in_users_file(position_of(clang_getDiagnosticLocation(each), clang_getFileLocation));
  };
  std::optional<Located> located = place(diagnostic);
  if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error) return located;
  CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
  for (unsigned i = 0; !located && i < clang_getNumDiagnosticsInSet(notes); ++i)
    located = place(clang_getDiagnosticInSet(notes, i));
  return located;
}

std::vector<Finding> Unit::diagnostics() const {
  std::vector<Finding> findings;
  for (const Diagnostic& each : diagnostics_in(unit_.get())) {
    const std::string message = message_of(each.get());
    const std::string rule =
        rule_of(target_.compiler, clang_getDiagnosticSeverity(each.get()) >= CXDiagnostic_Error,
                taken(clang_getDiagnosticOption(each.get(), nullptr)), message);
    if (rule.empty()) continue;

    if (const std::optional<Located> located = locate(each.get())) {
      // A kernel's prologue repeats its parameters, on the line of its brace.
      const bool is_echo =
          !located->is_exact && std::ranges::count(findings, message, &Finding::message) != 0;
      if (!is_echo) findings.push_back({located->place, message, rule, rule != error_rule});
    } else if (rule == error_rule) {
      const Position at =
          position_of(clang_getDiagnosticLocation(each.get()), clang_getFileLocation);
      if (at.file.empty() && clang_getDiagnosticSeverity(each.get()) == CXDiagnostic_Fatal)
        throw std::runtime_error{"libclang is not installed whole: " + message};
      const std::string origin = at.file.empty()
                                     ? "in the compiler's own declarations: "
                                     : "in " + at.file + ':' + std::to_string(at.line) + ": ";
      const Place whole_file{files_->main().path()};
      findings.push_back({whole_file, origin + message, rule});
    }
  }
  return findings;
}

bool Unit::meets_error_directive() const {
  return std::ranges::any_of(diagnostics_in(unit_.get()), [](const Diagnostic& each) {
    return clang_getDiagnosticSeverity(each.get()) >= CXDiagnostic_Error &&
           taken(clang_getDiagnosticCategoryText(each.get())) == "User-Defined Issue" &&
           !taken(clang_getDiagnosticSpelling(each.get())).ends_with(unknown_include);
  });
}

}  // namespace check
