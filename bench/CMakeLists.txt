file(GLOB suite_sources CONFIGURE_DEPENDS reference/*.cpp suite/*.cpp)
add_library(firn_suite STATIC ${suite_sources})
target_link_libraries(firn_suite PUBLIC firn_options)

add_executable(firn-bench firn_bench.cpp)
target_link_libraries(firn-bench PRIVATE firn_suite firn_core)
