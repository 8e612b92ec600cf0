# The folder weft-kernels beside the library: its kernel packs, and the tool that compiles.
set(kernels ${PROJECT_BINARY_DIR}/weft-kernels)
add_executable(weft_kernel_tool src/pack/main.c)
target_link_libraries(weft_kernel_tool PRIVATE weft weft_options)
set_target_properties(weft_kernel_tool PROPERTIES OUTPUT_NAME tool
                      RUNTIME_OUTPUT_DIRECTORY ${kernels} INSTALL_RPATH "$ORIGIN/..")
install(TARGETS weft_kernel_tool RUNTIME DESTINATION ${CMAKE_INSTALL_LIBDIR}/weft-kernels)

execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                OUTPUT_VARIABLE listing ERROR_QUIET)
string(REGEX MATCHALL "([7-9]|[1-9][0-9])\\.[0-9]\n" local_gpus "${listing}")
list(TRANSFORM local_gpus REPLACE "([0-9]+)\\.([0-9])\n" "sm_\\1\\2")
list(REMOVE_DUPLICATES local_gpus)

# The processors with AVX2, and this machine's GPUs or else an H100.
function(weft_default_packs result)
  include(CheckCCompilerFlag)
  check_c_compiler_flag(-march=x86-64-v3 WEFT_HAS_X86_64_V3)
  set(targets baseline)
  if(WEFT_HAS_X86_64_V3)
    set(targets x86-64-v3)
  endif()
  if(WEFT_NVRTC_LIBRARY AND local_gpus)
    list(APPEND targets ${local_gpus})
  elseif(WEFT_NVRTC_LIBRARY)
    list(APPEND targets sm_90)
  endif()
  set(${result} ${targets} PARENT_SCOPE)
endfunction()

if(NOT DEFINED WEFT_PACKS AND NOT CMAKE_CROSSCOMPILING AND NOT WEFT_SANITIZE)
  weft_default_packs(WEFT_PACKS)
endif()
set(WEFT_PACKS "${WEFT_PACKS}" CACHE STRING
    "Kernel packs to make, such as baseline;x86-64-v3;sm_80;sm_90")

# weft_local_packs are those that this machine can use.
add_custom_target(weft_packs ALL)
add_custom_target(weft_local_packs)
foreach(target IN LISTS WEFT_PACKS)
  add_custom_command(OUTPUT ${kernels}/${target}.pack DEPENDS weft weft_kernel_tool
    COMMAND ${CMAKE_COMMAND} -E env WEFT_CACHE_DIR=${generated}/packed WEFT_CC=${CMAKE_C_COMPILER}
            $<TARGET_FILE:weft_kernel_tool> pack ${target} ${generated}/${target}.pack
    # A running program may have the old file mapped.
    COMMAND ${CMAKE_COMMAND} -E rename ${generated}/${target}.pack ${kernels}/${target}.pack
    COMMENT "Compiling the kernel pack for ${target}")
  add_custom_target(weft_pack_${target} DEPENDS ${kernels}/${target}.pack)
  add_dependencies(weft_packs weft_pack_${target})
  if(local_gpus OR NOT target MATCHES "^sm_")
    add_dependencies(weft_local_packs weft_pack_${target})
  endif()
  install(FILES ${kernels}/${target}.pack DESTINATION ${CMAKE_INSTALL_LIBDIR}/weft-kernels)
endforeach()
