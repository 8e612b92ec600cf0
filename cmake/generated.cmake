# What the build generates: the built-in algebra from its tables, and the templates as strings.
set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated} ${PROJECT_BINARY_DIR}/include/GraphBLAS
     ${PROJECT_BINARY_DIR}/include/weft)

# The cookbook is <weft/cookbook/...> here, as it is once installed.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/semirings/cookbook
     ${PROJECT_BINARY_DIR}/include/weft/cookbook SYMBOLIC)

add_executable(weft_generate semirings/generator/generate.c semirings/generator/table.c)
target_link_libraries(weft_generate PRIVATE weft_options)
set_target_properties(weft_generate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${generated})

file(GLOB tables CONFIGURE_DEPENDS semirings/*.txt)
set(built_ins ${PROJECT_BINARY_DIR}/include/GraphBLAS/built_ins.h ${generated}/built_ins.c)
add_custom_command(
  OUTPUT ${built_ins}
  # The generator frees nothing, which a leak checker must not hold against it.
  COMMAND ${CMAKE_COMMAND} -E env ASAN_OPTIONS=detect_leaks=0 $<TARGET_FILE:weft_generate>
          ${PROJECT_SOURCE_DIR}/semirings ${built_ins}
  DEPENDS weft_generate ${tables})
add_custom_target(weft_built_ins DEPENDS ${built_ins})
# The tables' expressions rely on C's conversions, and some operators ignore an operand. Their runs
# need -O3 to be vectorised.
set_source_files_properties(${generated}/built_ins.c PROPERTIES COMPILE_OPTIONS
  "-O3;-Wno-conversion;-Wno-sign-conversion;-Wno-unused-parameter;-Wno-sign-compare;-Wno-type-limits")

file(GLOB_RECURSE templates CONFIGURE_DEPENDS jit_templates/*.c jit_templates/*.h
     jit_templates/*.cu jit_templates/*.cuh)
file(GLOB stamped src/launch/kernel_*.c src/jit/prelude.c semirings/generator/*.c)
list(APPEND stamped ${tables})
add_custom_command(
  OUTPUT ${generated}/embedded.c
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${generated}/embedded.c
          "-DSTAMPED=${stamped}" -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${templates} ${stamped} semirings/scalars.h include/weft/recipe.h cmake/embed.cmake
  VERBATIM)
