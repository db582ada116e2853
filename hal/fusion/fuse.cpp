#include "hal/fusion/fuse.hpp"

#include <bifold/error.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <set>
#include <utility>

#include "hal/compiler/compiled_program.hpp"
#include "hal/compiler/translator/lexer.hpp"
#include "hal/fusion/components.hpp"
#include "hal/fusion/expression_text.hpp"
#include "hal/fusion/name_isolation.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/kernel_files.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

using Names = std::set<std::string, std::less<>>;

constexpr std::array<std::string_view, 11> complex_names{
    "c32",    "c64",      "make_c32", "make_c64",        "real_part", "imag_part",
    "negate", "multiply", "divide",   "squared_modulus", "modulus"};
constexpr std::array<std::string_view, 3> complex_or_linalg_names{"add", "subtract", "conjugate"};

std::string spelled(const Element& element) {
  if (element.type.kind != Kind::record) return type_name(element.type);
  if (is_identifier(element.name)) return std::string{element.name};
  throw InvalidArgument{cat("the dialect_name \"", element.name, "\" is not an identifier")};
}

bool is_integer(const Type& type) {
  return type.lanes == 1 &&
         (type.kind == Kind::signed_integer || type.kind == Kind::unsigned_integer);
}

bool is_real(const Type& type) { return type.lanes == 1 && type.kind == Kind::floating; }

// Defines `bf_to_` for that type of number.
std::string conversions_to(std::string_view type) {
  return cat(type.starts_with('f') ? "BF_FLOAT" : "BF_INTEGER", "_RESULT(", type, ")\n");
}

// Operands are renamed, so that any name that builds on one backend builds on the other.
std::string inner_name(std::string_view name) { return cat("bf_operand_", name); }

std::string parameter_for(const Term& term) {
  const std::string type = cat("bf_type_of_", term.name);
  return cat(term.role == Role::value ? type : cat("GLOBAL const ", type, "*"), " ",
             inner_name(term.name));
}

void check_terms(const Formula& formula) {
  Names seen;
  for (const Term& term : formula.terms) {
    if (!is_identifier(term.name) || lower_case(term.name).starts_with("bf_")) {
      throw InvalidArgument{cat("an operand cannot be named \"", term.name,
                                "\": a name is a letter or _, then letters, digits and _, and "
                                "does not start with bf_")};
    }
    if (term.name == "index") {
      throw InvalidArgument{"an operand cannot be named \"index\": that is the element's index"};
    }
    if (!seen.insert(term.name).second) {
      throw InvalidArgument{cat("two operands are named \"", term.name, "\"")};
    }
  }
}

// Finds the functions, types and macros that a text declares, and those of Bifold's that it may
// use.
void sort_names(std::string_view text, Names& declared, Names& used) {
  for (const std::string_view name : macros_in(text)) declared.emplace(name);
  const std::vector<Token> tokens = tokenize(text);
  int depth = 0;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    const std::string_view word = tokens[at].text;
    const std::string_view next = tokens[at + 1].text;
    if (word == "{") ++depth;
    if (word == "}") --depth;
    if (depth == 0 && (next == "(" || next == ";")) declared.emplace(word);
    if (next == "(" || word == "c32" || word == "c64") used.emplace(word);
  }
}

/// Writes the user's part of a fused program.
class Fuser {
 public:
  Fuser(ProgramSpec& spec, const Fusion& fusion) : spec_{&spec}, fusion_{fusion} {
    if (const Fold* fold = fusion.fold) {
      elements_.push_back(*fold);
      auto& combination = combination_.emplace(fold->custom ? fold->custom->expression
                                                            : builtin_combination(*fold));
      if (fold->custom) {
        add_definitions(*fold->custom);
        saturate_casts(combination);
        if (is_integer(fold->type)) conversions_.insert(conversions_to(spelled(*fold)));
      }
    }
    if (const Formula* formula = fusion.formula) {
      check_terms(*formula);
      expression_.emplace(formula->text.expression);
      expression_->rename("index", inner_name("index"));
      for (const Term& term : formula->terms) {
        elements_.push_back(term.element);
        expression_->rename(term.name, inner_name(term.name));
      }
      saturate_casts(*expression_);
      if (const std::optional<Element>& result = fusion.result) {
        elements_.push_back(*result);
        if (is_integer(result->type) || is_real(result->type)) {
          conversions_.insert(conversions_to(spelled(*result)));
        }
      }
      add_definitions(formula->text);
    }
  }

