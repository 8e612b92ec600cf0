# weft_everyday. It links Weft, and serves SuiteSparse too when that is preloaded.
file(GLOB everyday_sources CONFIGURE_DEPENDS *.c)
add_executable(weft_everyday ${everyday_sources} ../support.c)
target_include_directories(weft_everyday PRIVATE ..)
target_link_libraries(weft_everyday PRIVATE weft weft_options OpenMP::OpenMP_C m ${CMAKE_DL_LIBS})
