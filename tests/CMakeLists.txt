find_package(GTest REQUIRED)
include(GoogleTest)
find_package(PkgConfig REQUIRED)
pkg_check_modules(web_server QUIET IMPORTED_TARGET cpp-httplib)  # elsewhere than on Debian it is one header

# The kernels' tests need no GDAL, so that they can run under ThreadSanitizer.
file(GLOB kernel_tests CONFIGURE_DEPENDS cuda/*.cpp)
add_executable(firn-kernel-tests ${kernel_tests})
target_link_libraries(firn-kernel-tests PRIVATE firn_suite firn_core_checked GTest::gmock_main)

file(GLOB host_tests CONFIGURE_DEPENDS support/*.cpp host/*.cpp sheets/*.cpp cli/*.cpp)
add_executable(firn-tests ${host_tests})
target_link_libraries(firn-tests PRIVATE firn::firn firn_cli firn_figures firn_sheets firn_suite firn_host firn_core_checked GTest::gmock_main)
target_compile_definitions(firn-tests PRIVATE FIRN_SOURCE_DIR="${PROJECT_SOURCE_DIR}" FIRN_PROGRAM="$<TARGET_FILE:firn>")
target_link_libraries(firn-tests PRIVATE PkgConfig::host_libraries $<TARGET_NAME_IF_EXISTS:PkgConfig::web_server>)
add_dependencies(firn-tests firn firn-bench)

set(timeout_s 900)
if(FIRN_SANITIZE)
  set(timeout_s 5400)
endif()
foreach(program firn-kernel-tests firn-tests)
  firn_join_folders(${program})
  target_compile_options(${program} PRIVATE -O1)  # halves their build; the code under test keeps its flags
  gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT ${timeout_s})
endforeach()
add_test(NAME firn-bench.check COMMAND firn-bench --check)
