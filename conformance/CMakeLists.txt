bifold_optional(found bifold-conformance doctest doctest-dev)
if(NOT found)
  return()
endif()

file(GLOB harness CONFIGURE_DEPENDS harness/*.cpp)
add_library(bifold-harness OBJECT ${harness})
bifold_own_target(bifold-harness)
target_include_directories(bifold-harness PUBLIC .)
target_link_libraries(bifold-harness PUBLIC bifold::bifold doctest::doctest Threads::Threads)
target_compile_definitions(bifold-harness PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_compile_options(bifold-harness PUBLIC -ffp-contract=off)  # the references must round each step
target_compile_options(bifold-harness PUBLIC $<$<CONFIG:Release>:-O1>)  # halves the build time

file(GLOB cases CONFIGURE_DEPENDS
  hal/*.cpp primitives/*.cpp exact/*.cpp spatial/*.cpp fluid/*.cpp lsh/*.cpp image/*.cpp)
add_executable(bifold-conformance main.cpp ${cases})
bifold_program(bifold-conformance bifold-conformance)
target_link_libraries(bifold-conformance PRIVATE bifold-harness)

if(TARGET bifold-mpi)
  file(GLOB cases CONFIGURE_DEPENDS mpi/*.cpp)
  add_executable(bifold-mpi-conformance ${cases} fluid/scenes.cpp)
  bifold_program(bifold-mpi-conformance bifold-mpi-conformance)
  target_link_libraries(bifold-mpi-conformance PRIVATE bifold::mpi bifold-harness)
endif()
