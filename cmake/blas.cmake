# MKL's sparse routines under their own names. As with MKL, there is one library for programs whose
# MKL_INT has 32 bits and one for those where it has 64. The work is all libweft's.
foreach(name weft_mkl weft_mkl_ilp64)
  add_library(${name} SHARED src/blas/mkl/library/exports.c src/blas/mkl/library/refusals.c)
  add_library(Weft::${name} ALIAS ${name})
  target_include_directories(${name} PRIVATE src
                             INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/mkl>)
  target_link_libraries(${name} PRIVATE weft weft_options)
  set_target_properties(${name} PROPERTIES VERSION ${PROJECT_VERSION}
                        SOVERSION ${PROJECT_VERSION_MAJOR} BUILD_RPATH_USE_ORIGIN ON
                        INSTALL_RPATH $ORIGIN)
  install(TARGETS ${name} EXPORT WeftTargets
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/weft/mkl)
endforeach()
target_compile_definitions(weft_mkl_ilp64 PUBLIC MKL_ILP64)

if(TARGET weft_demo_conjugate_gradient)
  target_link_libraries(weft_demo_conjugate_gradient PRIVATE weft_mkl OpenMP::OpenMP_C)
endif()
