#pragma once

#include <bifold/bifold.hpp>

#include <doctest/doctest.h>

#include <cstdint>
#include <vector>

/// For a backend's image of 3 x 2 pixels of four bytes: `put` and `get` copy from and to a view,
/// and `read` is the backend's own way to the host.
void check_image_copies(bifold::Queue& queue, const auto& put, const auto& get, const auto& read) {
  using Pixels = std::vector<bifold::u8x4>;
  Pixels all;
  for (std::uint8_t i = 0; i < 15; ++i) all.push_back({i, 1, 2, 3});
  bifold::Buffer buffer = bifold::to_device(queue, all);
  const bifold::ImageView cropped = bifold::ImageView{buffer, 5, 3}.crop(1, 1, 3, 2);
  const bifold::ImageView packed{buffer.subspan(1), 3, 2};

  Pixels held(6);
  put(bifold::ImageView<const bifold::u8x4>{cropped});
  get(packed);
  queue.finish();
  read(held);
  CHECK(held == Pixels{all[6], all[7], all[8], all[11], all[12], all[13]});
  CHECK(bifold::to_host(queue, packed.pixels()) == held);

  bifold::upload(queue, all, buffer);
  put(packed);
  get(cropped);
  CHECK(bifold::to_host(queue, buffer.subspan(5)) ==
        Pixels{all[5], all[1], all[2], all[3], all[9], all[10], all[4], all[5], all[6], all[14]});

  CHECK_THROWS_WITH_AS(get(bifold::ImageView{buffer, 2, 3}),
                       doctest::Contains{"is 3 x 2, but the view is 2 x 3"},
                       bifold::InvalidArgument);
  CHECK_THROWS_WITH_AS(put(bifold::ImageView{bifold::Buffer<float>{queue, 6}, 3, 2}),
                       doctest::Contains{"holds pixels of u8x4, but the view those of float"},
                       bifold::InvalidArgument);
}
