add_pytest(check NEEDS bifold-cli bifold-checker)
add_pytest(check_files NEEDS bifold-cli bifold-checker)
add_pytest(editor)

# Under CUDA it reaches inside the library, which a shared one does not allow.
if(NOT BUILD_SHARED_LIBS)
  bifold_test_program(compile-kernels compile_kernels.cpp)
  target_include_directories(compile-kernels PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(compile-kernels PRIVATE bifold::bifold)
  target_compile_definitions(compile-kernels PRIVATE $<$<STREQUAL:${bifold_backend},cuda>:WITH_NVRTC>)
endif()
add_pytest(check_compilers THOROUGH NEEDS compile-kernels)
