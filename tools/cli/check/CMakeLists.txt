# The program that `bifold check` runs. bifold_embed_kernels knows it as bifold::checker.
add_executable(bifold-checker
  atomics.cpp checker.cpp compilers.cpp files.cpp main.cpp portability.cpp same_bits.cpp syntax.cpp unit.cpp)
add_executable(bifold::checker ALIAS bifold-checker)
bifold_program(bifold-checker bifold-check)
bifold_embed_kernels(bifold-checker FILES cuda_builtins.kernel)
target_link_libraries(bifold-checker PRIVATE bifold-command bifold-formats bifold-libclang)
cmake_path(GET clang_resources FILENAME clang_version)
set_target_properties(bifold-checker PROPERTIES BIFOLD_CLANG_VERSION ${clang_version})

add_dependencies(bifold-cli bifold-checker)
target_compile_definitions(bifold-cli-check PRIVATE BIFOLD_CHECK_PROGRAM="bifold-check-${bifold_backend}")

if(BIFOLD_INSTALL)
  set_target_properties(bifold-checker PROPERTIES EXPORT_NAME checker)
  install(EXPORT bifold-checker NAMESPACE bifold:: FILE ${bifold_backend}-checker.cmake
          DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/bifold" COMPONENT bifold-checker)
endif()
