if(doctest_FOUND)
  # The units are compiled in, for a shared library does not export them.
  set(units expression_text.cpp fence.cpp interval_set.cpp lexer.cpp program_binary.cpp translate.cpp)
  list(TRANSFORM units PREPEND "${PROJECT_SOURCE_DIR}/hal/" OUTPUT_VARIABLE sources)
  bifold_test_program(unit-tests main.cpp no_device.cpp ${units} ${sources}
    "${PROJECT_SOURCE_DIR}/hal/record.cpp")
  target_include_directories(unit-tests PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(unit-tests PRIVATE bifold::bifold doctest::doctest)
endif()
bifold_add_test(unit NEEDS unit-tests COMMAND "${programs}/unit-tests")
