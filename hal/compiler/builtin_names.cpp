#include "hal/compiler/builtin_names.hpp"

#include <algorithm>
#include <array>

#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

// CUDA has each with a final `f` too.
constexpr std::string_view maths =
    " acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt cos cosh cospi"
    " cyl_bessel_i0 cyl_bessel_i1 erf erfc erfcinv erfcx erfinv exp exp10 exp2 expm1 fabs fdim"
    " fdivide fmax fmin fmod fract frexp hypot ilogb j0 j1 jn ldexp lgamma lgamma_r llrint llround"
    " log log10 log1p log2 logb lrint lround mad maxmag minmag modf nan nearbyint nextafter norm"
    " norm3d norm4d normcdf normcdfinv pow pown powr rcbrt remainder remquo rhypot rnorm rnorm3d"
    " rnorm4d rootn round rsqrt scalbln scalbn sin sincos sincospi sinh sinpi tan tanh tanpi tgamma"
    " y0 y1 yn ";

constexpr std::string_view other_names =
    // OpenCL C
    " abs_diff add_sat all any barrier bitselect cross degrees distance dot fast_distance"
    " fast_length fast_normalize hadd isequal isfinite isgreater isgreaterequal isinf isless"
    " islessequal islessgreater isnan isnormal isnotequal isordered isunordered length mad24 mad_hi"
    " mad_sat mem_fence mix mul24 normalize prefetch radians read_mem_fence rhadd rotate select"
    " shuffle shuffle2 sign signbit smoothstep step sub_sat upsample write_mem_fence ctz"
    " atomic_inc atomic_dec atomic_xchg atomic_cmpxchg atomic_load atomic_store wait_group_events"
    " uchar ushort uint ulong event_t sampler_t"
    // CUDA
    " ceilf copysignf floorf fmaf rintf sqrtf truncf labs llabs llmax llmin ullmax ullmin umax umin"
    " clock clock64 dim3 free malloc memcpy memset saturate ";

constexpr std::array<std::string_view, 19> families{
    "as_",        "async_work_group_", "atom_",      "convert_", "get_enqueued_", "get_global_",
    "get_group_", "get_image_",        "get_local_", "get_num_", "get_work_",     "half_",
    "native_",    "read_image",        "sub_group_", "vload",    "vstore",        "work_group_",
    "write_image"};

// Those of vectors such as `float4`, which CUDA makes with `make_float4`.
constexpr std::string_view lane_types =
    " char uchar short ushort int uint long ulong longlong ulonglong half float double ";

bool is_listed(std::string_view list, std::string_view name) {
  return list.find(cat(" ", name, " ")) != std::string_view::npos;
}

bool is_vector_name(std::string_view name) {
  if (name.starts_with("make_")) name.remove_prefix(5);
  const std::size_t lanes = name.find_last_not_of("0123456789") + 1;
  return lanes != name.size() && is_listed(lane_types, name.substr(0, lanes));
}

/// What has been seen of the declaration that is being read, outside all braces.
struct Statement {
  bool is_function = false;
  bool is_typedef = false;
  bool is_enum = false;
  bool overloads = false;  ///< It adds to the built-in, as only one backend's language can.

  void note(std::string_view word) {
    is_function = is_function || word == "DEVICE";
    is_typedef = is_typedef || word == "typedef";
    is_enum = is_enum || word == "enum";
    overloads = overloads || word == "overloadable" || word == "template";
  }
};

/// The brackets that are open. Each branch of an `#if` starts where the first one did.
class Nesting {
 public:
  void pass(const Token& token) {
    if (token.kind == Token::Kind::directive) return branch(token);
    if (token.text == "{") ++now_.braces;
    if (token.text == "}" && now_.braces != 0) --now_.braces;
    if (token.text == "(") ++now_.parentheses;
    if (token.text == ")" && now_.parentheses != 0) --now_.parentheses;
  }

  [[nodiscard]] std::size_t braces() const noexcept { return now_.braces; }
  [[nodiscard]] std::size_t parentheses() const noexcept { return now_.parentheses; }

 private:
  struct Depth {
    std::size_t braces = 0;
    std::size_t parentheses = 0;
  };

  void branch(const Token& directive) {
    const std::vector<Token> words = words_of(directive);
    const std::string_view command = words.empty() ? "" : words.front().text;
    if (command.starts_with("if")) conditions_.push_back(now_);
    if (conditions_.empty()) return;
    if (command.starts_with("el")) now_ = conditions_.back();
    if (command == "endif") conditions_.pop_back();
  }

  Depth now_;
  std::vector<Depth> conditions_;
};

bool stands_as_declared(const Statement& statement, const Nesting& nesting,
                        std::string_view previous, std::string_view next) {
  if (nesting.parentheses() != 0) return false;
  if (nesting.braces() != 0) {
    return statement.is_enum && nesting.braces() == 1 && (previous == "{" || previous == ",");
  }
  if (previous == "struct" || previous == "union" || previous == "enum") return true;
  if (statement.is_function) return next == "(" && !statement.overloads;
  return statement.is_typedef &&
         (next == ";" || next == "," || next == "[" || next == "__attribute__");
}

}  // namespace

bool is_builtin_name(std::string_view name) {
  return is_listed(maths, name) || is_listed(other_names, name) || is_vector_name(name) ||
         (name.ends_with('f') && is_listed(maths, name.substr(0, name.size() - 1))) ||
         std::ranges::any_of(families,
                             [&](std::string_view each) { return name.starts_with(each); });
}

std::vector<const Token*> declared_builtin_names(std::span<const Token> tokens) {
  std::vector<const Token*> declared;
  Statement statement;
  Nesting nesting;
  std::string_view previous;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.kind == Token::Kind::identifier &&
        stands_as_declared(statement, nesting, previous, tokens[at + 1].text) &&
        is_builtin_name(token.text)) {
      declared.push_back(&token);
    }
    if (nesting.braces() == 0) {
      statement.note(token.text);
      const bool opens_a_body = token.text == "{" && previous == ")" && !statement.is_typedef;
      if (token.text == ";" || opens_a_body) statement = {};
    }
    nesting.pass(token);
    if (token.kind != Token::Kind::directive) previous = token.text;
  }
  return declared;
}

// PoCL's built-ins are macros.
std::string renaming_directives(std::string_view name) {
  return cat("#undef ", name, "\n#define ", name, " ", user_prefix, name, "\n");
}

}  // namespace bifold::detail
