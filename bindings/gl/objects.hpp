#pragma once

// The calls to OpenGL. Each leaves the context's state as it found it.

#include <cstddef>
#include <span>
#include <string_view>

#include "bindings/gl/route.hpp"

namespace bifold::gl::detail {

// These throw InvalidArgument under the name `call`.
void check_context(std::string_view call);
Object describe_buffer(std::string_view call, unsigned name);
Object describe_texture(std::string_view call, unsigned name);

void read_object(const Object& object, std::span<std::byte> to);
void write_object(std::span<const std::byte> from, const Object& object);

}  // namespace bifold::gl::detail
