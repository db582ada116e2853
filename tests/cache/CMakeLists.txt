bifold_add_test(cache.processes COST 40 COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/processes.sh" $<TARGET_FILE:cg>)
