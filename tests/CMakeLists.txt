# One Criterion binary holds the whole suite. The environment chooses the back end it runs on.
find_package(PkgConfig REQUIRED)
pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)

file(GLOB test_sources CONFIGURE_DEPENDS */*.c)
list(FILTER test_sources EXCLUDE REGEX "/tests/(simt|fuzz)/[^/]*$")

add_library(weft_test_options INTERFACE)
target_include_directories(weft_test_options INTERFACE . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(weft_test_options INTERFACE WEFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           WEFT_BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(weft_test_options INTERFACE weft weft_options PkgConfig::CRITERION
                      Threads::Threads m ${CMAKE_DL_LIBS})

add_executable(weft_tests ${test_sources})
target_link_libraries(weft_tests PRIVATE weft_test_options weft_mkl PNG::PNG)

add_subdirectory(simt)
add_dependencies(weft_tests weft_simt weft_command weft_mkl_ilp64)

# Only the tests of threads, so that a build for ThreadSanitizer need not compile the others.
add_executable(weft_thread_tests EXCLUDE_FROM_ALL survive/threads.c survive/workload.c io/files.c
               runtime/probe.c support/support.c)
target_link_libraries(weft_thread_tests PRIVATE weft_test_options)
