if(doctest_FOUND)
  bifold_test_program(interop-tests main.cpp ${bifold_backend}.cpp)
  target_link_libraries(interop-tests PRIVATE bifold::bifold doctest::doctest)
  bifold_use_boost(interop-tests)
endif()
bifold_add_test(interop NEEDS interop-tests COMMAND "${programs}/interop-tests")
set_tests_properties(interop PROPERTIES TIMEOUT 300)  # a call that waits would hang
