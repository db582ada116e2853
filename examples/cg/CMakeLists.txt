cmake_minimum_required(VERSION 3.25)
project(cg LANGUAGES CXX)

find_package(bifold REQUIRED)

add_executable(cg
  csr.cpp line_reader.cpp main.cpp matrix_market.cpp options.cpp solver.cpp triplets.cpp)
target_link_libraries(cg PRIVATE bifold::bifold)
bifold_embed_kernels(cg FILES csr.kernel solver.kernel triplets.kernel)
