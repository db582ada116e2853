#include "device_features.hpp"

#include <bifold/transfer.hpp>

#include <variant>

namespace cli {

bifold::FeatureRows upload_features(bifold::Queue& queue, const formats::Features& features,
                                    bifold::Similarity similarity) {
  if (const auto* dense = std::get_if<formats::DenseFeatures>(&features))
    return bifold::DenseRows{bifold::to_device(queue, dense->values), dense->width};
  const auto& sparse = std::get<formats::SparseFeatures>(features);
  bifold::SparseRows rows{bifold::to_device(queue, sparse.offsets),
                          bifold::to_device(queue, sparse.columns)};
  if (similarity == bifold::Similarity::cosine)
    rows.values = bifold::to_device(queue, sparse.values);
  return rows;
}

bifold::FeatureRows part_of(const bifold::FeatureRows& rows, std::size_t first, std::size_t count) {
  if (const auto* dense = std::get_if<bifold::DenseRows>(&rows))
    return bifold::DenseRows{dense->values.subspan(first * dense->width, count * dense->width),
                             dense->width};
  const auto& sparse = std::get<bifold::SparseRows>(rows);
  return bifold::SparseRows{sparse.offsets.subspan(first, count + 1), sparse.columns,
                            sparse.values};
}

}  // namespace cli
