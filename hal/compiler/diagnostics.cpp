#include "hal/compiler/diagnostics.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "hal/compiler/translator/builtin_names.hpp"
#include "hal/compiler/translator/lexer.hpp"
#include "hal/compiler/translator/math_prelude.hpp"
#include "hal/compiler/translator/translate.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

using backend::Diagnostic;
using Severity = Diagnostic::Severity;

/// Overloaded functions of the dialect, and what they take. A final `_` matches any ending.
struct Overloads {
  std::string_view names;
  std::string_view arguments;
};

constexpr std::array<Overloads, 8> overloads{{
    {" min max clamp abs ",
     "numbers that all have one type; convert those that differ, as in max(x, (f64)0)"},
    {" atomic_ ",
     "a GLOBAL or LOCAL pointer to i32, u32, i64 or u64, and values of that same type; there are "
     "no floating-point atomics"},
    {" popcount clz mul_hi ", "only u32 arguments, or only u64"},
    {" sqrt fma floor ceil trunc rint copysign bits_of ", "only f32 arguments, or only f64"},
    {" group_ ", "a 32- or 64-bit number, and local memory of that same type"},
    {" saturate_ ", "one number"},
    {" subgroup_ ", "a 32- or 64-bit number and a u32"},
    {" add subtract multiply divide ", "real or complex numbers that all have one precision"},
}};

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

const Overloads* overloads_of(std::string_view name) {
  const std::string whole = cat(" ", name, " ");
  const std::string start = cat(" ", name.substr(0, name.find('_') + 1), " ");
  const auto* found = std::ranges::find_if(overloads, [&](const Overloads& each) {
    return contains(each.names, whole) || contains(each.names, start);
  });
  return found == overloads.end() ? nullptr : found;
}

bool is_linalg_type(std::string_view name) {
  constexpr std::array<std::string_view, 4> starts{"vec", "mat", "quat", "Point"};
  return (name.ends_with('f') || name.ends_with('d')) &&
         std::ranges::any_of(starts, [&](std::string_view each) { return name.starts_with(each); });
}

std::string_view as_the_user_wrote_it(std::string_view word) {
  if (word == "__global") return "GLOBAL";
  if (word == "__local") return "LOCAL_PTR";
  for (const std::string_view prefix :
       {user_prefix, math_prefix, {"bf_kernel_"}, {"bf_operand_"}, {"bf_base_"}, {"_cl_"}}) {
    if (word.starts_with(prefix)) return word.substr(prefix.size());
  }
  if (!word.starts_with("bf_")) return word;
  const std::string_view rest = word.substr(3);
  return overloads_of(rest) != nullptr || is_linalg_type(rest) ? rest : word;
}

void replace_all(std::string& text, std::string_view part, std::string_view replacement) {
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos;
       at += replacement.size())
    text.replace(at, part.size(), replacement);
}

// Under CUDA, the vectors of <bifold/linalg.kernel> are instances of a template.
void name_vector_templates(std::string& message) {
  for (const std::string_view scalar : {"float", "double", "f32", "f64"}) {
    const std::string_view letter = scalar == "float" || scalar == "f32" ? "f" : "d";
    for (const int size : {2, 3, 4}) {
      const std::string instance = cat("bf_CppVector<", scalar, ", ", size, ">");
      replace_all(message, cat(" (aka '", instance, "')"), "");
      replace_all(message, instance, cat("vec", size, letter));
    }
  }
}

std::string in_the_users_words(std::string_view message) {
  std::string result;
  while (!message.empty()) {
    const std::size_t length = std::max<std::size_t>(word_length(message), 1);
    const std::string_view word = message.substr(0, length);
    message.remove_prefix(length);
    if (word != "__private") {
      result += as_the_user_wrote_it(word);
    } else if (message.starts_with(' ')) {
      message.remove_prefix(1);
    }
  }
  name_vector_templates(result);
  return result;
}

