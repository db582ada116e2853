# add_script(<name> <argument>...)
function(add_script name)
  bifold_add_test(mpi.${name} NEEDS bifold-cli bifold-mpi-conformance MPIEXEC_EXECUTABLE COST 40
    ENVIRONMENT "MPIEXEC=${MPIEXEC_EXECUTABLE}"
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh" "${programs}" ${ARGN})
endfunction()

add_script(conformance)
add_script(cg $<TARGET_FILE:cg> $<TARGET_FILE:cg-alone>)
# By then most of their kernels are in the cache.
set_tests_properties(mpi.conformance PROPERTIES DEPENDS conformance.full)
set_tests_properties(mpi.cg PROPERTIES DEPENDS examples.cg)
