# A project of its own, which takes Gavel in as a user's would. scripts/sanitize builds it with TSan.
cmake_minimum_required(VERSION 3.22)
project(threads LANGUAGES CXX)
include(FetchContent)
FetchContent_Declare(gavel SOURCE_DIR ${PROJECT_SOURCE_DIR}/../..)
FetchContent_MakeAvailable(gavel)
add_executable(threads main.cpp)
target_link_libraries(threads PRIVATE gavel::gavel)
