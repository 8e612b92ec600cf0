# libweft_mpi and weft-mpi. Nothing else links MPI.
option(WEFT_MPI "Build libweft_mpi and weft-mpi, if MPI is found" ON)
if(WEFT_MPI AND NOT WEFT_PYTHON)
  find_package(MPI QUIET COMPONENTS C)
endif()
if(NOT WEFT_MPI OR NOT MPI_C_FOUND)
  message(STATUS "Weft: building without MPI")
  return()
endif()

add_library(weft_mpi SHARED src/mpi/team.c src/mpi/window.c)
add_library(Weft::weft_mpi ALIAS weft_mpi)
target_link_libraries(weft_mpi PUBLIC weft PRIVATE weft_options MPI::MPI_C)
set_target_properties(weft_mpi PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                      INSTALL_RPATH $ORIGIN)

add_executable(weft_mpi_command src/mpi/binding.c src/mpi/command.c)
target_link_libraries(weft_mpi_command PRIVATE weft_cli weft_mpi weft_options MPI::MPI_C)
set_target_properties(weft_mpi_command PROPERTIES OUTPUT_NAME weft-mpi INSTALL_RPATH "$ORIGIN/${bin_to_lib}")

install(TARGETS weft_mpi EXPORT WeftTargets)
install(TARGETS weft_mpi_command)
