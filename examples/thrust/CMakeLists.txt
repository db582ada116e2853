cmake_minimum_required(VERSION 3.25)

# CMake before 3.25.2 knows no C++20 flag for nvcc.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
project(with_thrust LANGUAGES CXX CUDA)

set(BIFOLD_BACKEND CUDA)
find_package(bifold REQUIRED)

add_executable(with-thrust main.cu)
target_link_libraries(with-thrust PRIVATE bifold::bifold)
