bifold_optional(found bifold CLI11 libcli11-dev nlohmann_json nlohmann-json3-dev)
if(NOT found)
  return()
endif()

add_executable(bifold-cli main.cpp bandwidth.cpp devices.cpp)
bifold_program(bifold-cli bifold)
target_link_libraries(bifold-cli PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(bifold-cli PRIVATE BIFOLD_VERSION_TEXT="${PROJECT_VERSION}")

if(TARGET bifold-meshes)
  target_sources(bifold-cli PRIVATE bvh.cpp)
  target_link_libraries(bifold-cli PRIVATE bifold-formats bifold-meshes)
  target_compile_definitions(bifold-cli PRIVATE BIFOLD_READS_MESHES)
  if(TARGET bifold-png)
    target_sources(bifold-cli PRIVATE camera.cpp render.cpp stage.cpp)
    target_link_libraries(bifold-cli PRIVATE bifold-png)
    target_compile_definitions(bifold-cli PRIVATE BIFOLD_WRITES_PICTURES)
  endif()
endif()

# Optimising CLI11 would triple this file's build time.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
