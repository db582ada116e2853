find_program(JQ jq)
find_program(PYTHON python3)

# add_script(<name> <need>...)
function(add_script name)
  bifold_add_test(tools.${name} NEEDS bifold-cli ${ARGN} ENVIRONMENT "PYTHON=${PYTHON}"
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh" "${programs}")
endfunction()

add_script(usage bifold-bench bifold-conformance)
add_script(no_device bifold-bench bifold-conformance)
add_script(devices)
add_script(devices_json JQ)
add_script(bench bifold-bench)
add_script(bench_json bifold-bench JQ)
add_script(conformance bifold-conformance)
add_script(bvh JQ)
add_script(bvh_files PYTHON)
add_script(bvh_refusals)
add_script(bvh_render bifold-png PYTHON)
add_script(fluid JQ PYTHON)
add_script(fluid_front PYTHON)
add_script(fluid_obstacle JQ PYTHON)
add_script(fluid_refusals)
add_script(knn PYTHON)
add_script(knn_files PYTHON)
add_script(knn_real PYTHON)
add_script(knn_refusals PYTHON)
add_script(outputs PYTHON)

if(bifold_backend STREQUAL "opencl")
  add_library(no-denormals MODULE no_denormals.cpp)
  bifold_own_target(no-denormals)
  target_compile_features(no-denormals PRIVATE cxx_std_20)
  target_link_libraries(no-denormals PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
  bifold_add_test(tools.fluid_arithmetic NEEDS bifold-cli
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/fluid_arithmetic.sh" "${programs}" $<TARGET_FILE:no-denormals>)
endif()

foreach(part Formats Noise Real Refusals Sort)
  string(TOLOWER ${part} name)
  bifold_add_test(tools.images_${name} NEEDS bifold-cli bifold-images PYTHON
    ENVIRONMENT "PYTHON=${PYTHON}"
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/images.sh" "${programs}" ${part})
endforeach()

find_program(XDOTOOL xdotool)
find_program(XVFB Xvfb)
foreach(part Offscreen "Window;XDOTOOL;XVFB")
  list(POP_FRONT part class)
  string(TOLOWER ${class} name)
  bifold_add_test(tools.view_${name} NEEDS bifold-cli bifold-images bifold-viewer PYTHON ${part}
    ENVIRONMENT "PYTHON=${PYTHON}"
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/view.sh" "${programs}" ${class})
endforeach()
# So that the same kernels are not compiled twice at once.
set_tests_properties(tools.view_window PROPERTIES DEPENDS tools.view_offscreen)

if(doctest_FOUND AND TARGET bifold-readers)
  bifold_test_program(mesh-tests meshes.cpp "${PROJECT_SOURCE_DIR}/conformance/bvh_brute_force.cpp")
  target_include_directories(mesh-tests PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(mesh-tests PRIVATE bifold-readers doctest::doctest)
  # It meets every pair of triangles, which is slow without optimising.
  target_compile_options(mesh-tests PRIVATE -O1 -ffp-contract=off)
  target_compile_definitions(mesh-tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
endif()
bifold_add_test(tools.real_meshes NEEDS mesh-tests COMMAND "${programs}/mesh-tests")

if(doctest_FOUND AND TARGET bifold-readers)
  bifold_test_program(format-tests formats/main.cpp formats/libsvm.cpp formats/mesh_files.cpp
    formats/outlines.cpp formats/tables.cpp formats/triangulation.cpp)
  target_include_directories(format-tests PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(format-tests PRIVATE bifold-readers doctest::doctest)
  target_compile_definitions(format-tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
endif()
bifold_add_test(tools.formats NEEDS format-tests COMMAND "${programs}/format-tests")

foreach(part table chart)
  bifold_add_test(tools.compare_${part} NEEDS PYTHON
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compare.sh" "${PYTHON}" ${part})
endforeach()
bifold_add_test(tools.plot_front NEEDS PYTHON
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/plot_front.sh" "${PYTHON}")
