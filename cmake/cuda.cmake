# The one part that needs the CUDA Toolkit to build: CUB's scan and sort. Without it, the library
# still builds, and says so when asked for a GPU.
include(CheckLanguage)

set(WEFT_TOOLKIT_NVRTC "libnvrtc.so")
if(WEFT_CUDA)
  if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    find_program(CMAKE_CUDA_COMPILER nvcc PATHS /usr/local/cuda/bin)
  endif()
  check_language(CUDA)
endif()
if(NOT WEFT_CUDA OR NOT CMAKE_CUDA_COMPILER)
  message(STATUS "Weft: building without the CUDA Toolkit, for the CPU only")
  return()
endif()

# Code for one architecture runs on the later ones of its generation; the PTX covers all others.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual 80-real 90)
endif()
enable_language(CXX)
enable_language(CUDA)

add_library(weft_cub MODULE src/runtime/cuda/cub.cu)
target_include_directories(weft_cub PRIVATE src)
set_target_properties(weft_cub PROPERTIES CUDA_STANDARD 17 CUDA_RUNTIME_LIBRARY Static
                      CUDA_VISIBILITY_PRESET hidden)

get_filename_component(toolkit ${CMAKE_CUDA_COMPILER}/../.. ABSOLUTE)
find_library(WEFT_NVRTC_LIBRARY nvrtc HINTS ${toolkit}/lib64 ${toolkit}/lib
             ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES})
if(WEFT_NVRTC_LIBRARY)
  set(WEFT_TOOLKIT_NVRTC ${WEFT_NVRTC_LIBRARY})
endif()
