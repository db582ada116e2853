# OpenCL drivers other than the system's: real ones, imitated ones, and AMD's compiler alone.
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
set(conformance "${programs}/bifold-conformance")
set(work "${PROJECT_BINARY_DIR}/tests/work")

add_library(pose MODULE pose.cpp)
bifold_own_target(pose)
target_compile_features(pose PRIVATE cxx_std_20)
target_link_libraries(pose PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
set(on_pocl "BIFOLD_DEVICE=Portable Computing Language")
set(posing "${on_pocl}" "LD_PRELOAD=$<TARGET_FILE:pose>")

bifold_add_test(drivers.failures ENVIRONMENT "${on_pocl}"
  COMMAND "${here}/failures.sh" $<TARGET_FILE:process-tests> $<TARGET_FILE:pose>)
bifold_add_test(drivers.nvidia_card NEEDS bifold-conformance ENVIRONMENT ${posing} "POSE_AS=nvidia card"
  COMMAND "${conformance}" --max-size 100 "--test-case=*documented order<f32>,*keys sort*<f32>")

set(quick "${here}/quick.sh" "${conformance}")
bifold_add_test(drivers.reference THOROUGH NEEDS bifold-conformance PROVIDES quick_digest COST 400
  ENVIRONMENT "${on_pocl}" COMMAND ${quick})
# So that the same kernels are not compiled twice at once.
set_tests_properties(drivers.reference PROPERTIES DEPENDS conformance.full)

# add_driver(<name> <conda-forge's package> <part of its platform's name>
#            WIDTHS <of its sub-groups>... [THOROUGH_WIDTHS <the others>...])
function(add_driver name package platform)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "WIDTHS;THOROUGH_WIDTHS")
  set(on_driver "${here}/on_driver.sh" "${PROJECT_BINARY_DIR}/tests/drivers/${name}" ${package})
  bifold_add_test(drivers.${name} THOROUGH NEEDS bifold-conformance AFTER quick_digest COST 300
    ENVIRONMENT "BIFOLD_DEVICE=${platform}"
    COMMAND ${on_driver} ${quick} "${work}/drivers.reference/digest")
  bifold_add_test(drivers.${name}_cg ENVIRONMENT "BIFOLD_DEVICE=${platform}"
    COMMAND "${here}/same_solutions.sh" $<TARGET_FILE:cg-alone> ${on_driver})
  set_tests_properties(drivers.${name} drivers.${name}_cg PROPERTIES RESOURCE_LOCK ${name})

  # With "khronos", only those extensions show, and the driver picks the width. PoCL's is that of the
  # group, which then holds two of Bifold's sub-groups. Intel's is 16, so Bifold must narrow its own.
  foreach(width IN LISTS arg_WIDTHS arg_THOROUGH_WIDTHS)
    set(choice BIFOLD_SUBGROUP_WIDTH=${width})
    if(width STREQUAL "khronos")
      set(choice "LD_PRELOAD=$<TARGET_FILE:pose>" "POSE_AS=not intel" BIFOLD_SUBGROUP_WIDTH=32)
      if(name STREQUAL "pocl7")
        list(APPEND choice POCL_MAX_WORK_GROUP_SIZE=64)
      endif()
    endif()
    set(when "")
    if(width IN_LIST arg_THOROUGH_WIDTHS)
      set(when THOROUGH)
    endif()
    bifold_add_test(drivers.${name}_subgroups_${width} ${when} NEEDS bifold-conformance
      AFTER small_digest COST 40
      ENVIRONMENT "BIFOLD_DEVICE=${platform}" BIFOLD_PRIMITIVES=subgroups ${choice}
      COMMAND ${on_driver} ${one_of_each})
    set_tests_properties(drivers.${name}_subgroups_${width} PROPERTIES RESOURCE_LOCK ${name})
  endforeach()
endfunction()

add_driver(pocl7 pocl-cpu=7.1 "Portable Computing Language 7.1"
  WIDTHS 8 khronos THOROUGH_WIDTHS 1 2 4 16 32 64)
add_driver(intel intel-opencl-rt=2026.2.0 "Intel(R) OpenCL"
  WIDTHS 4 THOROUGH_WIDTHS 8 16 32 64 khronos)

bifold_add_test(drivers.gpu_texts THOROUGH NEEDS bifold-conformance PROVIDES gpu_texts COST 60
  ENVIRONMENT ${posing} "POSE_AS=amd gpu" KEEP_TEXTS_IN=.
  COMMAND sh -c "rm -f ./*.cl && \"$1\" '--test-case=*millions of terms in thousands*<f32>,[large] top_k*' && exec \"$@\""
          sh "${conformance}" --max-size 3000 --rounds 2
          "--test-case=[random]*,every way of searching gives*"
          "--test-case-exclude=${further_types},*<i64>,*any moving bodies*,*any flaws*,*f64*,*any sheet*,*water in any*")
set_tests_properties(drivers.gpu_texts PROPERTIES DEPENDS conformance.as_gpu)
bifold_add_test(drivers.amd THOROUGH NEEDS bifold-conformance AFTER gpu_texts COST 60
  COMMAND "${here}/amd.sh" "${work}/drivers.gpu_texts")
set_tests_properties(drivers.nvidia_card drivers.reference drivers.gpu_texts
  PROPERTIES SKIP_REGULAR_EXPRESSION "BIFOLD_DEVICE: no OpenCL device matches")
