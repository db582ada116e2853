# add_format(<target> <source>...)
function(add_format target)
  add_library(${target} STATIC ${ARGN})
  bifold_own_target(${target})
  target_link_libraries(${target} PUBLIC bifold::bifold)
  target_include_directories(${target} PUBLIC include PRIVATE .)
endfunction()

add_format(bifold-formats input_file.cpp lines.cpp output_file.cpp vtk_file.cpp)

find_package(ICU QUIET COMPONENTS uc data)
find_package(PNG 1.6 QUIET)
find_package(JPEG QUIET)
find_library(EXIF_LIBRARY exif)
find_path(EXIF_INCLUDE_DIR libexif/exif-data.h)

if(ICU_FOUND)
  add_format(bifold-readers text_encoding.cpp table/header.cpp table/records.cpp table/rows.cpp
    features/features.cpp features/fvecs.cpp features/libsvm.cpp features/npy.cpp
    mesh/mesh_file.cpp mesh/obj_reader.cpp mesh/ply_reader.cpp mesh/stl_reader.cpp
    mesh/triangulation.cpp)
  target_link_libraries(bifold-readers PRIVATE bifold-formats ICU::uc ICU::data)
  # A face must be cut alike on every machine.
  target_compile_options(bifold-readers PRIVATE -ffp-contract=off)
else()
  tools_missing(bifold-readers ICU libicu-dev)
endif()

if(PNG_FOUND)
  add_format(bifold-png image/image_codecs.cpp image/image_conversion.cpp image/png.cpp)
  target_link_libraries(bifold-png PRIVATE bifold-formats PNG::PNG)
else()
  tools_missing(bifold-png libpng libpng-dev)
  tools_missing(bifold-images libpng libpng-dev)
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
if(NOT jpeg_is_turbo)
  tools_missing(bifold-images libjpeg-turbo libjpeg-dev)
endif()
if(NOT EXIF_LIBRARY OR NOT EXIF_INCLUDE_DIR)
  tools_missing(bifold-images libexif libexif-dev)
endif()
if(NOT TARGET OpenEXR::OpenEXR)
  tools_missing(bifold-images OpenEXR libopenexr-dev)
endif()
if(NOT SDL2_FOUND)
  tools_missing(bifold-images SDL2 libsdl2-dev)
endif()

get_property(missing GLOBAL PROPERTY BIFOLD_MISSING_bifold-images)
if(NOT missing)
  add_format(bifold-images image/bmp.cpp image/exr.cpp image/image_file.cpp image/jpeg.cpp)
  target_include_directories(bifold-images SYSTEM PRIVATE "${EXIF_INCLUDE_DIR}")
  target_link_libraries(bifold-images PUBLIC bifold-png
    PRIVATE bifold-formats "${EXIF_LIBRARY}" JPEG::JPEG OpenEXR::OpenEXR SDL2::SDL2)
endif()
