add_subdirectory(formats)
add_subdirectory(cli)
add_subdirectory(bench)