  std::string text() {
    const Names wanted = undeclared_names();
    std::string definitions;
    for (const Text* file : files_) definitions += cat(file->definitions, "\n");
    const std::string linalg = linalg_declarations(elements_, wanted, definitions);
    const bool complex = may_be_complex(wanted, !linalg.empty());
    std::string text = complex ? "#include <bifold/complex.kernel>\n" : "";
    if (std::ranges::any_of(wanted, [](const auto& name) { return name.starts_with("strict_"); })) {
      text += "#include <bifold/math.kernel>\n";
    }
    text += including(kernel_file("hal/fusion/results.kernel"));
    if (complex) text += including(kernel_file("hal/fusion/operators.kernel"));
    for (const std::string& each : conversions_) text += each;
    text += linalg;
    if (complex && !linalg.empty())
      text += including(kernel_file("hal/fusion/vector_operators.kernel"));
    const MacroIsolation isolation = isolate_macros(definitions);
    text += isolation.before;
    for (const Text* file : files_) text += including({file->file, file->definitions});
    text += layout_checks();

    const auto written = [&](const ExpressionText& each) {
      return complex ? each.with_calls() : each.plain();
    };
    if (combination_) text += fold_part(written(*combination_));
    if (expression_) text += formula_part(written(*expression_));
    return cat(text, isolation.after, "BF_END_CHECKS\n");
  }

 private:
  void saturate_casts(ExpressionText& text) {
    for (const std::string& type : text.saturate_casts()) conversions_.insert(conversions_to(type));
  }

  void add_definitions(const Text& text) {
    const bool known = !files_.empty() && files_.front()->definitions == text.definitions;
    if (!known && !text.definitions.empty()) files_.push_back(&text);
  }

  // Those that are used, and that the definitions do not declare.
  [[nodiscard]] Names undeclared_names() const {
    Names names;
    for (const auto* each : {&combination_, &expression_}) {
      if (!*each) continue;
      for (const std::string& name : (*each)->names()) names.insert(name);
    }
    Names declared;
    for (const Text* file : files_) sort_names(file->definitions, declared, names);
    for (const std::string& name : declared) names.erase(name);
    return names;
  }

  [[nodiscard]] bool may_be_complex(const Names& wanted, bool has_linalg) const {
    using std::ranges::any_of;
    const auto is_wanted = [&](std::string_view name) { return wanted.contains(name); };
    return any_of(elements_, [](const Element& each) { return each.type.kind == Kind::complex; }) ||
           any_of(complex_names, is_wanted) ||
           (!has_linalg && any_of(complex_or_linalg_names, is_wanted)) ||
           any_of(files_, [](const Text* file) {
             return file->definitions.find("bifold/complex.kernel") != std::string::npos;
           });
  }

  // Under a name that is fit for a directive, and that no other file has.
  std::string including(const Source& file) {
    std::string name{file.name.empty() ? "definitions" : file.name};
    std::ranges::replace_if(
        name, [](char c) { return static_cast<unsigned char>(c) < ' ' || c == '"' || c == '\\'; },
        '_');
    std::vector<Source>& includes = spec_->options.includes;
    while (std::ranges::count(includes, name, &Source::name) != 0 || name == "fused" ||
           name.starts_with("bifold/")) {
      name.insert(0, "./");
    }
    includes.push_back({name, file.text});
    return cat("#include \"", name, "\"\n");
  }

  [[nodiscard]] std::string layout_checks() const {
    Names checks;
    for (const Element& each : elements_) {
      if (each.type.kind != Kind::record) continue;
      const std::string name = spelled(each);
      const auto [kind, lanes, size, alignment] = each.type;
      checks.insert(cat("typedef char bf_", name, "_must_be_", size, "_bytes_aligned_to_",
                        alignment, "_as_on_the_host[sizeof(", name, ") == ", size,
                        " && __alignof__(", name, ") == ", alignment, " ? 1 : -1];\n"));
    }
    std::string text;
    for (const std::string& check : checks) text += check;
    return text;
  }

