cmake_minimum_required(VERSION 3.25)
project(fit_and_render LANGUAGES CXX)

find_package(firn REQUIRED)
add_executable(fit_and_render main.cpp)
target_link_libraries(fit_and_render PRIVATE firn::firn)
