#include "checker.hpp"

#include <bifold/detail/inspection.hpp>
#include <bifold/error.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <optional>
#include <utility>

#include "rules.hpp"
#include "unit.hpp"

namespace check {
namespace {

bool is_error(const Finding& finding) { return finding.rule == error_rule; }

/// What one target's compiler, and the rules, make of a program.
struct Verdict {
  CompilerTarget target;
  std::vector<Finding> findings;
  bool meets_error_directive = false;
};

Verdict verdict_of(const ProgramFiles& files, const bifold::ProgramOptions& options,
                   const CompilerTarget& target) {
  const auto parse = [&](bool describes) {
    return Unit{files, target,
                bifold::detail::text_for(target, files.main().source(), options, describes)};
  };
  const Unit unit = parse(true);
  std::vector<Finding> findings = unit.diagnostics();
  // The kernels that describe parameters repeat a header's errors, at the wrong place.
  if (std::ranges::any_of(findings, is_error)) {
    std::vector<Finding> plain = parse(false).diagnostics();
    if (std::ranges::any_of(plain, is_error)) findings = std::move(plain);
  }

  Report report{unit};
  check_portability(report);
  if (options.arithmetic == bifold::Arithmetic::strict) check_same_bits(report);
  findings.insert(findings.end(), report.findings().begin(), report.findings().end());
  return {target, std::move(findings), unit.meets_error_directive()};
}

std::vector<Verdict> verdicts_of(const ProgramFiles& files, const bifold::ProgramOptions& options) {
  const bool names_subgroups =
      std::ranges::any_of(std::array{"subgroup_", "SUBGROUP", "device_fence", "DEVICE_FENCE"},
                          [&](std::string_view name) { return files.mentions(name); });
  const auto on = [&](Compiler compiler, bool has_subgroups) {
    return verdict_of(files, options, {compiler, has_subgroups});
  };
  if (!names_subgroups) return {on(Compiler::opencl, false), on(Compiler::cuda, true)};

  std::vector<Verdict> verdicts{on(Compiler::opencl, true), on(Compiler::cuda, true)};
  for (const Compiler compiler : {Compiler::opencl, Compiler::cuda}) {
    // With an #error, the text says that it is not meant for such a device.
    Verdict plain = on(compiler, false);
    if (!plain.meets_error_directive) verdicts.push_back(std::move(plain));
  }
  return verdicts;
}

/// The first error on a line, and which targets have any there.
class Refusal {
 public:
  void add(const Finding& error, const CompilerTarget& target) {
    if (!first_ || error.place.column < first_->place.column) first_ = error;
    (target.compiler == Compiler::opencl ? by_opencl_ : by_cuda_) = true;
    with_subgroups_ = with_subgroups_ || target.has_subgroups;
  }

  [[nodiscard]] Finding finding() const {
    const Finding& error = first_.value();  // NOLINT(bugprone-unchecked-optional-access)
    if (by_opencl_ && by_cuda_ && with_subgroups_) return error;
    const std::string who = !by_cuda_     ? "OpenCL"
                            : !by_opencl_ ? "CUDA"
                                          : "a device without sub-groups";
    return {error.place, who + " refuses this: " + error.message, std::string{portability_rule}};
  }

 private:
  std::optional<Finding> first_;
  bool by_opencl_ = false;
  bool by_cuda_ = false;
  bool with_subgroups_ = false;
};

std::vector<Finding> merged(const std::vector<Verdict>& verdicts) {
  std::map<std::pair<std::string, std::size_t>, Refusal> refusals;
  for (const Verdict& verdict : verdicts) {
    for (const Finding& each : verdict.findings) {
      if (is_error(each)) refusals[{each.place.path, each.place.line}].add(each, verdict.target);
    }
  }
  std::vector<Finding> findings;
  findings.reserve(refusals.size());
  for (const auto& [line, refusal] : refusals) findings.push_back(refusal.finding());

  for (const Verdict& verdict : verdicts) {
    for (const Finding& each : verdict.findings) {
      // One compiler's error is often the other's warning.
      const bool is_told = each.is_warning && refusals.contains({each.place.path, each.place.line});
      if (!is_error(each) && !is_told) add_once(findings, each);
    }
  }
  return findings;
}

// The translator's errors have the form "name:line: message".
Finding translators_error(const ProgramFiles& files, std::string_view text) {
  for (const File& file : files.all()) {
    const std::string start = std::string{file.source().name} + ':';
    if (!text.starts_with(start)) continue;
    std::size_t line = 0;
    const char* const end = text.data() + text.size();
    const std::string_view rest{std::from_chars(text.data() + start.size(), end, line).ptr, end};
    if (line == 0 || !rest.starts_with(": ")) continue;
    const std::size_t indent = file.line(line).find_first_not_of(" \t");
    return {{file.path(), line, indent == std::string_view::npos ? 1 : indent + 1},
            std::string{rest.substr(2)},
            std::string{error_rule}};
  }
  return {{files.main().path()}, std::string{text}, std::string{error_rule}};
}

std::vector<Finding> check_with(const ProgramFiles& files, const bifold::ProgramOptions& options) {
  try {
    std::vector<Finding> findings = merged(verdicts_of(files, options));
    std::erase_if(findings, [&](const Finding& finding) { return files.allows(finding); });
    return findings;
  } catch (const bifold::BuildError& error) {
    return {translators_error(files, error.what())};
  }
}

bifold::ProgramOptions for_element(bifold::ProgramOptions options, const std::string& element) {
  options.defines.insert(options.defines.begin(),
                         {{"Element", element},
                          {"Real", 'f' + element.substr(1)},
                          {"BIFOLD_ELEMENT_IS_COMPLEX", element.starts_with('c') ? "1" : "0"}});
  return options;
}

std::vector<Finding> check_family(const ProgramFiles& files, const bifold::ProgramOptions& options,
                                  const std::vector<std::string>& elements) {
  std::vector<Finding> findings;
  std::vector<std::vector<std::string>> found_for;  // beside `findings`
  for (const std::string& element : elements) {
    for (const Finding& finding : check_with(files, for_element(options, element))) {
      const auto is_same = [&](const Finding& old) { return is_repeat(old, finding); };
      const auto index =
          static_cast<std::size_t>(std::ranges::find_if(findings, is_same) - findings.begin());
      if (index == findings.size()) {
        findings.push_back(finding);
        found_for.emplace_back();
      }
      found_for[index].push_back(element);
    }
  }
  for (std::size_t i = 0; i < findings.size(); ++i) {
    if (found_for[i].size() == elements.size()) continue;
    std::string list;
    for (const std::string& element : found_for[i]) list += (list.empty() ? "" : ", ") + element;
    findings[i].message.insert(0, "for " + list + ": ");
  }
  return findings;
}

}  // namespace

std::vector<Finding> check_program(const ProgramFiles& files, const Settings& settings) {
  bifold::ProgramOptions options{
      .arithmetic = settings.is_fast ? bifold::Arithmetic::fast : bifold::Arithmetic::strict,
      .defines = settings.defines};
  for (const File& file : files.all()) options.includes.push_back(file.source());
  return settings.elements.empty() ? check_with(files, options)
                                   : check_family(files, options, settings.elements);
}

}  // namespace check
