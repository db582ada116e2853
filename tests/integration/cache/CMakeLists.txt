bifold_add_test(cache.processes COST 40 COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/processes.sh" $<TARGET_FILE:cg>)
bifold_add_test(cache.users COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/users.sh" $<TARGET_FILE:cg-alone>)
