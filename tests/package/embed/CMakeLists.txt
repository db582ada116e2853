cmake_minimum_required(VERSION 3.25)
project(embed LANGUAGES CXX)

find_package(bifold REQUIRED)
add_executable(embed main.cpp)
target_link_libraries(embed PRIVATE bifold::bifold)
bifold_embed_kernels(embed FILES text.kernel ${MORE_FILES} ${CHECK_ARGUMENTS})
