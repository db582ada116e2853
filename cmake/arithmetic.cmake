# Bifold's results must not depend on the flags of whoever builds it, so its targets undo those that
# change floating-point results or the layout of a driver's structs.

set(bifold_flags -fno-fast-math -ffp-contract=off -fno-short-enums)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # -fno-fast-math leaves the last two as -Ofast set them.
  list(APPEND bifold_flags -fno-single-precision-constant -fno-cx-limited-range -fno-allow-store-data-races)
elseif(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  list(APPEND bifold_flags -fdenormal-fp-math=ieee -ffp-eval-method=source)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64|i.86)$")
  list(APPEND bifold_flags -msse2 -mfpmath=sse)
endif()
list(JOIN bifold_flags " " bifold_flags)

# The last flag wins. A linked target's flags follow even those of a parent's link_libraries(), and
# as one SHELL: group none of them is dropped for repeating an earlier flag.
add_library(bifold-arithmetic INTERFACE)
target_compile_options(bifold-arithmetic INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:SHELL:${bifold_flags}>")

function(bifold_keep_arithmetic_strict target)
  target_link_libraries(${target} PRIVATE "$<BUILD_INTERFACE:bifold-arithmetic>")
  # Otherwise the linker adds code that flushes denormals in the whole process. Only another -O undoes -Ofast.
  target_link_options(${target} PRIVATE "SHELL:-fno-fast-math -fno-unsafe-math-optimizations -O2")
endfunction()
