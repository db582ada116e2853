#include "hal/compiler/translator/translate.hpp"

#include <bifold/error.hpp>

#include <algorithm>
#include <initializer_list>
#include <map>
#include <set>
#include <utility>

#include "hal/compiler/translator/file_scope.hpp"
#include "hal/compiler/translator/include_guards.hpp"
#include "hal/compiler/translator/lexer.hpp"
#include "hal/compiler/translator/spelling.hpp"
#include "hal/compiler/translator/user_names.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

using Tokens = std::span<const Token>;
using Words = std::initializer_list<std::string_view>;

// Only files that no guard covers, or that are included under ever other conditions, repeat.
constexpr std::size_t max_repeated_bytes = std::size_t{16} << 20U;

// Further along a line, columns are not kept: the padding would grow with the square of its length.
constexpr std::size_t max_column = 1000;

bool is_any(const Token& token, std::span<const std::string_view> words) {
  return std::ranges::find(words, token.text) != words.end();
}

bool has_any(Tokens tokens, Words words) {
  return std::ranges::any_of(tokens, [&](const Token& token) { return is_any(token, words); });
}

std::size_t index_of(Tokens tokens, std::string_view text) {
  return static_cast<std::size_t>(std::ranges::find(tokens, text, &Token::text) - tokens.begin());
}

std::string joined(Tokens tokens, Words without = {}) {
  std::string text;
  for (const Token& token : tokens) {
    if (is_any(token, without)) continue;
    const bool tight = text.empty() || text.back() == ':' || is_any(token, Words{"*", ":"});
    text += cat(tight ? "" : " ", token.text);
  }
  return text;
}

/// What all files of one program share.
struct Job {
  explicit Job(const TranslationOptions& chosen) : options{chosen} {
    for (const Source& file : options.includes) includes.emplace(file.name, &file);
    for (const Source& file : options.dialect_includes) includes.emplace(file.name, &file);
  }

  [[nodiscard]] bool is_library_include(const Source& file) const {
    return std::ranges::any_of(options.dialect_includes,
                               [&](const Source& each) { return &each == &file; });
  }

  /// The directive as the compiler should get it.
  [[nodiscard]] std::string respelled(const Token& directive) const {
    return respells() ? names.with_math_macros_moved(directive, options.arithmetic)
                      : std::string{directive.text};
  }

  [[nodiscard]] bool native() const { return !options.native_keywords.empty(); }
  [[nodiscard]] bool respells() const { return !native() && !options.as_written; }

  TranslationOptions options;
  std::map<std::string_view, const Source*> includes;
  std::set<std::string_view> open_files;
  std::set<std::string_view> expanded_files;
  std::size_t repeated_bytes = 0;
  IncludeGuards guards;
  std::map<std::string, std::string, std::less<>> views;  // each type, and the macro that named it
  UserNames names;
  Translation result;
};

/// One parameter, and what the rewritten kernel needs for it.
struct Rewrite {
  Passing passing = Passing::value;
  Tokens replaced;
  std::string replacement;
  std::string prologue;
  std::string type;  // of the value, or of the elements
};

/// Copies one file into the job's result, changing it on the way.
class FileTranslator {
 public:
  FileTranslator(Job& job, const Source& source, bool is_within_braces)
      : job_{&job},
        name_{source.name},
        is_within_braces_{is_within_braces},
        is_library_include_{job.is_library_include(source)} {
    const std::string_view text = without_byte_order_mark(source.text);
    spelled_ = job.respells() ? with_portable_spelling(text) : std::string{text};
    text_ = spelled_;
    tokens_ = tokenize(text_);
    scope_ = file_scope(tokens_, is_within_braces);
  }
  FileTranslator(const FileTranslator&) = delete;
  FileTranslator& operator=(const FileTranslator&) = delete;
  ~FileTranslator() = default;

