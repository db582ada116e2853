# `cpack` makes a .deb and a .tar.gz of all that was built.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME bifold-${bifold_backend})
set(CPACK_PACKAGE_FILE_NAME ${CPACK_PACKAGE_NAME}-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The Bifold maintainers" CACHE STRING "The .deb's Maintainer field")
set(CPACK_PACKAGE_VENDOR Bifold)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
if(bifold_backend STREQUAL "opencl")
  set(CPACK_DEBIAN_PACKAGE_DEPENDS ocl-icd-opencl-dev)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
endif()
if(TARGET bifold-checker)
  # libclang reads the compiler's own headers at run time.
  get_target_property(clang_version bifold-checker BIFOLD_CLANG_VERSION)
  string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS ${CPACK_DEBIAN_PACKAGE_DEPENDS} libclang-common-${clang_version}-dev)
endif()
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The toolkit need not come from a package.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${CUDAToolkit_LIBRARY_DIR})
# Both backends bring the headers, and dpkg lets no two packages own a file.
set(CPACK_DEBIAN_PACKAGE_PROVIDES bifold)
set(CPACK_DEBIAN_PACKAGE_CONFLICTS bifold)

include(CPack)
