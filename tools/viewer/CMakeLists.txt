find_package(SDL2 CONFIG QUIET)
tools_need(bifold-viewer SDL2 libsdl2-dev SDL2_FOUND)
tools_need(bifold-viewer bifold::gl "libgl-dev libopengl-dev" TARGET bifold-gl)
if(NOT SDL2_FOUND OR NOT TARGET bifold-gl OR NOT TARGET bifold-cases)
  return()
endif()

add_library(bifold-viewer STATIC display_texture.cpp offscreen.cpp window.cpp
  fluid.cpp mandelbrot.cpp mesh.cpp noise.cpp orbit.cpp ripple.cpp)
bifold_own_target(bifold-viewer)
bifold_embed_kernels(bifold-viewer FILES mandelbrot.kernel ripple.kernel)
target_include_directories(bifold-viewer PUBLIC include)
target_link_libraries(bifold-viewer PUBLIC bifold::bifold bifold-cases bifold-render
  PRIVATE bifold::gl OpenGL::OpenGL SDL2::SDL2)
target_compile_definitions(bifold-viewer PRIVATE GL_GLEXT_PROTOTYPES)
