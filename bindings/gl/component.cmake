find_package(OpenGL QUIET COMPONENTS OpenGL)
if(NOT TARGET OpenGL::OpenGL)
  bifold_leave_out(bifold::gl OpenGL "libgl-dev libopengl-dev")
  return()
endif()

bifold_component(gl host_route.cpp objects.cpp sharing.cpp
                 "${PROJECT_SOURCE_DIR}/backends/${bifold_backend}/interop/gl.cpp")
bifold_use_boost(bifold-gl)
target_link_libraries(bifold-gl PRIVATE OpenGL::OpenGL ${CMAKE_DL_LIBS})
