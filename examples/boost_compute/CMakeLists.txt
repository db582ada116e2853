cmake_minimum_required(VERSION 3.25)
project(with_boost_compute LANGUAGES CXX)

set(BIFOLD_BACKEND OPENCL)
find_package(bifold REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)

add_executable(with-boost-compute main.cpp)
target_link_libraries(with-boost-compute PRIVATE bifold::bifold Boost::headers)