  [[nodiscard]] std::string fold_part(std::string combination) const {
    const std::string type = spelled(*fusion_.fold);
    const Fold& fold = *fusion_.fold;
    if (fold.type.kind == Kind::complex || (fold.custom && is_integer(fold.type))) {
      combination = cat("bf_to_", type, "((", combination, "))");
    }
    const std::string body =
        fold.by_components ? adding_components(fold.components) : cat("return ", combination, ";");
    return cat("typedef ", type, " bf_T;\n", line_directive(1, "operator"),
               "BF_INLINE bf_T bf_combine(bf_T a, bf_T b) { ", body, " }\n",
               "BF_INLINE void bf_store_total(GLOBAL bf_T* bf_at, bf_T bf_total) { ",
               fusion_.fold->storing, "; }\n");
  }

  [[nodiscard]] std::string formula_part(const std::string& expression) const {
    std::string types;
    std::string members;
    std::string values;
    std::string loads;
    std::string reads;
    for (const Term& term : fusion_.formula->terms) {
      const std::string name = inner_name(term.name);
      const std::string type = cat("bf_type_of_", term.name);
      const std::array<std::string_view, 4> places{
          "[bf_operand_index]", "[bf_operand_index - (bf_operand_index != 0)]", "[0]", ""};
      types += cat("typedef ", spelled(term.element), " ", type, ";\n");
      members += cat(parameter_for(term), "; ");
      const std::string read =
          cat("bf_operands.", name, places.at(static_cast<std::size_t>(term.role)));
      // A struct is read where it is used, as NVIDIA's OpenCL compiler is slow to copy padding.
      const bool is_loaded = term.role != Role::value && term.element.type.kind != Kind::record;
      if (is_loaded) {
        values += cat(type, " ", name, "; ");
        loads += cat("bf_values->", name, " = ", read, "; ");
      }
      reads +=
          cat("const ", type, " ", name, " = ", is_loaded ? cat("bf_values->", name) : read, ";\n");
    }

    std::string result = "bool";
    std::string value = cat("(", expression, ") != 0");
    if (fusion_.result) {
      const Type& type = fusion_.result->type;
      const bool converts = type.kind != Kind::record && type.lanes == 1;
      result = spelled(*fusion_.result);
      value = converts ? cat("bf_to_", result, "((", expression, "))") : expression;
    }
    const std::string_view parameters = "bf_Operands bf_operands, u64 bf_operand_index";
    return cat(types, "typedef struct { u32 bf_none; ", members, "} bf_Operands;\n",  //
               "typedef ", result, " bf_Result;\n", "typedef struct { u32 bf_none; ", values,
               "} bf_Loaded;\n", "BF_INLINE void bf_load_operands(", parameters,
               ", bf_Loaded* bf_values) { ", loads, "}\n", "BF_INLINE bf_Result bf_evaluate(",
               parameters, ", const bf_Loaded* bf_values) {\n", reads,
               line_directive(1, "expression"), "return ", value, "; }\n",
               "BF_INLINE bf_Result bf_element(", parameters, ") { bf_Loaded bf_values;\n",
               "bf_load_operands(bf_operands, bf_operand_index, &bf_values);\n",
               "return bf_evaluate(bf_operands, bf_operand_index, &bf_values); }\n");
  }

  ProgramSpec* spec_;
  Fusion fusion_;
  std::vector<Element> elements_;
  std::vector<const Text*> files_;
  Names conversions_;
  std::optional<ExpressionText> combination_;
  std::optional<ExpressionText> expression_;
};

// Gives the library's kernels reserved names, and a parameter for each term.
std::string with_operands(std::string_view text, const Formula* formula) {
  std::string parameters;
  std::string members;
  for (const Term& term : formula != nullptr ? std::span{formula->terms} : std::span<Term>{}) {
    parameters += cat(", ", parameter_for(term));
    members += cat(", ", inner_name(term.name));
  }

  std::string result;
  const auto copy_up_to = [&](const Token& token) {
    const auto length = static_cast<std::size_t>(token.text.data() - text.data());
    result += text.substr(0, length);
    text.remove_prefix(length);
  };
  const std::vector<Token> tokens = tokenize(text);
  bool in_header = false;
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    const std::string_view last = tokens[at - 1].text;
    in_header = last == "KERNEL" || (in_header && last != "{");
    if (in_header && last == "void") {
      copy_up_to(tokens[at]);
      result += fused_kernel_prefix;
    } else if (in_header && tokens[at].text == "Operands") {
      copy_up_to(tokens[at - 1]);
      const std::string_view replaced = text.substr(0, text.find('{') + 1);
      result += cat(parameters, ") { const Operands operands = {0", members, "};",
                    std::string(count_lines(replaced), '\n'));
      text.remove_prefix(replaced.size());
    }
  }
  return cat(result, text);
}

