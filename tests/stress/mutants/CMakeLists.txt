find_program(PYTHON python3)
bifold_add_test(mutants THOROUGH NEEDS bifold-conformance PYTHON COST 100
  COMMAND "${PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/mutants.py" "${programs}/bifold-conformance")
