bifold_optional(found bifold-conformance doctest doctest-dev)
if(NOT found)
  return()
endif()

add_library(bifold-harness OBJECT digest.cpp harness.cpp options.cpp run.cpp strictness.cpp)
bifold_own_target(bifold-harness)
target_include_directories(bifold-harness PUBLIC .)
target_link_libraries(bifold-harness PUBLIC bifold::bifold doctest::doctest Threads::Threads)
target_compile_definitions(bifold-harness PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_compile_options(bifold-harness PUBLIC -ffp-contract=off)  # the references must round each step
target_compile_options(bifold-harness PUBLIC $<$<CONFIG:Release>:-O1>)  # halves the build time

add_executable(bifold-conformance
  main.cpp layouts.cpp
  bvh_brute_force.cpp bvh_checks.cpp bvh_scenes.cpp
  bvh_build.cpp bvh_kernels.cpp bvh_overlaps.cpp bvh_queries.cpp
  fluid_scenes.cpp
  fluid_arrays.cpp fluid_errors.cpp fluid_files.cpp fluid_physics.cpp fluid_stages.cpp fluid_walls.cpp
  lsh_rows.cpp
  lsh_errors.cpp lsh_exact.cpp lsh_files.cpp lsh_hashes.cpp lsh_queries.cpp lsh_recall.cpp
  lsh_reservoirs.cpp
  builds.cpp by_key.cpp counted.cpp devices.cpp dialect.cpp expressions.cpp families.cpp faults.cpp
  groups.cpp histogram.cpp host.cpp indexing.cpp launches.cpp math.cpp memory.cpp mirrored.cpp
  neighbors.cpp operators.cpp products.cpp programs.cpp queues.cpp reduce.cpp resources.cpp scan.cpp segments.cpp
  select.cpp sort.cpp transfers.cpp
  images.cpp noise.cpp pixel_order.cpp random.cpp scarcity.cpp
  diagnostics.cpp pool.cpp portability.cpp sampling.cpp)
bifold_program(bifold-conformance bifold-conformance)
target_link_libraries(bifold-conformance PRIVATE bifold-harness)

if(TARGET bifold-mpi)
  add_executable(bifold-mpi-conformance
    mpi/main.cpp mpi/spread.cpp mpi/errors.cpp mpi/exchanges.cpp mpi/folds.cpp mpi/sorts.cpp mpi/traffic.cpp)
  bifold_program(bifold-mpi-conformance bifold-mpi-conformance)
  target_link_libraries(bifold-mpi-conformance PRIVATE bifold::mpi bifold-harness)
endif()
