# Each folder is a project that was written against one release, with files that the release stored.
# CONTRIBUTING.md says how a release adds its folder. tests/python/wheel.sh runs each use_package.py.
function(add_release version)
  add_subdirectory(${version})
  foreach(target compat-${version} compat-${version}-mpi)
    if(TARGET ${target})
      bifold_own_target(${target})
      target_compile_options(${target} PRIVATE -O0)
      set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${programs}")
    endif()
  endforeach()
  set(folder "${CMAKE_CURRENT_SOURCE_DIR}/${version}")
  bifold_add_test(compat.${version}.unchanged
    COMMAND "${CMAKE_COMMAND}" -E chdir "${folder}" sha256sum --check --quiet SHA256SUMS)
  bifold_add_test(compat.${version} COST 30 COMMAND "${programs}/compat-${version}" "${folder}/stored")
  bifold_add_test(compat.${version}.mpi NEEDS bifold-cli compat-${version}-mpi MPIEXEC_EXECUTABLE
    ENVIRONMENT "MPIEXEC=${MPIEXEC_EXECUTABLE}"
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/on_two_ranks.sh" "${programs}" compat-${version}-mpi)
  bifold_add_test(compat.${version}.installed THOROUGH NEEDS BIFOLD_INSTALL AFTER installed
    ENVIRONMENT ${build_environment} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/installed.sh" ${version} "${installed_prefix}")
  set(runs compat.${version} compat.${version}.mpi)
  if(EXISTS "${folder}/main.f90")
    bifold_add_test(compat.${version}.fortran NEEDS compat-${version}-fortran
      COMMAND compat-${version}-fortran)
    list(APPEND runs compat.${version}.fortran)
  endif()
  if(EXISTS "${folder}/use_case.py")
    bifold_add_test(compat.${version}.case NEEDS bifold-cli PYTHON
      COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/case.sh" "${programs}/bifold" "${PYTHON}" "${folder}/use_case.py")
    list(APPEND runs compat.${version}.case)
  endif()
  # By then most of their kernels are in the cache.
  set_tests_properties(${runs} PROPERTIES DEPENDS conformance.full)
endfunction()

add_release(0.1)
add_release(0.2)
