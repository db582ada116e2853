cmake_minimum_required(VERSION 3.25)
project(headers LANGUAGES CXX)

find_package(bifold REQUIRED)
get_target_property(folder bifold::bifold INTERFACE_INCLUDE_DIRECTORIES)
file(GLOB_RECURSE headers RELATIVE "${folder}" "${folder}/*")
if(NOT "bifold/interop/${BIFOLD_BACKEND}.hpp" IN_LIST headers)
  message(FATAL_ERROR "the installed headers are only: ${headers}")
endif()

list(REMOVE_ITEM headers bifold/interop/thrust.hpp)  # it needs nvcc; examples/thrust compiles it

add_library(headers OBJECT)
target_link_libraries(headers PRIVATE bifold::bifold)
if("bifold/mpi.hpp" IN_LIST headers)
  find_package(bifold REQUIRED COMPONENTS mpi)
  target_link_libraries(headers PRIVATE bifold::mpi)
  target_compile_definitions(headers PRIVATE OMPI_SKIP_MPICXX)  # they have warnings of their own
endif()
target_compile_options(headers PRIVATE -Wall -Wextra -Werror)
set_target_properties(headers PROPERTIES NO_SYSTEM_FROM_IMPORTED ON CXX_EXTENSIONS OFF)
foreach(header IN LISTS headers)
  # Twice, to try its guard.
  file(CONFIGURE OUTPUT "${header}.cpp" CONTENT "#include <${header}>\n#include <${header}>\n")
  target_sources(headers PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp")
endforeach()

# No name in `detail` may hide a public one from a later header's templates, whatever the order.
foreach(order forward backward)
  list(JOIN headers ">\n#include <" includes)
  file(CONFIGURE OUTPUT ${order}.cpp CONTENT "#include <${includes}>
    template class bifold::BasicBvh<bifold::Point3f>;
    template class bifold::BasicNeighborGrid<bifold::Point3f>;")
  target_sources(headers PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${order}.cpp")
  list(REVERSE headers)
endforeach()

# A program may name Point3f itself, and have names of its own that <bifold/linalg.hpp> has too.
file(CONFIGURE OUTPUT own_names.cpp CONTENT [[#include <bifold/bifold.hpp>
  using namespace bifold;
  struct Point3d { double x, y, z; };
  template <> inline constexpr std::string_view bifold::dialect_name<Point3f> = "Point3f";
  template <> inline constexpr std::string_view bifold::dialect_name<Point3d> = "Point3d";
  static_assert(Expressible<Point3f> && Expressible<Point3d>);]])
target_sources(headers PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/own_names.cpp")

find_package(bifold REQUIRED OPTIONAL_COMPONENTS gl unheard_of)
if(bifold_unheard_of_FOUND)
  message(FATAL_ERROR "a component was found that does not exist")
endif()
if("bifold/gl.hpp" IN_LIST headers)
  file(CONFIGURE OUTPUT gl.cpp CONTENT "#include <bifold/gl.hpp>
    int main() { return bifold::gl::current_device().info().name.empty(); }")
  add_executable(links-gl "${CMAKE_CURRENT_BINARY_DIR}/gl.cpp")
  target_link_libraries(links-gl PRIVATE bifold::gl)
endif()