  void run() {  // NOLINT(misc-no-recursion): once for each level of #include
    if (const std::size_t zero = text_.find('\0'); zero != std::string_view::npos) {
      fail({{}, {}, 1 + count_lines(text_.substr(0, zero))}, "the text holds a NUL byte");
    }
    job_->open_files.insert(name_);
    job_->guards.enter(name_, include_guard_of(tokens_));
    emit(line_directive(1, name_));
    job_->names.note_members(tokens_);
    is_library_include_ ? job_->result.math.note_include(name_) : job_->result.math.note(tokens_);
    if (!is_library_include_ && lower_case(text_).find("unroll") != std::string::npos)
      job_->result.unrolls_loops = true;
    std::size_t statement = 0;
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      const Token& token = tokens_[at];
      if (token.kind == Token::Kind::directive) {
        directive(token);
      } else if (starts_kernel(token)) {
        at = kernel(statement, at);
      } else if ((token.text == "BF_VIEW" || token.text == "BF_CHECKED_VIEW") &&
                 at + 2 < tokens_.size()) {
        job_->views.emplace(tokens_[at + 2].text, token.text);
      } else if (std::ranges::binary_search(scope_.names, &token)) {
        declare(token.text, token);
      } else if (std::ranges::binary_search(scope_.constants, &token)) {
        insert_lines("BF_CONSTANT\n", token);
      }
      if (token.text == "(") ++parentheses_;
      if (token.text == ")" && parentheses_ != 0) --parentheses_;
      if (token.kind == Token::Kind::directive || is_any(tokens_[at], Words{";", "{", "}"})) {
        statement = at + 1;
      }
    }
    copy_up_to(text_.size());
    emit("\n\n");  // the first may be spliced away by a final backslash
    job_->guards.leave();
    job_->open_files.erase(name_);
  }

 private:
  template <class... Parts>
  [[noreturn]] void fail(const Token& where, const Parts&... parts) const {
    throw BuildError{cat(name_, ":", where.line, ": ", parts...)};
  }

  [[nodiscard]] bool starts_kernel(const Token& token) const {
    return job_->native() ? is_any(token, job_->options.native_keywords) : token.text == "KERNEL";
  }

  [[nodiscard]] std::size_t begin_of(const Token& token) const {
    return static_cast<std::size_t>(token.text.data() - text_.data());
  }
  [[nodiscard]] std::size_t end_of(const Token& token) const {
    return begin_of(token) + token.text.size();
  }

  void emit(std::string_view text) { job_->result.text += text; }

  void copy_up_to(std::size_t position) {
    emit(text_.substr(copied_, position - copied_));
    copied_ = position;
  }

  void replace(Tokens tokens, std::string_view replacement) {
    copy_up_to(begin_of(tokens.front()));
    const std::size_t end = end_of(tokens.back());
    emit(replacement);
    emit(std::string(count_lines(text_.substr(copied_, end - copied_)), '\n'));
    copied_ = end;
  }

  // Puts whole lines before `token`, which keeps its line and column.
  void insert_lines(std::string_view lines, const Token& token) {
    const std::size_t begin = begin_of(token);
    const std::string_view before =
        text_.substr(0, begin).substr(begin - std::min(begin, max_column));
    copy_up_to(begin);
    emit(cat("\n", lines, line_directive(token.line, name_)));
    emit(std::string(before.size() - (before.find_last_of("\r\n") + 1), ' '));
  }

  [[nodiscard]] FileScope file_scope(Tokens tokens, bool may_be_within_a_function) const {
    if (!job_->respells() || is_library_include_) return {};
    return read_file_scope(tokens, may_be_within_a_function);
  }

  void declare(std::string_view name, const Token& from) {
    copy_up_to(begin_of(from));
    const std::string directives = job_->names.declare(name, job_->result.text.size() + 1,
                                                       job_->guards.is_under_a_condition());
    if (!directives.empty()) insert_lines(directives, from);
  }

  // A `#define` or an `#undef`.
  void macro(const Token& token, Tokens words) {
    const std::string_view name = words[1].text;
    if (is_library_include_) {
      copy_up_to(begin_of(token));
      job_->names.note_library_macro(name, {job_->result.text.size(), token.text.size()});
    } else if (words.front().text == "define") {
      const FileScope scope = file_scope(words, true);
      for (const Token* declared : scope.names) declare(declared->text, token);
      job_->names.note_user_macro(name);
    }
    job_->names.note_members(words);
  }

  void directive(const Token& token) {  // NOLINT(misc-no-recursion)
    const std::vector<Token> words = words_of(token);
    if (words.empty()) return;
    const std::string_view command = words.front().text;
    if (command == "define" && !job_->native() && has_any(words, {"KERNEL"})) {
      fail(token, "a macro cannot declare a kernel, for its spans would lose their offsets; ",
           "write KERNEL and the parameters out, and use macros for the types or the body");
    }
    if ((command == "define" || command == "undef") && words.size() > 1) macro(token, words);
    if (const std::string respelled = job_->respelled(token); respelled != token.text) {
      copy_up_to(begin_of(token));
      emit(respelled);
      copied_ = end_of(token);
    }
    job_->guards.note_directive(words);
    if (command == "include") {
      if (!include(token, Tokens{words}.subspan(1))) return;
    } else if (command == "pragma" && words.size() == 2 && words.back().text == "once") {
      fail(token, "#pragma once is not supported; guard the file with #ifndef");
    } else if (!command.starts_with("el") && command != "endif") {
      return;
    }
    // After the end of a branch too: a #line inside a skipped branch is skipped with it.
    copy_up_to(end_of(token));
    emit(cat("\n", line_directive(token.line + count_lines(token.text), name_)));
  }

  // False if the directive is left for the compiler, as native text's own headers are.
  bool include(const Token& token, Tokens path) {  // NOLINT(misc-no-recursion)
    std::string_view file;
    if (!path.empty()) {
      const std::string_view whole{path.front().text.data(),
                                   path.back().text.data() + path.back().text.size()};
      if (whole.size() > 2) file = whole.substr(1, whole.size() - 2);
    }
    const auto found = job_->includes.find(file);
    if (found == job_->includes.end() && job_->native()) {
      job_->result.is_whole = false;
      return false;
    }

    replace({&token, 1}, "");
    if (found == job_->includes.end()) {
      emit(cat("\n", line_directive(token.line, name_), "#error \"no file named '",
               fit_for_quotes(file), "' is among ProgramOptions::includes\""));
    } else if (!job_->open_files.contains(file)) {
      expand(*found->second, token);
    }
    return true;
  }

  void expand(const Source& file, const Token& where) {  // NOLINT(misc-no-recursion)
    if (!job_->options.as_written) {
      if (job_->guards.is_redundant(file.name)) return;
      if (!job_->expanded_files.insert(file.name).second) job_->repeated_bytes += file.text.size();
      if (job_->repeated_bytes > max_repeated_bytes) {
        fail(where, "the files that are included again add up to over ", max_repeated_bytes >> 20U,
             " MiB; guard each with #ifndef, and include it outside any #if");
      }
    }
    emit("\n");
    const bool is_inner = std::ranges::binary_search(scope_.inner_directives, &where);
    FileTranslator{*job_, file, is_within_braces_ || is_inner}.run();
  }

  // Returns the index of the brace that opens the body.
  std::size_t kernel(std::size_t statement, std::size_t keyword) {
    const Tokens rest = Tokens{tokens_}.subspan(keyword);
    const std::size_t brace = index_of(rest, "{");
    const Tokens header = rest.first(brace);
    const auto directive = std::ranges::find(header, Token::Kind::directive, &Token::kind);
    if (directive != header.end() && !has_any({header.begin(), directive}, {";"})) {
      fail(*directive,
           "a directive cannot stand inside a kernel's header; put it around the kernel");
    }
    const std::size_t open = opening_parenthesis(header);
    if (brace == rest.size() || open < 3 || header[open - 1].kind != Token::Kind::identifier ||
        !has_any(header.first(open), {"void"}) || has_any(header, {";"})) {
      fail(rest.front(), "expected ", rest.front().text, " void name(parameters) { body }");
    }

    const std::string name{header[open - 1].text};
    Declaration declaration{name, job_->native() ? name : cat("bf_kernel_", name), {}};
    std::vector<Rewrite> rewrites;
    std::string description = cat("BF_DESCRIBE_BEGIN(", describer_name(declaration.name), ", ",
                                  job_->result.declarations.size(), ") ");
    for (const Tokens tokens : split(header.subspan(open + 1, brace - open - 2), header[open])) {
      const Rewrite& rewrite = rewrites.emplace_back(parameter(tokens));
      description += cat("BF_DESCRIBE(", rewrite.type, ", ", tokens.back().text, ") ");
      declaration.parameters.push_back({rewrite.passing, joined(tokens), rewrite.type});
    }
    if (std::ranges::count(rewrites, Passing::fault, &Rewrite::passing) > 1) {
      fail(rest.front(), "a kernel takes at most one Fault, so that the lowest index is one index");
    }

    copy_up_to(begin_of(tokens_[job_->native() ? statement : start_of_attributes(keyword)]));
    if (job_->options.describes) emit(cat(description, "BF_DESCRIBE_END "));
    if (!job_->native()) replace(header.first(1), "BF_KERNEL");
    replace(header.subspan(open - 1, 1), declaration.symbol);
    for (const Rewrite& rewrite : rewrites) replace(rewrite.replaced, rewrite.replacement);
    copy_up_to(end_of(rest[brace]));
    for (const Rewrite& rewrite : rewrites) emit(rewrite.prologue);
    // No directive may stand among the arguments of a macro.
    if (brace + 1 < rest.size() && rest[brace + 1].line == rest[brace].line && parentheses_ == 0) {
      insert_lines("", rest[brace + 1]);
    }
    job_->result.declarations.push_back(std::move(declaration));
    return keyword + brace;
  }

  // Whatever else stands before a kernel, such as a macro's call, may declare its types.
  [[nodiscard]] std::size_t start_of_attributes(std::size_t start) const {
    while (start != 0) {
      const std::size_t open = opening_parenthesis(Tokens{tokens_}.first(start));
      if (open == 0 || tokens_[open - 1].text != "__attribute__") break;
      start = open - 1;
    }
    return start;
  }

  // The one that matches the header's last token, or 0.
  static std::size_t opening_parenthesis(Tokens header) {
    if (header.back().text != ")") return 0;
    std::size_t depth = 0;
    for (std::size_t at = header.size(); at-- > 0;) {
      if (header[at].text == ")") ++depth;
      if (header[at].text == "(" && --depth == 0) return at;
    }
    return 0;
  }

  [[nodiscard]] std::vector<Tokens> split(Tokens list, const Token& where) const {
    std::vector<Tokens> parameters;
    if (list.empty() || joined(list) == "void") return parameters;
    for (;;) {
      const std::size_t comma = index_of(list, ",");
      if (comma == 0) fail(where, "a parameter is missing");
      parameters.push_back(list.first(comma));
      if (comma == list.size()) return parameters;
      list = list.subspan(comma + 1);
    }
  }

  [[nodiscard]] Rewrite parameter(Tokens tokens) const {
    const std::string_view name = tokens.back().text;
    const Tokens type = tokens.first(tokens.size() - 1);
    const std::size_t star = index_of(type, "*");
    if (type.empty() || !is_identifier(name) || has_any(type, {"(", "[", "&", "="}) ||
        std::ranges::count(type, "*", &Token::text) > 1) {
      fail(tokens.front(), "cannot read the parameter `", joined(tokens),
           "`; write `type name` or `GLOBAL type* name`, with no macro for the whole of it");
    }

    const Words global{"GLOBAL", "__global", "global"};
    const Words local{"LOCAL_PTR", "__local", "local"};
    const std::string element = joined(
        type.first(star),
        {"const", "volatile", "GLOBAL", "__global", "global", "LOCAL_PTR", "__local", "local"});
    const auto through = [&](Passing passing, std::string_view macro, const std::string& first,
                             const std::string& second) {
      const std::string arguments = cat("(", first, ", ", second, ", ", name, ")");
      return Rewrite{passing, tokens, cat(macro, "_PARAMETER", arguments),
                     cat(" ", macro, "_PROLOGUE", arguments), element};
    };
    if (star == type.size()) {
      const auto opaque = [&](Passing passing, std::string_view macro) {
        return Rewrite{passing, tokens, cat(macro, "_PARAMETER(", name, ")"),
                       cat(" ", macro, "_PROLOGUE(", name, ")"), "u32"};
      };
      if (element == "Fault" && !job_->native()) return opaque(Passing::fault, "BF_FAULT");
      if (element == "Length" && !job_->native()) return opaque(Passing::length, "BF_LENGTH");
      if (const auto view = job_->views.find(element); view != job_->views.end()) {
        return {Passing::view, tokens, cat(view->second, "_PARAMETER(", element, ", ", name, ")"),
                cat(" ", view->second, "_PROLOGUE(", element, ", ", name, ")"), element};
      }
      return through(Passing::value, "BF_VALUE", element, joined(type));
    }

    const std::string pointer = joined(type.first(star + 1));
    const std::string qualifiers = joined(type.subspan(star + 1));
    if (has_any(type, local)) return through(Passing::local, "BF_LOCAL", pointer, qualifiers);
    if (!has_any(type, global) && !job_->native()) {
      fail(tokens.front(), "the pointer `", name, "` must be declared GLOBAL or LOCAL_PTR");
    }
    return through(has_any(type.first(star), {"const"}) ? Passing::const_span : Passing::span,
                   "BF_SPAN", pointer, qualifiers);
  }

  Job* job_;
  std::string_view name_;
  bool is_within_braces_;
  bool is_library_include_;
  std::string spelled_;
  std::string_view text_;  // all of `spelled_`
  std::vector<Token> tokens_;
  FileScope scope_;
  std::size_t copied_ = 0;
  std::size_t parentheses_ = 0;
};

