# A user's project. It fetches Weft from WEFT_URL if that is given, and else finds it installed.
cmake_minimum_required(VERSION 3.22)
project(Client LANGUAGES C)

if(WEFT_URL)
  include(FetchContent)
  FetchContent_Declare(Weft GIT_REPOSITORY ${WEFT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(Weft)
else()
  find_package(Weft 0.1 REQUIRED)
endif()

add_executable(client main.c)
target_link_libraries(client PRIVATE Weft::weft)
