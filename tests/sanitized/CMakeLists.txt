# The host code again, under AddressSanitizer and UndefinedBehaviorSanitizer.

set(flags "-O0 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS")
set(tree "${PROJECT_BINARY_DIR}/tests/work/sanitized.build/tree")
set(environment
  # NVIDIA's driver maps the shadow gap, and PoCL has no frame pointers for the fast unwinder.
  ASAN_OPTIONS=protect_shadow_gap=0:allocator_may_return_null=1:fast_unwind_on_malloc=0:malloc_context_size=8
  "LSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp'"
  UBSAN_OPTIONS=print_stacktrace=1)

bifold_add_test(sanitized.build NEEDS bifold-conformance PROVIDES sanitized COST 300
  ENVIRONMENT ${build_environment}
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/build.sh" "${flags}" bifold-conformance unit-tests exit-tests
          interop-tests c-tests)

function(add_sanitized name program)
  bifold_add_test(sanitized.${name} NEEDS bifold-conformance AFTER sanitized
    ENVIRONMENT ${environment} COMMAND "${tree}/bin/${program}" ${ARGN})
  # By then the kernels are in the cache.
  set_property(TEST sanitized.${name} APPEND PROPERTY DEPENDS conformance.full)
endfunction()

add_sanitized(unit unit-tests)
add_sanitized(exit exit-tests global_queue)
add_sanitized(interop interop-tests)
add_sanitized(c_api c-tests)
add_sanitized(conformance bifold-conformance --max-size 10000)
set_tests_properties(sanitized.conformance PROPERTIES COST 130)
# --max-size leaves out the cases with busy queues and threads, where lifetimes are hardest.
add_sanitized(queues bifold-conformance "--source-file=*queues.cpp")

bifold_add_test(package.shared NEEDS bifold-conformance AFTER sanitized
  ENVIRONMENT ${build_environment} ${environment} "CXXFLAGS=${flags}"
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/../package/shared.sh" "${tree}")
