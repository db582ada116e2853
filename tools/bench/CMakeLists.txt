bifold_optional(found bifold-bench CLI11 libcli11-dev nlohmann_json nlohmann-json3-dev fmt libfmt-dev)
if(NOT found)
  return()
endif()
if(bifold_backend STREQUAL "cuda" AND CUDAToolkit_VERSION VERSION_LESS 12.9)
  bifold_leave_out(bifold-bench "CUDA 12.9, for the calls to CUB that it times")
  return()
endif()

add_executable(bifold-bench
  main.cpp bvh_cases.cpp cases.cpp data.cpp expression_cases.cpp fluid_cases.cpp image_cases.cpp
  index_cases.cpp lsh_cases.cpp measure.cpp neighbor_cases.cpp report.cpp runtime_cases.cpp
  segment_cases.cpp sort_cases.cpp small_step.cpp surface.cpp workload.cpp)
bifold_program(bifold-bench bifold-bench)
bifold_embed_kernels(bifold-bench FILES data.kernel lsh_data.kernel neighbor_count.kernel small_step.kernel)
target_link_libraries(bifold-bench PRIVATE
  bifold-formats bifold-reference bifold-scenes CLI11::CLI11 nlohmann_json::nlohmann_json fmt::fmt-header-only)

if(bifold_backend STREQUAL "cuda")
  bifold_add_cuda_source(bifold-bench peers_cuda.cu)
  bifold_add_cuda_source(bifold-bench algorithm_peers_cuda.cu)
  bifold_add_cuda_source(bifold-bench neighbor_peers_cuda.cu)
  bifold_add_cuda_source(bifold-bench small_step_thrust.cu)
else()
  target_sources(bifold-bench PRIVATE peers_opencl.cpp algorithm_peers_opencl.cpp)
  bifold_use_boost(bifold-bench)
endif()

if(TARGET bifold-readers)
  target_link_libraries(bifold-bench PRIVATE bifold-readers)
  set_source_files_properties(surface.cpp PROPERTIES COMPILE_DEFINITIONS BIFOLD_READS_MESHES)
endif()

if(TARGET bifold-mpi)
  target_sources(bifold-bench PRIVATE mpi_cases.cpp)
  target_link_libraries(bifold-bench PRIVATE bifold::mpi)
  target_compile_definitions(bifold-bench PRIVATE BIFOLD_HAS_MPI)
endif()

find_package(hwy QUIET)
if(hwy_FOUND AND bifold_backend STREQUAL "opencl")
  target_sources(bifold-bench PRIVATE peers_host.cpp)
  target_link_libraries(bifold-bench PRIVATE hwy::hwy hwy::hwy_contrib)
else()
  target_sources(bifold-bench PRIVATE peers_no_host.cpp)
endif()

# Optimising CLI11 would triple this file's build time.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
