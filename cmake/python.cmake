# For `pip install`, which puts the installed tree in the package's folder native/.
find_package(Python REQUIRED COMPONENTS Interpreter)
file(GLOB_RECURSE public_headers CONFIGURE_DEPENDS include/*.h)
add_custom_command(OUTPUT ${generated}/declarations.py
  COMMAND Python::Interpreter ${PROJECT_SOURCE_DIR}/src/python/declare.py
          ${generated}/declarations.py ${CMAKE_C_COMPILER} ${PROJECT_SOURCE_DIR}/include
          ${PROJECT_BINARY_DIR}/include
  DEPENDS src/python/declare.py ${public_headers} weft_built_ins VERBATIM)
add_custom_target(weft_declarations ALL DEPENDS ${generated}/declarations.py)
install(FILES ${generated}/declarations.py DESTINATION .)
