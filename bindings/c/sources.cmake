bifold_library_files(INCLUDES include SOURCES algorithms.cpp runtime.cpp)
