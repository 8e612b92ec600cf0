# libweft: everything below the command, with each common and CPU template in its generic form.
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_library(LZ4_LIBRARY lz4 REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
list(FILTER sources EXCLUDE REGEX "/src/((cli|mpi|compat/sonames|cusparse|blas/mkl/library)/|pack/main.c)")

# An operator may ignore a value that was never loaded, and a value's size is known only at run
# time. Vectors pass only between inlined calls.
set(unprovable -Wno-maybe-uninitialized -Wno-array-bounds -Wno-stringop-overflow)
file(GLOB_RECURSE generic_kernels CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/jit_templates
     jit_templates/common/*.c jit_templates/cpu/*.c)
foreach(name IN LISTS generic_kernels)
  list(APPEND sources jit_templates/${name})
  set_source_files_properties(jit_templates/${name} PROPERTIES
    COMPILE_DEFINITIONS GB_TEMPLATE="${name}"
    COMPILE_OPTIONS "-Wno-psabi;$<$<C_COMPILER_ID:GNU>:${unprovable}>")
  # A template on points computes in its own reals, so it is built once for each type.
  if(name MATCHES "/cloud/")
    set(twin ${generated}/fp64/${name})
    file(CONFIGURE OUTPUT ${twin} CONTENT
         "#define GB_TEMPLATE \"${name}\"\n#define GB_GENERIC_FP64\n#include \"${name}\"\n")
    list(APPEND sources ${twin})
    set_source_files_properties(${twin} PROPERTIES
      COMPILE_OPTIONS "$<$<C_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>")
  endif()
endforeach()

# With a sanitizer's checks, these take longer to optimise than the tests would gain.
if(WEFT_SANITIZE)
  set_property(SOURCE jit_templates/cpu/multiply/pull.c jit_templates/cpu/multiply/sparse_dense.c
               jit_templates/cpu/multiply/pull_bundles.c jit_templates/cpu/multiply/pull_diagonals.c
               ${generated}/built_ins.c
               APPEND PROPERTY COMPILE_OPTIONS -O0)
endif()

add_library(weft SHARED ${sources} ${built_ins} ${generated}/embedded.c)
add_library(Weft::weft ALIAS weft)
add_dependencies(weft weft_built_ins)
target_include_directories(weft
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
         $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
  PRIVATE src jit_templates semirings)
target_include_directories(weft SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
set_source_files_properties(src/jit/nvrtc_places.c PROPERTIES
                            COMPILE_DEFINITIONS WEFT_TOOLKIT_NVRTC="${WEFT_TOOLKIT_NVRTC}")
# The generic kernels must give the same bits as the compiled ones.
target_compile_options(weft PRIVATE -ffp-contract=off -fno-strict-aliasing -fwrapv -fno-math-errno
                       -fno-semantic-interposition)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  # Marks are ranked by counting bits, which x86 processors have done in one instruction since 2008.
  target_compile_options(weft PRIVATE -mpopcnt)
endif()
# A tiny call is mostly short functions in many files, and the clearing of their structs. Inlining
# freely across files, and vector stores in place of `rep stos`, save a third of its time.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND NOT WEFT_SANITIZE)
  list(FILTER sources INCLUDE REGEX "/src/(algebra|api|base|compat|jit|launch|matrix|object|ops|runtime)/")
  set_property(SOURCE ${sources} APPEND PROPERTY COMPILE_OPTIONS
               -flto=auto -fno-plt --param=max-inline-insns-auto=120)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
    target_link_options(weft PRIVATE -mmemset-strategy=vector_loop:512:noalign,libcall:-1:noalign)
  endif()
endif()
target_link_libraries(weft PRIVATE weft_options OpenMP::OpenMP_C Threads::Threads ZLIB::ZLIB
                      ${LZ4_LIBRARY} ${ZSTD_LIBRARY} ${CMAKE_DL_LIBS})
# Operators that a program defines are likely to call libm.
target_link_libraries(weft PUBLIC m)
target_link_options(weft PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
set_target_properties(weft PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                      LINK_DEPENDS ${PROJECT_SOURCE_DIR}/cmake/exports.map)
if(TARGET weft_cub)
  add_dependencies(weft weft_cub)
endif()
