#include "algorithms/lsh/features.hpp"

#include <algorithm>
#include <bit>

#include "hal/runtime/allocation.hpp"
#include "hal/support/kernel_files.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t most_checking_groups = std::size_t{1} << 20U;

bool works_solo(const Queue& queue) { return queue.device().info().kind == DeviceKind::cpu; }

Features sparse_features(const Checks& check, std::string_view name, const SparseRows& rows) {
  if (!rows.values.empty() && rows.values.size() != rows.columns.size()) {
    check.refuse(name, " have ", counted(rows.columns.size(), "column"), " but ",
                 counted(rows.values.size(), "value"), "; give as many, or none");
  }
  return {true,
          SpanAccess::region(rows.offsets),
          SpanAccess::region(rows.columns),
          SpanAccess::region(rows.values),
          rows.columns.size(),
          std::max<std::size_t>(rows.offsets.size(), 1) - 1};
}

Features dense_features(const Checks& check, std::string_view name, const DenseRows& rows) {
  if (rows.width == 0 || rows.width >> 32U != 0)
    check.refuse(name, " are ", rows.width, " wide, but must be from 1 to 2^32 - 1");
  if (rows.values.size() % rows.width != 0) {
    check.refuse(name, " have ", counted(rows.values.size(), "value"),
                 ", which is no multiple of their width, ", rows.width);
  }
  return {
      false, {}, {}, SpanAccess::region(rows.values), rows.width, rows.values.size() / rows.width};
}

}  // namespace

Features Features::part(std::size_t first, std::size_t count) const {
  Features some = *this;
  some.rows = count;
  if (sparse)
    some.offsets = slice(offsets, first, count + 1);
  else
    some.values = slice(values, first * extent, count * extent);
  return some;
}

Features features_of(const Checks& check, std::string_view name, const FeatureRows& rows,
                     Similarity similarity) {
  if (similarity != Similarity::jaccard && similarity != Similarity::cosine)
    check.refuse("there is no similarity ", static_cast<int>(similarity));
  const auto* sparse = std::get_if<SparseRows>(&rows);
  if (sparse == nullptr && similarity == Similarity::jaccard)
    check.refuse(name, " are dense, but Jaccard's similarity is of sets; give SparseRows");
  Features made = sparse != nullptr ? sparse_features(check, name, *sparse)
                                    : dense_features(check, name, std::get<DenseRows>(rows));
  if (similarity == Similarity::jaccard) made.values = {};
  for (const Region& region : {made.offsets, made.columns, made.values})
    check.on_device({cat("a span of ", name), region});
  return made;
}

void check_contents(const Checks& check, Queue& queue, std::string_view name,
                    const Features& rows) {
  if (rows.rows == 0) return;
  const KernelState& kernel = search_kernels(queue, similarity_recipe)[check_rows_kernel];
  const std::string message = cat("one of ", name,
                                  " has offsets that fall or pass the end, columns that do not "
                                  "ascend, or a value that is not finite");
  run(queue, kernel,
      whole_groups(std::min(rows.rows, most_checking_groups), team_size(queue, kernel, 128)),
      rows.offsets, rows.columns, rows.values, rows.extent, std::uint64_t{rows.rows},
      FaultArgument{message, check.call()});
}

std::size_t team_size(const Queue& queue, const KernelState& kernel, std::size_t on_a_gpu) {
  return works_solo(queue) ? 1 : std::bit_floor(groups_of_up_to(on_a_gpu, kernel, 1).items()[0]);
}

const Builtin& search_kernels(const Queue& queue, RecipeMaker maker, bool local_table) {
  return builtin(queue, maker, {works_solo(queue) ? 1U : 0U, local_table ? 1U : 0U});
}

ProgramSpec search_recipe(const Source& source, const RecipeKey& key,
                          std::vector<std::string> kernels) {
  return {
      source, {.defines = {{"SOLO", cat(key[0])}, {"IN_LOCAL", cat(key[1])}}}, std::move(kernels)};
}

ProgramSpec similarity_recipe(const RecipeKey& key) {
  return search_recipe(
      kernel_file("algorithms/lsh/similarity.kernel"), key,
      {"check_rows", "measure_rows", "score_pairs", "keep_scores", "unpack_matches"});
}

}  // namespace bifold::detail
