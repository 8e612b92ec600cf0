# Criterion tests that every rank runs, one test in each MPI job. See tests/mpi/run.
file(GLOB rank_sources CONFIGURE_DEPENDS *.c ../oracle/*.c ../support/*.c)
add_executable(weft_mpi_tests ${rank_sources})
target_include_directories(weft_mpi_tests PRIVATE .. ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(weft_mpi_tests PRIVATE WEFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           WEFT_BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(weft_mpi_tests PRIVATE weft_mpi weft_options MPI::MPI_C PkgConfig::CRITERION m
                      ${CMAKE_DL_LIBS})
set_target_properties(weft_mpi_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(weft_mpi_tests weft_mpi_command weft_command weft_simt)
