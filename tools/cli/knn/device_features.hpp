#pragma once

#include <bifold/queue.hpp>
#include <bifold/similarity.hpp>

#include <cstddef>

#include "features.hpp"

namespace cli {

/// A copy on the device, of as much as the similarity looks at.
[[nodiscard]] bifold::FeatureRows upload_features(bifold::Queue& queue,
                                                  const formats::Features& features,
                                                  bifold::Similarity similarity);

/// `count` rows from `first` on, in the same memory.
[[nodiscard]] bifold::FeatureRows part_of(const bifold::FeatureRows& rows, std::size_t first,
                                          std::size_t count);

}  // namespace cli
