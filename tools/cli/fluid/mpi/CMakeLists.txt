# The program that `bifold fluid` runs under mpirun, so that `bifold` itself needs no MPI.
if(NOT TARGET bifold-mpi)
  bifold_leave_out("bifold fluid across ranks" bifold::mpi)
  return()
endif()

add_executable(bifold-fluid-mpi main.cpp)
bifold_program(bifold-fluid-mpi bifold-fluid-mpi)
target_link_libraries(bifold-fluid-mpi PRIVATE bifold::mpi bifold-cli-fluid bifold-command)
target_compile_definitions(bifold-fluid-mpi PRIVATE MPICH_SKIP_MPICXX OMPI_SKIP_MPICXX)

add_dependencies(bifold-cli bifold-fluid-mpi)
target_compile_definitions(bifold-cli-fluid PRIVATE BIFOLD_FLUID_MPI_PROGRAM="bifold-fluid-mpi-${bifold_backend}")
