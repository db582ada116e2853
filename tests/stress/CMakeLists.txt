foreach(folder sanitized soak mutants fuzz)
  add_subdirectory(${folder})
endforeach()
