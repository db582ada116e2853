#include <bifold/detail/inspection.hpp>

#include <array>

#include "hal/compiler/assemble.hpp"
#include "hal/compiler/diagnostics.hpp"
#include "hal/compiler/translator/lexer.hpp"
#include "hal/support/kernel_files.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

// The two backends' differ only in these two parts.
backend::Preludes preludes_of(Compiler compiler) {
  const std::string_view folder =
      compiler == Compiler::cuda ? "backends/cuda/" : "backends/opencl/";
  backend::Preludes preludes = backend::preludes();
  preludes.glue = kernel_file(cat(folder, "glue.kernel"));
  preludes.dialect = kernel_file(cat(folder, "dialect.kernel"));
  if (compiler == Compiler::opencl) {
    // Its glue has pushed the state of the warnings, and turned them off.
    preludes.glue = {preludes.glue.name, cat(preludes.glue.text, "#pragma clang diagnostic pop\n")};
  }
  return preludes;
}

}  // namespace

std::string text_for(const CompilerTarget& target, const Source& source,
                     const ProgramOptions& options, bool describes) {
  const backend::Description device{
      .info = {.name = "", .platform = "", .fp64 = true, .atomics64 = true},
      .capabilities = {.inline_ptx = target.has_subgroups}};
  return assemble(device, source, options,
                  {.describes = describes, .preludes = preludes_of(target.compiler)})
      .text;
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
