# weft_bench. No peer is linked: each is opened at run time, and may be missing.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/bench/blas/")
find_package(CUDAToolkit 12.4 QUIET)
if(TARGET CUDA::cusparse)
  list(FILTER sources EXCLUDE REGEX "/no_toolkit\\.c$")
else()
  list(FILTER sources EXCLUDE REGEX "/cusparse\\.c$")
endif()

add_executable(weft_bench ${sources})
target_include_directories(weft_bench PRIVATE .)
target_link_libraries(weft_bench PRIVATE weft weft_options OpenMP::OpenMP_C m ${CMAKE_DL_LIBS})
if(TARGET CUDA::cusparse)
  target_link_libraries(weft_bench PRIVATE CUDA::cudart_static)
  target_compile_definitions(weft_bench PRIVATE CUSPARSE_PATH="$<TARGET_FILE:CUDA::cusparse>")
endif()

add_subdirectory(blas)
