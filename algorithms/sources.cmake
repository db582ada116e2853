bifold_library_files(
  INCLUDES include host/include mirrored/include reduce/include sort/include warm_up/include
  SOURCES host/scan.cpp host/sort.cpp mirrored/mirrored.cpp reduce/reduce.cpp sort/sort.cpp
          warm_up/warm_up.cpp)

# The host's sums must keep their order, whatever flags a parent project sets.
set_property(SOURCE "${CMAKE_CURRENT_LIST_DIR}/host/scan.cpp" APPEND PROPERTY COMPILE_OPTIONS -fno-fast-math)
