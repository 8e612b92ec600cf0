# The weft command, which sees only the public headers.
file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(weft_command ${command_sources})
set_target_properties(weft_command PROPERTIES OUTPUT_NAME weft)
target_compile_definitions(weft_command PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(weft_command PRIVATE weft weft_options m ${CMAKE_DL_LIBS})
set_target_properties(weft_command PROPERTIES INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR})
add_dependencies(weft_command graphblas9 graphblas10 weft_redirect)
install(TARGETS weft_command)

add_executable(weft_demo demo/shortest_paths.c)
target_link_libraries(weft_demo PRIVATE weft weft_options m)
