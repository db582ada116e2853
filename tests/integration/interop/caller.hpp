#pragma once

#include <bifold/bifold.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

/// A program with a stream and an array of its own, made with the backend's raw API.
class Caller {
 public:
  Caller() = default;
  Caller(const Caller&) = delete;
  Caller& operator=(const Caller&) = delete;
  virtual ~Caller() = default;

  virtual bifold::Queue adopt_queue() = 0;
  virtual bifold::Span<int> adopt_span(const bifold::Queue& queue, std::size_t offset,
                                       std::size_t count) = 0;

  /// Keeps the stream from running anything more until `release`.
  virtual void hold() = 0;
  virtual void release() = 0;

  /// Takes a span's native form now. The result enqueues a copy of it to the start of the array.
  virtual std::function<void()> native_copy(bifold::Queue& queue,
                                            const bifold::Span<int>& from) = 0;

  /// The array, after the stream's work.
  virtual std::vector<int> read() = 0;
};

std::unique_ptr<Caller> make_caller(const std::vector<int>& values);
