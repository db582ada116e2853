# add_format(<target> <source>...)
function(add_format target)
  add_library(${target} STATIC ${ARGN})
  bifold_own_target(${target})
  target_link_libraries(${target} PUBLIC bifold::bifold)
  target_include_directories(${target} PUBLIC include PRIVATE .)
endfunction()

add_format(bifold-formats file_bytes.cpp lines.cpp vtk_file.cpp)

find_package(ICU QUIET COMPONENTS uc data)
find_package(PNG 1.6 QUIET)
find_package(JPEG QUIET)
find_library(EXIF_LIBRARY exif)
find_path(EXIF_INCLUDE_DIR libexif/exif-data.h)

tools_need(bifold-readers ICU libicu-dev ICU_FOUND)
if(ICU_FOUND)
  add_format(bifold-readers text_encoding.cpp table/columns.cpp table/header.cpp table/records.cpp table/rows.cpp
    features/features.cpp features/libsvm.cpp mesh/mesh_file.cpp mesh/obj_reader.cpp
    mesh/ply_reader.cpp mesh/stl_reader.cpp mesh/triangulation.cpp)
  target_link_libraries(bifold-readers PRIVATE bifold-formats ICU::uc ICU::data)
endif()

tools_need(bifold-png libpng libpng-dev PNG_FOUND)
if(PNG_FOUND)
  add_format(bifold-png image/image_codecs.cpp image/png.cpp)
  target_link_libraries(bifold-png PRIVATE bifold-formats PNG::PNG)
endif()

block(SCOPE_FOR VARIABLES)
  # Debian's Imath calls itself faulty if its Python bindings are not installed.
  set(CMAKE_MESSAGE_LOG_LEVEL NOTICE)
  find_package(OpenEXR CONFIG QUIET)
endblock()
find_package(SDL2 CONFIG QUIET)
if(JPEG_FOUND)
  # Other libjpegs have no RGBA.
  file(STRINGS "${JPEG_INCLUDE_DIR}/jpeglib.h" jpeg_is_turbo REGEX JCS_EXT_RGBA)
endif()
tools_need(bifold-images libpng libpng-dev PNG_FOUND)
tools_need(bifold-images libjpeg-turbo libjpeg-dev jpeg_is_turbo)
tools_need(bifold-images libexif libexif-dev EXIF_LIBRARY AND EXIF_INCLUDE_DIR)
tools_need(bifold-images OpenEXR libopenexr-dev TARGET OpenEXR::OpenEXR)
tools_need(bifold-images SDL2 libsdl2-dev SDL2_FOUND)
get_property(missing GLOBAL PROPERTY BIFOLD_MISSING_bifold-images)
if(NOT missing)
  add_format(bifold-images image/bmp.cpp image/exr.cpp image/image_file.cpp image/jpeg.cpp)
  target_include_directories(bifold-images SYSTEM PRIVATE "${EXIF_INCLUDE_DIR}")
  target_link_libraries(bifold-images PUBLIC bifold-png
    PRIVATE bifold-formats "${EXIF_LIBRARY}" JPEG::JPEG OpenEXR::OpenEXR SDL2::SDL2)
endif()
