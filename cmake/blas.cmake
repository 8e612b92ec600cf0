# MKL's sparse routines under their own names. As with MKL, there is one library for programs whose
# MKL_INT has 32 bits and one for those where it has 64. The work is all libweft's.
file(GLOB mkl_sources CONFIGURE_DEPENDS src/blas/mkl/library/*.c)
foreach(name weft_mkl weft_mkl_ilp64)
  add_library(${name} SHARED ${mkl_sources})
  add_library(Weft::${name} ALIAS ${name})
  target_include_directories(${name} PRIVATE src
                             INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/mkl>)
  target_link_libraries(${name} PRIVATE weft weft_options Threads::Threads ${CMAKE_DL_LIBS})
  # Its Fortran names must reach its own C names, wherever MKL stands on the link line.
  target_link_options(${name} PRIVATE LINKER:-Bsymbolic-functions)
  set_target_properties(${name} PROPERTIES VERSION ${PROJECT_VERSION}
                        SOVERSION ${PROJECT_VERSION_MAJOR} BUILD_RPATH_USE_ORIGIN ON
                        INSTALL_RPATH $ORIGIN)
  install(TARGETS ${name} EXPORT WeftTargets
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/weft/mkl)
endforeach()
target_compile_definitions(weft_mkl_ilp64 PUBLIC MKL_ILP64)

# cuSPARSE's routines, for `weft run` to preload. It is loaded before any sanitizer's runtime.
file(GLOB cusparse_sources CONFIGURE_DEPENDS src/cusparse/*.c)
add_library(weft_cusparse SHARED ${cusparse_sources})
add_dependencies(weft_cusparse weft)
add_dependencies(weft_command weft_cusparse)
set(cusparse_exports ${PROJECT_SOURCE_DIR}/src/cusparse/exports.map)
target_include_directories(weft_cusparse PRIVATE src jit_templates)
target_compile_definitions(weft_cusparse PRIVATE WEFT_SONAME="$<TARGET_SONAME_FILE_NAME:weft>")
target_compile_options(weft_cusparse PRIVATE -fno-sanitize=all)
target_link_options(weft_cusparse PRIVATE -fno-sanitize=all LINKER:--version-script=${cusparse_exports})
target_link_libraries(weft_cusparse PRIVATE weft_options Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(weft_cusparse PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${cusparse_exports})
install(TARGETS weft_cusparse)

# The standard's Fortran 95 module, with its typed part once for each type. It is installed as
# source, because a compiled module suits one compiler only.
function(weft_write_fortran_module path)
  set(folder ${PROJECT_SOURCE_DIR}/src/blas/fortran)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/typed.f90.in)
  file(READ ${folder}/typed.f90.in template)
  set(letters s d c z)
  set(types "real(c_float)" "real(c_double)" "complex(c_float_complex)" "complex(c_double_complex)")
  set(passings value value "intent(in)" "intent(in)")
  foreach(X TYPE PASSED IN ZIP_LISTS letters types passings)
    string(CONFIGURE "${template}" typed @ONLY)
    string(APPEND TYPED_MODULES "${typed}\n")
  endforeach()
  configure_file(${folder}/blas_sparse.f90.in ${path} @ONLY)
endfunction()
weft_write_fortran_module(${PROJECT_BINARY_DIR}/include/blas_sparse.f90)
install(FILES ${PROJECT_BINARY_DIR}/include/blas_sparse.f90
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/weft)

if(TARGET weft_demo_conjugate_gradient)
  target_link_libraries(weft_demo_conjugate_gradient PRIVATE weft_mkl OpenMP::OpenMP_C)
endif()
