#include <bifold/detail/inspection.hpp>
#include <bifold/error.hpp>

#include <array>

#include "hal/compiler/assemble.hpp"
#include "hal/compiler/diagnostics.hpp"
#include "hal/compiler/lexer.hpp"
#include "hal/support/kernel_files.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

void replace_prelude(std::string& text, const Source& old, std::string_view replacement) {
  const std::string_view old_text = old.text;
  const std::size_t at = text.find(old_text);
  if (at == std::string::npos) throw BuildError{cat("the assembled text lacks ", old.name)};
  text.replace(at, old_text.size(), replacement);
}

std::string prelude_of(Compiler compiler, std::string_view part) {
  const Source& file = kernel_file(
      cat("backends/", compiler == Compiler::cuda ? "cuda/" : "opencl/", part, ".kernel"));
  return cat("\n", line_directive(1, cat("bifold/", file.name)), file.text);
}

}  // namespace

std::string text_for(const CompilerTarget& target, const Source& source,
                     const ProgramOptions& options, bool describes) {
  const backend::Description device{
      .info = {.name = "", .platform = "", .fp64 = true, .atomics64 = true},
      .capabilities = {.inline_ptx = target.has_subgroups}};
  std::string text = assemble(device, source, options, 0, false, describes).text;

  // The texts of the two backends differ only in these.
  const backend::Preludes linked = backend::preludes();
  std::string glue = prelude_of(target.compiler, "glue");
  // OpenCL's glue has pushed the state of the warnings, and turned them off.
  if (target.compiler == Compiler::opencl) glue += "\n#pragma clang diagnostic pop\n";
  replace_prelude(text, linked.dialect, prelude_of(target.compiler, "dialect"));
  replace_prelude(text, linked.glue, glue);
  return text;
}

std::vector<std::string> included_names(std::string_view text) {
  std::vector<std::string> names;
  for (const Token& token : tokenize(without_byte_order_mark(text))) {
    const std::vector<Token> words = words_of(token);
    if (words.size() < 2 || words.front().text != "include") continue;
    const std::string_view enclosed{words[1].text.data(),
                                    words.back().text.data() + words.back().text.size()};
    if (enclosed.size() > 2) names.emplace_back(enclosed.substr(1, enclosed.size() - 2));
  }
  return names;
}

std::string name_in_messages(std::string_view name) { return fit_for_quotes(name); }

std::string reworded_message(std::string_view message) {
  const std::array files{Source{"file", ""}};
  const std::array warnings{backend::Diagnostic{backend::Diagnostic::Severity::warning, "file", 1,
                                                0, std::string{message}}};
  const std::string described = describe_warnings(warnings, files).at(0);
  return described.substr(described.find(' ') + 1);
}

}  // namespace bifold::detail
