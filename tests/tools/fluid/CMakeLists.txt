add_pytest(fluid NEEDS bifold-cli ENVIRONMENT "BIFOLD_TEST_NO_DENORMALS=${no_denormals}")
# These start the fluid dozens of times, which on PoCL is four times as quick with Bifold's cache.
set(with_cache "BIFOLD_CACHE=${PROJECT_BINARY_DIR}/tests/case-cache")
add_pytest(case NEEDS bifold-cli ENVIRONMENT "${with_cache}")
add_pytest(case_ranks NEEDS bifold-fluid-mpi MPIEXEC_EXECUTABLE
  ENVIRONMENT "${with_cache}" "MPIEXEC=${MPIEXEC_EXECUTABLE}")
foreach(name case_refusals fluid_real fluid_refusals)
  add_pytest(${name} NEEDS bifold-cli)
endforeach()
add_pytest(plot_front)
add_pytest(plot_impact)
add_pytest(plot_sloshing)
# So that the same kernels are not compiled twice at once.
set_tests_properties(tools.case_ranks PROPERTIES DEPENDS tools.case)
