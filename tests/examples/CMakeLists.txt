# Each example is a project of its own. Here its find_package(bifold) is answered by this build, so
# that it gets the strict warnings and a compile command for clang-tidy.
file(WRITE "${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/bifold-config.cmake" "")

set(cg "${PROJECT_SOURCE_DIR}/examples/cg")
add_subdirectory("${cg}" cg)
bifold_own_target(cg)
bifold_add_test(examples.cg COST 40 COMMAND "${cg}/test.sh" $<TARGET_FILE:cg>)
bifold_add_test(examples.cg_real_data COMMAND "${cg}/test.sh" $<TARGET_FILE:cg> real)
