find_package(MPI 3.0 QUIET COMPONENTS CXX)
if(NOT MPI_CXX_FOUND)
  bifold_leave_out(bifold::mpi MPI "libopenmpi-dev openmpi-bin")
  return()
endif()

bifold_component(mpi communicator.cpp)
target_link_libraries(bifold-mpi PUBLIC MPI::MPI_CXX)
target_compile_definitions(bifold-mpi PRIVATE MPICH_SKIP_MPICXX OMPI_SKIP_MPICXX)
