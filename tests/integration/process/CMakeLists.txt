bifold_test_program(process-tests main.cpp)
target_link_libraries(process-tests PRIVATE bifold::bifold)
bifold_add_test(process COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/process.sh" $<TARGET_FILE:process-tests>)
