#include "algorithms/similarity/features.hpp"

#include <algorithm>

#include "algorithms/similarity/programs.hpp"

namespace bifold::detail {
namespace {

Features sparse_features(const Checks& check, std::string_view name, const SparseRows& rows) {
  if (!rows.values.empty() && rows.values.size() != rows.columns.size()) {
    check.refuse(name, " have ", counted(rows.columns.size(), "column"), " but ",
                 counted(rows.values.size(), "value"), "; give as many, or none");
  }
  return {true,        rows.offsets,        rows.columns,
          rows.values, rows.columns.size(), std::max<std::size_t>(rows.offsets.size(), 1) - 1};
}

Features dense_features(const Checks& check, std::string_view name, const DenseRows& rows) {
  if (rows.width == 0 || rows.width >> 32U != 0)
    check.refuse(name, " are ", rows.width, " wide, but must be from 1 to 2^32 - 1");
  if (rows.values.size() % rows.width != 0) {
    check.refuse(name, " have ", counted(rows.values.size(), "value"),
                 ", which is no multiple of their width, ", rows.width);
  }
  return {false, {}, {}, rows.values, rows.width, rows.values.size() / rows.width};
}

}  // namespace

Features Features::part(std::size_t first, std::size_t count) const {
  Features some = *this;
  some.rows = count;
  if (sparse)
    some.offsets = offsets.subspan(first, count + 1);
  else
    some.values = values.subspan(first * extent, count * extent);
  return some;
}

Features features_of(const Checks& check, std::string_view name, const FeatureRows& rows,
                     Similarity similarity) {
  if (similarity != Similarity::jaccard && similarity != Similarity::cosine &&
      similarity != Similarity::euclidean)
    check.refuse("there is no similarity ", static_cast<int>(similarity));
  const auto* sparse = std::get_if<SparseRows>(&rows);
  if (sparse == nullptr && similarity == Similarity::jaccard)
    check.refuse(name, " are dense, but Jaccard's similarity is of sets; give SparseRows");
  if (sparse != nullptr && similarity == Similarity::euclidean)
    check.refuse(name, " are sparse, but the Euclidean distance is for DenseRows");
  Features made = sparse != nullptr ? sparse_features(check, name, *sparse)
                                    : dense_features(check, name, std::get<DenseRows>(rows));
  if (similarity == Similarity::jaccard) made.values = {};
  for (const Region& region : {SpanAccess::region(made.offsets), SpanAccess::region(made.columns),
                               SpanAccess::region(made.values)})
    check.on_device({cat("a span of ", name), region});
  return made;
}

std::string bad_row_message(std::string_view name) {
  return cat("one of ", name,
             " has offsets that fall or pass the end, columns that do not ascend, or a value that "
             "is not finite");
}

void check_contents(const Checks& check, Queue& queue, std::string_view name,
                    const Features& rows) {
  if (rows.rows == 0) return;
  const auto check_rows = feature_kernel<u64, FaultArgument>(matches_program(queue), "check_rows");
  const std::size_t groups = std::min(rows.rows, similarity_tuning::most_checking_groups);
  check_rows(queue,
             cooperative_groups(queue, check_rows, groups, similarity_tuning::checking_group_size),
             rows.offsets, rows.columns, rows.values, rows.extent, rows.rows,
             FaultArgument{bad_row_message(name), check.call()});
}

}  // namespace bifold::detail
