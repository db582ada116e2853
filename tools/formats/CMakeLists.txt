# add_format(<target> <source>...)
function(add_format target)
  add_library(${target} STATIC ${ARGN})
  bifold_own_target(${target})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC include)
endfunction()

add_format(bifold-formats input_file.cpp lines.cpp output_file.cpp rows.cpp)
target_include_directories(bifold-formats PRIVATE "${PROJECT_SOURCE_DIR}")

add_format(bifold-features
  feature_file.cpp features.cpp fvecs.cpp libsvm.cpp npy.cpp npy_header.cpp)
target_link_libraries(bifold-features PRIVATE bifold-formats)

add_format(bifold-vtk vtk_file.cpp)
target_link_libraries(bifold-vtk PUBLIC bifold::bifold PRIVATE bifold-formats)

bifold_optional(found "reading meshes, and so bifold bvh and --obstacle" assimp libassimp-dev)
if(found)
  add_format(bifold-meshes
    mesh.cpp ply_body.cpp ply_header.cpp screen.cpp screen_obj.cpp screen_ply.cpp screen_stl.cpp)
  target_link_libraries(bifold-meshes PUBLIC bifold::bifold PRIVATE bifold-formats assimp::assimp)
endif()

# Debian's libpng has no package file for bifold_optional to find.
find_package(PNG 1.6 QUIET)
if(PNG_FOUND)
  add_format(bifold-png png_file.cpp)
  target_link_libraries(bifold-png PRIVATE bifold-formats PNG::PNG)
else()
  set_property(GLOBAL APPEND PROPERTY BIFOLD_LEFT_OUT
               "writing pictures, and so --render and the fluid's PNGs: needs PNG (apt install libpng-dev)")
endif()

set(part "reading images, and so bifold noise and sort-image")
block(PROPAGATE found)
  # Debian's Imath calls itself faulty if its Python bindings are not installed.
  set(CMAKE_MESSAGE_LOG_LEVEL NOTICE)
  bifold_optional(found "${part}" OpenEXR libopenexr-dev SDL2 libsdl2-dev)
endblock()
find_package(JPEG QUIET)
if(JPEG_FOUND)
  # Other libjpegs have no RGBA.
  file(STRINGS "${JPEG_INCLUDE_DIR}/jpeglib.h" jpeg_is_turbo REGEX JCS_EXT_RGBA)
endif()
if(NOT jpeg_is_turbo OR NOT PNG_FOUND)
  set_property(GLOBAL APPEND PROPERTY BIFOLD_LEFT_OUT
               "${part}: needs libjpeg-turbo and PNG (apt install libjpeg-dev libpng-dev)")
elseif(found)
  add_format(bifold-images
    bmp.cpp exif.cpp exr.cpp image_conversion.cpp image_file.cpp jpeg.cpp npy_file.cpp png.cpp)
  target_link_libraries(bifold-images PUBLIC bifold::bifold
    PRIVATE bifold-formats JPEG::JPEG OpenEXR::OpenEXR PNG::PNG SDL2::SDL2)
endif()
