bifold_test_program(exit-tests main.cpp)
target_link_libraries(exit-tests PRIVATE bifold::bifold)

# With no cache, PoCL's threads are still compiling when the process ends.
foreach(way static_buffer global_queue static_queue late_lookup live_queue)
  bifold_add_test(exit.${way} ENVIRONMENT POCL_KERNEL_CACHE=0 COMMAND "${programs}/exit-tests" ${way})
endforeach()
