find_package(tomlplusplus 3.3 CONFIG QUIET)
find_path(STB_INCLUDE_DIR stb_easy_font.h PATH_SUFFIXES stb)
tools_need(bifold-cases toml++ libtomlplusplus-dev tomlplusplus_FOUND)
tools_need(bifold-cases stb libstb-dev STB_INCLUDE_DIR)
tools_need(bifold-cases ICU libicu-dev TARGET bifold-readers)
get_property(missing GLOBAL PROPERTY BIFOLD_MISSING_bifold-cases)
if(missing)
  return()
endif()

add_library(bifold-cases STATIC body_reader.cpp case.cpp case_reader.cpp document.cpp fluid_picture.cpp
  legend.cpp motion_reader.cpp rotation.cpp)
bifold_own_target(bifold-cases)
bifold_embed_kernels(bifold-cases FILES paint.kernel)
target_include_directories(bifold-cases PUBLIC include)
target_include_directories(bifold-cases SYSTEM PRIVATE "${STB_INCLUDE_DIR}")
target_link_libraries(bifold-cases PUBLIC bifold::bifold bifold-render bifold-scenes
  PRIVATE bifold-readers tomlplusplus::tomlplusplus)
# A case must start from the same bits on every machine.
target_compile_options(bifold-cases PRIVATE -ffp-contract=off)
