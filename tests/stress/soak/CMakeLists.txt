bifold_test_program(soak main.cpp jobs.cpp)
target_link_libraries(soak PRIVATE bifold::bifold Threads::Threads)

bifold_add_test(soak.threads COST 30 COMMAND "${programs}/soak" 2 4 6000)
set_tests_properties(soak.threads PROPERTIES DEPENDS conformance.full)  # for its kernels
bifold_add_test(soak.races THOROUGH COST 200 ENVIRONMENT ${build_environment}
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/races.sh")