// A value must not run on into the text after it, as a line break or an open comment would let it.
bool stays_on_its_line(const std::string& value) {
  if (value.find_first_of(std::string_view{"\r\n\0", 3}) != std::string::npos) return false;
  if (value.find("?\?/") != std::string::npos) return false;  // a backslash, as a trigraph
  const std::string text = cat("#define X ", value, "\nend");
  const std::vector<Token> tokens = tokenize(text);
  return tokens.size() == 2 && tokens.back().text == "end";
}

std::string definition(const Define& define) {
  if (!is_identifier(define.name)) {
    throw InvalidArgument{cat("Program: cannot define \"", define.name,
                              "\": a name is a letter or _, then letters, digits and _")};
  }
  if (!stays_on_its_line(define.value)) {
    throw InvalidArgument{cat("Program: cannot define ", define.name, " as \"", define.value,
                              "\": a value must end on its own line; use an include for more")};
  }
  return cat("#define ", define.name, " ", define.value, "\n");
}

}  // namespace

Translation translate(const Source& source, const TranslationOptions& options) {
  Job job{options};
  std::string defines = line_directive(1, "defines");
  for (const Define& define : options.defines) {
    const std::string line = definition(define);
    const std::vector<Token> tokens = tokenize(line);
    job.result.math.note(tokens);
    defines += cat(job.respelled(tokens.front()), "\n");
    job.guards.note_definition(define.name);
    job.names.note_user_macro(define.name);
  }
  job.result.text = job.respells() ? with_portable_spelling(defines) : defines;
  FileTranslator{job, source, false}.run();
  job.names.settle(job.result.text);
  return std::move(job.result);
}

// Escapes would not do: NVRTC hands a file's name on to its assembler without them.
std::string fit_for_quotes(std::string_view name) {
  std::string safe;
  for (const char c : name) {
    const bool plain = static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\' && c != '?';
    safe += plain ? c : '_';
  }
  return safe;
}

std::string describer_name(std::string_view kernel) { return cat("bf_describe_", kernel); }

std::string line_directive(std::size_t line, std::string_view file) {
  return cat("#line ", line, " \"", fit_for_quotes(file), "\"\n");
}

std::string library_text(const Source& file) {
  return cat(line_directive(1, cat("bifold/", file.name)), file.text, "\n");
}

}  // namespace bifold::detail
