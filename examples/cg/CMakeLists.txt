cmake_minimum_required(VERSION 3.25)
project(cg LANGUAGES CXX)

option(CG_USE_MPI "Split the rows over MPI ranks, if Bifold has that component" ON)
find_package(bifold REQUIRED OPTIONAL_COMPONENTS mpi)

add_library(cg-solver OBJECT
  csr.cpp line_reader.cpp main.cpp matrix_market.cpp options.cpp solver.cpp triplets.cpp)
target_link_libraries(cg-solver PUBLIC bifold::bifold)
bifold_embed_kernels(cg-solver FILES cg.kernel csr.kernel solver.kernel triplets.kernel)

if(CG_USE_MPI AND TARGET bifold::mpi)
  add_executable(cg mpi_ranks.cpp)
  target_link_libraries(cg PRIVATE cg-solver bifold::mpi)
else()
  add_executable(cg one_rank.cpp)
  target_link_libraries(cg PRIVATE cg-solver)
endif()
