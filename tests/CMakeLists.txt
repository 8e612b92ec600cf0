# One Criterion binary holds the whole suite. The environment chooses the back end it runs on.
find_package(PkgConfig REQUIRED)
find_package(PNG 1.6.22 REQUIRED)
pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)

file(GLOB test_sources CONFIGURE_DEPENDS */*.c)
list(FILTER test_sources EXCLUDE REGEX "/tests/(simt|fuzz|mpi)/[^/]*$")

add_executable(weft_tests ${test_sources})
target_include_directories(weft_tests PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(weft_tests PRIVATE WEFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           WEFT_BUILD_DIR="${PROJECT_BINARY_DIR}")
set_source_files_properties(cli/plots.c PROPERTIES
                            COMPILE_DEFINITIONS WEFT_HAS_CAIRO=$<TARGET_EXISTS:weft_png>)
list(LENGTH WEFT_PACKS pack_count)
set_source_files_properties(runtime/tiers.c PROPERTIES COMPILE_DEFINITIONS WEFT_HAS_PACKS=${pack_count})
target_link_libraries(weft_tests PRIVATE weft weft_options PkgConfig::CRITERION Threads::Threads m
                      ${CMAKE_DL_LIBS} weft_mkl PNG::PNG)

add_subdirectory(simt)
add_dependencies(weft_tests weft_simt weft_command weft_mkl_ilp64 weft_demo_conjugate_gradient
                 weft_demo_many_searches weft_demo_viterbi weft_kernel_tool weft_packs)

add_executable(weft_crowd survive/crowd/main.c survive/workload.c)
target_link_libraries(weft_crowd PRIVATE weft weft_options Threads::Threads)

if(TARGET weft_mpi)
  add_subdirectory(mpi)
endif()
