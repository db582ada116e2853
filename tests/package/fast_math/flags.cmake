# Flags that would change Bifold's results, by each route that a parent project has.

string(APPEND CMAKE_CXX_FLAGS " -ffast-math -funsigned-char")
string(APPEND CMAKE_CXX_FLAGS_RELEASE " -Ofast -flto")
add_definitions(-freciprocal-math)
# CMake keeps only the first of two equal options, so the first of these must not displace Bifold's.
add_compile_options(-fno-fast-math -ffast-math -fshort-enums)
add_link_options(-ffast-math)

add_library(parent::flags INTERFACE IMPORTED)
target_compile_options(parent::flags INTERFACE -ffinite-math-only -fno-signed-zeros -ffp-contract=fast)
link_libraries("$<BUILD_INTERFACE:parent::flags>")

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  string(APPEND CMAKE_CXX_FLAGS " -fsingle-precision-constant")
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  string(APPEND CMAKE_CXX_FLAGS_RELEASE " -march=native")
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    string(APPEND CMAKE_CXX_FLAGS " -mfpmath=387")
  endif()
endif()
