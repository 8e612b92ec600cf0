cmake_minimum_required(VERSION 3.22)
project(Client LANGUAGES CXX)
find_package(GraphBLAS 9.0.0 REQUIRED)
message(STATUS "GraphBLAS ${GRAPHBLAS_VERSION}")

add_executable(client main.cpp)
set_target_properties(client PROPERTIES CXX_STANDARD 11 NO_SYSTEM_FROM_IMPORTED ON)
target_compile_options(client PRIVATE -Wall -Wextra -pedantic -Werror)
target_link_libraries(client PRIVATE SuiteSparse::GraphBLAS)
