cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(BIFOLD_SOURCE)
  include(FetchContent)
  FetchContent_Declare(bifold SOURCE_DIR "${BIFOLD_SOURCE}" BINARY_DIR "${PROJECT_BINARY_DIR}/bifold")
  FetchContent_MakeAvailable(bifold)
else()
  find_package(bifold 0.2 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE bifold::bifold)
bifold_embed_kernels(consumer FILES text.kernel)
