add_executable(weft_mpi_costs costs.c)
target_link_libraries(weft_mpi_costs PRIVATE weft_mpi weft_options MPI::MPI_C m)
set_target_properties(weft_mpi_costs PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
