cmake_minimum_required(VERSION 3.25)
project(lennard_jones LANGUAGES CXX)

find_package(bifold REQUIRED)

add_executable(lennard-jones main.cpp)
target_link_libraries(lennard-jones PRIVATE bifold::bifold)
bifold_embed_kernels(lennard-jones FILES dynamics.kernel model.h)