// The function that no overload fits, from Clang's message or NVRTC's.
std::string_view unresolved_function(std::string_view message) {
  if (!message.starts_with("call to '") && !message.starts_with("no matching function") &&
      !contains(message, "instance of overloaded function")) {
    return {};
  }
  message.remove_prefix(message.find_first_of("'\"") + 1);
  return message.substr(0, word_length(message));
}

std::optional<std::string_view> source_line(const Diagnostic& at, std::span<const Source> files) {
  const auto file = std::ranges::find_if(
      files, [&](const Source& each) { return fit_for_quotes(each.name) == at.file; });
  if (file == files.end()) return std::nullopt;
  std::string_view rest = without_byte_order_mark(file->text);
  for (std::size_t line = 1; line < at.line; ++line) {
    const std::size_t end = rest.find_first_of("\r\n");
    if (end == std::string_view::npos) return std::nullopt;
    rest.remove_prefix(end + (rest.substr(end).starts_with("\r\n") ? 2 : 1));
  }
  return rest.substr(0, rest.find_first_of("\r\n"));
}

/// A diagnostic, and the line of the user's that it is about.
class Located {
 public:
  Located(const Diagnostic& diagnostic, std::span<const Source> files)
      : at_{&diagnostic}, line_{source_line(diagnostic, files)} {}

  [[nodiscard]] bool is_in_users_file() const noexcept { return line_.has_value(); }

  [[nodiscard]] std::string place() const {
    return cat(at_->file, ":", at_->line, ":", has_column() ? cat(at_->column, ":") : "");
  }

  [[nodiscard]] std::string message() const {
    std::string message = in_the_users_words(at_->message);
    const std::string_view name = unresolved_function(message);
    const Overloads* wanted = name.empty() ? nullptr : overloads_of(name);
    return wanted != nullptr ? cat(name, " takes ", wanted->arguments) : message;
  }

  [[nodiscard]] std::string excerpt() const {
    constexpr std::size_t longest = 400;
    if (!line_ || line_->size() > longest) return {};
    if (!has_column()) return cat("  ", *line_, "\n");
    std::string indent;
    for (const char c : line_->substr(0, at_->column - 1)) {
      const bool continues_a_character = (static_cast<unsigned char>(c) & 0xc0U) == 0x80U;
      if (!continues_a_character) indent += c == '\t' ? c : ' ';
    }
    return cat("  ", *line_, "\n  ", indent, "^\n");
  }

 private:
  // In a kernel's header, which is rewritten, the compiler's column may lie past the user's line.
  [[nodiscard]] bool has_column() const noexcept {
    return line_ && at_->column != 0 && at_->column <= line_->size() + 1;
  }

  const Diagnostic* at_;
  std::optional<std::string_view> line_;
};

}  // namespace

std::string describe_errors(std::span<const Diagnostic> diagnostics,
                            std::span<const Source> files) {
  std::string text;
  // A header's macros use each parameter many times, and the compiler reports each use.
  std::set<std::string> seen;
  bool follows_error = false;
  for (const Diagnostic& each : diagnostics) {
    const Located located{each, files};
    const bool is_note = each.severity == Severity::note;
    if (!is_note) {
      follows_error = each.severity == Severity::error &&
                      seen.insert(cat(each.file, ":", each.line, ":", each.message)).second;
    }
    if (!follows_error || (is_note && !located.is_in_users_file())) continue;
    text += cat(located.place(), is_note ? " note: " : " error: ", located.message(), "\n",
                located.excerpt());
  }
  return text;
}

std::vector<std::string> describe_warnings(std::span<const Diagnostic> diagnostics,
                                           std::span<const Source> files) {
  std::vector<std::string> warnings;
  std::set<std::string> seen;
  for (const Diagnostic& each : diagnostics) {
    if (each.severity == Severity::note) continue;
    const Located located{each, files};
    std::string warning = cat(located.place(), " ", located.message());
    if (located.is_in_users_file() && seen.insert(warning).second) {
      warnings.push_back(std::move(warning));
    }
  }
  return warnings;
}

}  // namespace bifold::detail
