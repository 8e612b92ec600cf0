# The weft command and the demos, which see only the public headers.
find_package(PNG 1.6.22 REQUIRED)
file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(weft_command ${command_sources})
set_target_properties(weft_command PROPERTIES OUTPUT_NAME weft)
target_compile_definitions(weft_command PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(weft_command PRIVATE weft weft_options PNG::PNG m ${CMAKE_DL_LIBS})
add_dependencies(weft_command graphblas9 graphblas10 weft_redirect)

if(PROJECT_IS_TOP_LEVEL)
  file(GLOB demos CONFIGURE_DEPENDS demo/*.c)
  foreach(demo IN LISTS demos)
    get_filename_component(name ${demo} NAME_WE)
    add_executable(weft_demo_${name} ${demo})
    target_link_libraries(weft_demo_${name} PRIVATE weft weft_options m)
    set_target_properties(weft_demo_${name} PROPERTIES OUTPUT_NAME ${name}
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/demo)
  endforeach()
endif()
