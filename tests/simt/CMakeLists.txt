# libweft_simt.so stands in for the CUDA driver, NVRTC and CUB. See docs/testing.md.
find_program(WEFT_SIMT_COMPILER g++ REQUIRED)

# Its version is a hash of all that shapes a compiled kernel, so that none outlives a change.
execute_process(COMMAND ${WEFT_SIMT_COMPILER} --version OUTPUT_VARIABLE recipe)
foreach(name builtins.cuh mathematics.cuh hardware.h nvrtc.c)
  configure_file(${name} ${name} COPYONLY)
  file(READ ${name} text)
  string(SHA1 recipe "${recipe}${text}")
endforeach()
string(SUBSTRING ${recipe} 0 7 version)

file(GLOB simt_sources CONFIGURE_DEPENDS *.c)
set(driver_sources ${simt_sources})
list(FILTER driver_sources EXCLUDE REGEX "/nvrtc\\.c$")
add_library(weft_simt SHARED ${simt_sources})
# libweft_simt_driver.so is a machine that has a driver and no NVRTC.
add_library(weft_simt_driver SHARED ${driver_sources})
add_dependencies(weft_simt weft_simt_driver)
foreach(library weft_simt weft_simt_driver)
  target_include_directories(${library} PRIVATE ${PROJECT_SOURCE_DIR}/src
                             ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${library} PRIVATE weft_options Threads::Threads m ${CMAKE_DL_LIBS})
endforeach()
set_source_files_properties(nvrtc.c PROPERTIES COMPILE_DEFINITIONS
  "SIMT_VERSION=0x${version};SIMT_COMPILER=\"${WEFT_SIMT_COMPILER}\";\
SIMT_BUILTINS=\"${CMAKE_CURRENT_BINARY_DIR}/builtins.cuh\";\
SIMT_LIBRARY=\"${PROJECT_BINARY_DIR}/libweft_simt.so\"")
# Kernels find libm through it. It ignores many of the driver's parameters, and sanitizers do not
# follow it from stack to stack.
target_link_options(weft_simt PRIVATE LINKER:--no-as-needed)
set_source_files_properties(${simt_sources} PROPERTIES COMPILE_OPTIONS
  "-Wno-unused-parameter;-fno-sanitize=all;-fno-semantic-interposition;-fvisibility=hidden")