std::string names_for_library(const Fusion& fusion) {
  std::string text = cat("#define HAS_FORMULA ", fusion.formula != nullptr ? 1 : 0, "\n");
  if (fusion.formula == nullptr) text += "typedef struct { u32 bf_none; } bf_Operands;\n";
  text += "#define Operands bf_Operands\n#define Result bf_Result\n#define element bf_element\n";
  for (std::size_t k = 0; fusion.formula != nullptr && k < fusion.formula->terms.size(); ++k)
    text += cat("#define TERM_", k + 1, " ", inner_name(fusion.formula->terms[k].name), "\n");
  if (const Fold* fold = fusion.fold) {
    const bool has_identity = !fold->custom && fold->type.kind != Kind::complex;
    text += cat("#define T bf_T\n#define combine bf_combine\n#define store_total bf_store_total\n",
                "#define T_BYTES ", fold->type.size, "\n#define T_WORDS ",
                divide_up(fold->type.size, 4), "\n#define ALWAYS_SEEDED ", has_identity ? 1 : 0,
                "\n#define T_ALIGNMENT ", fold->type.alignment, "\n#define T_IS_RECORD ",
                fold->type.kind == Kind::record ? 1 : 0, "\n");
  }
  return text;
}

/// Appends parts so that no two lists of them give the same text.
struct Signature {
  void add(std::size_t number) {
    const auto bytes = std::bit_cast<std::array<char, sizeof number>>(number);
    text.append(bytes.data(), bytes.size());
  }
  void add(std::string_view part) {
    add(part.size());
    text += part;
  }
  void add(const Element& element) {
    const auto [kind, lanes, size, alignment] = element.type;
    add((std::size_t{size} << 32U) | (alignment << 8U) | (lanes << 4U) |
        static_cast<unsigned>(kind));
    add(element.name);
    add(element.components.name);
    text += element.named_by_bifold ? 'b' : 'u';
  }
  void add(const Text& part) {
    add(part.expression);
    add(part.definitions);
  }

  std::string text;
};

}  // namespace

std::string builtin_combination(const Fold& fold) {
  if (fold.op == Op::min) return "min(a, b)";
  if (fold.op == Op::max) return "max(a, b)";
  if (fold.type.kind != Kind::signed_integer) return "a + b";
  const std::string bits = cat("(u", 8 * fold.type.size, ")");  // so that overflow is defined
  return cat(bits, "a + ", bits, "b");
}

std::string signature_of(const Fusion& fusion) {
  Signature signature;
  signature.text.reserve(256);
  if (const Fold* fold = fusion.fold) {
    signature.text += fold->custom ? 'c' : static_cast<char>(fold->op);
    signature.add(*fold);
    if (fold->custom) {
      signature.text += fold->by_components ? 'e' : 'w';
      signature.add(*fold->custom);
      signature.add(fold->storing);
    }
  }
  if (const Formula* formula = fusion.formula) {
    signature.text += 'f';
    signature.add(formula->text);
    signature.add(fusion.result.value_or(Element{}));
    for (const Term& term : formula->terms) {
      signature.add(term.name);
      signature.add(static_cast<std::size_t>(term.role));
      signature.add(term.element);
    }
  }
  return std::move(signature.text);
}

ProgramSpec fuse(ProgramSpec library, const Fusion& fusion) {
  ProgramSpec spec = std::move(library);
  const std::string file{spec.source.name};
  spec.options.includes.push_back({file, with_operands(spec.source.text, fusion.formula)});
  std::string reserved;
  for (const Source& each : spec.options.includes) reserved += reserving_names(each.text);

  std::string text = cat(Fuser{spec, fusion}.text(), reserved, names_for_library(fusion));
  for (const Define& define : std::exchange(spec.options.defines, {})) {
    text += cat("#define ", define.name, " ", define.value, "\n");
  }
  spec.source = {"fused", cat(text, "#include \"", file, "\"\n")};
  return spec;
}

bool is_plain(const Formula& formula, const Element& element) noexcept {
  if (formula.terms.size() != 1 || !formula.text.definitions.empty()) return false;
  const Term& term = formula.terms.front();
  return formula.text.expression == "x" && term.name == "x" && term.role == Role::vector &&
         term.element.type == element.type && term.element.name == element.name;
}

}  // namespace bifold::detail
