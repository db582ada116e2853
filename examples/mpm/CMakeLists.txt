cmake_minimum_required(VERSION 3.25)
project(mpm LANGUAGES CXX)

find_package(bifold REQUIRED)

add_executable(mpm main.cpp options.cpp output.cpp)
target_link_libraries(mpm PRIVATE bifold::bifold)
bifold_embed_kernels(mpm FILES snow.kernel model.h)
