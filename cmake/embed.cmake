# Run as a script: writes OUTPUT, a C file that holds the JIT's sources below ROOT as strings.
file(GLOB_RECURSE names RELATIVE ${ROOT}/jit_templates ${ROOT}/jit_templates/*/*.c
     ${ROOT}/jit_templates/*/*.h ${ROOT}/jit_templates/*/*.cu ${ROOT}/jit_templates/*/*.cuh)
set(source "#include \"jit/source.h\"\nconst struct embedded_file embedded_files[] = {\n")

function(embed name path)
  file(READ ${path} text)
  string(REPLACE "\\" "\\\\" text "${text}")
  string(REPLACE "\"" "\\\"" text "${text}")
  string(REPLACE "\n" "\\n\"\n\"" text "${text}")
  set(source "${source}{\"${name}\",\n\"${text}\"},\n" PARENT_SCOPE)
endfunction()

foreach(name IN LISTS names)
  embed(${name} ${ROOT}/jit_templates/${name})
endforeach()
embed(scalars.h ${ROOT}/semirings/scalars.h)
embed(weft/recipe.h ${ROOT}/include/weft/recipe.h)
file(WRITE ${OUTPUT} "${source}{NULL, NULL}};\n")
