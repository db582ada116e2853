find_program(JQ jq)
find_program(PYTHON python3)

# add_script(<name> <need>...)
function(add_script name)
  bifold_add_test(tools.${name} NEEDS bifold-cli ${ARGN}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh" "${programs}")
endfunction()

add_script(usage bifold-bench bifold-conformance)
add_script(no_device bifold-bench bifold-conformance)
add_script(devices)
add_script(devices_json JQ)
add_script(bench bifold-bench)
add_script(bench_json bifold-bench JQ)
add_script(conformance bifold-conformance)

foreach(part table chart)
  bifold_add_test(tools.compare_${part} NEEDS PYTHON
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compare.sh" "${PYTHON}" ${part})
endforeach()
