cmake_minimum_required(VERSION 3.16)
project(cache LANGUAGES CXX)

find_package(maxrec 0.1 REQUIRED)
find_package(Threads REQUIRED)

add_executable(cache cache.cpp)
set_target_properties(cache PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF NO_SYSTEM_FROM_IMPORTED ON)
target_compile_options(cache PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Werror)
target_link_libraries(cache PRIVATE maxrec::static Threads::Threads)
