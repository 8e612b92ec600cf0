# What lets a program written for SuiteSparse:GraphBLAS use Weft: its two sonames, the loader's
# auditor behind `weft run`, and a CMake package. They are installed in a folder of their own, so
# that they never shadow a real SuiteSparse by accident.
include(CMakePackageConfigHelpers)

set(compat ${PROJECT_BINARY_DIR}/compat)
set(installed_compat ${CMAKE_INSTALL_LIBDIR}/weft/compat)

add_library(graphblas9 SHARED src/compat/sonames/version9.c src/compat/sonames/iterator9.c)
add_library(graphblas10 SHARED src/compat/sonames/version10.c)
foreach(version 9 10)
  target_include_directories(graphblas${version} PRIVATE src)
  target_link_libraries(graphblas${version} PRIVATE weft weft_options)
  target_link_options(graphblas${version} PRIVATE
                      LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
  set_target_properties(graphblas${version} PROPERTIES OUTPUT_NAME graphblas SUFFIX .so.${version}
                        LIBRARY_OUTPUT_DIRECTORY ${compat} BUILD_RPATH_USE_ORIGIN ON
                        INSTALL_RPATH $ORIGIN/../..)
endforeach()

# An auditor is loaded before any sanitizer's runtime.
add_library(weft_redirect MODULE src/compat/sonames/redirect.c)
target_include_directories(weft_redirect PRIVATE src)
target_compile_options(weft_redirect PRIVATE -fno-sanitize=all)
target_link_options(weft_redirect PRIVATE -fno-sanitize=all)
target_link_libraries(weft_redirect PRIVATE weft_options ${CMAKE_DL_LIBS})
set_target_properties(weft_redirect PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${compat})

file(READ include/GraphBLAS/constants.h constants)
foreach(part MAJOR MINOR SUB DATE)
  string(REGEX MATCH "#define GxB_IMPLEMENTATION_${part} \"?([^\n\"]+)" found "${constants}")
  set(graphblas_${part} ${CMAKE_MATCH_1})
endforeach()

# Writes the package into `folder`. The other arguments are relative to where it will lie. A linker
# does not look through libgraphblas.so.10 as the loader does, so -lgraphblas finds libweft itself.
function(write_package folder library_folder include_folders)
  configure_file(cmake/GraphBLASConfig.cmake.in ${folder}/GraphBLASConfig.cmake @ONLY)
  write_basic_package_version_file(${folder}/GraphBLASConfigVersion.cmake
    VERSION ${graphblas_MAJOR}.${graphblas_MINOR}.${graphblas_SUB} COMPATIBILITY AnyNewerVersion)
  file(CREATE_LINK ${library_folder}/libweft.so ${folder}/libgraphblas.so SYMBOLIC)
endfunction()

file(RELATIVE_PATH source_include ${compat} ${PROJECT_SOURCE_DIR}/include)
write_package(${compat} .. "${source_include};../include")

set(package ${PROJECT_BINARY_DIR}/generated/package)
file(RELATIVE_PATH installed_include ${CMAKE_INSTALL_FULL_LIBDIR}/weft/compat
     ${CMAKE_INSTALL_FULL_INCLUDEDIR}/weft)
write_package(${package} ../.. ${installed_include})

install(TARGETS graphblas9 graphblas10 weft_redirect DESTINATION ${installed_compat})
install(DIRECTORY ${package}/ DESTINATION ${installed_compat})
