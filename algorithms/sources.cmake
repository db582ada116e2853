bifold_library_files(
  INCLUDES include reduce/include sort/include
  SOURCES reduce/reduce.cpp sort/sort.cpp)
