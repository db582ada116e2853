bifold_optional(found bifold CLI11 libcli11-dev nlohmann_json nlohmann-json3-dev)
if(NOT found OR NOT TARGET bifold-readers)
  return()
endif()

add_executable(bifold-cli main.cpp command.cpp progress.cpp
  bandwidth.cpp bvh.cpp bvh_options.cpp devices.cpp devices_options.cpp
  fluid.cpp fluid_options.cpp fluid_summary.cpp frames.cpp front_table.cpp setting.cpp snapshot.cpp
  device_features.cpp knn.cpp knn_cost.cpp knn_options.cpp knn_problem.cpp knn_search.cpp
  match_table.cpp recall.cpp)
bifold_program(bifold-cli bifold)
target_link_libraries(bifold-cli PRIVATE
  bifold-formats bifold-readers bifold-scenes CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(bifold-cli PRIVATE BIFOLD_VERSION_TEXT="${PROJECT_VERSION}")

if(TARGET bifold-png)
  target_sources(bifold-cli PRIVATE camera.cpp canvas.cpp fluid_picture.cpp render.cpp stage.cpp)
  target_link_libraries(bifold-cli PRIVATE bifold-png)
  target_compile_definitions(bifold-cli PRIVATE BIFOLD_WRITES_PICTURES)
endif()
if(TARGET bifold-images)
  target_sources(bifold-cli PRIVATE image_paths.cpp noise.cpp sort_image.cpp)
  target_link_libraries(bifold-cli PRIVATE bifold-images bifold-reference)
  target_compile_definitions(bifold-cli PRIVATE BIFOLD_READS_IMAGES)
endif()
if(TARGET bifold-images AND TARGET bifold-viewer)
  target_sources(bifold-cli PRIVATE view_options.cpp)
  target_link_libraries(bifold-cli PRIVATE bifold-viewer)
  target_compile_definitions(bifold-cli PRIVATE BIFOLD_HAS_VIEWER)
endif()

# Optimising CLI11 would triple this file's build time.
set_source_files_properties(command.cpp PROPERTIES COMPILE_OPTIONS -O0)
