find_package(GTest REQUIRED)
include(GoogleTest)
find_package(PkgConfig REQUIRED)
pkg_check_modules(web_server QUIET IMPORTED_TARGET cpp-httplib)  # elsewhere than on Debian it is one header

firn_add_core(firn_core_checked CHECKED)

# The kernels' tests need no GDAL, so that they can run under ThreadSanitizer.
file(GLOB kernel_tests CONFIGURE_DEPENDS cuda/*.cpp)
add_library(firn_kernel_tests OBJECT ${kernel_tests})
target_link_libraries(firn_kernel_tests PUBLIC firn_suite GTest::gmock_main)
add_executable(firn-kernel-tests)
target_link_libraries(firn-kernel-tests PRIVATE firn_kernel_tests firn_suite firn_core_checked)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(firn_test_support STATIC ${support_sources})
target_link_libraries(firn_test_support PUBLIC firn_cli firn_figures firn_sheets firn_suite firn_host GTest::gmock_main
                      PkgConfig::host_libraries $<TARGET_NAME_IF_EXISTS:PkgConfig::web_server>)
target_compile_definitions(firn_test_support PUBLIC FIRN_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           FIRN_PROGRAM="${PROJECT_BINARY_DIR}/firn")

# A core goes last on the line that links it, after every library that calls it.
set(host_test_libraries firn_test_support firn_cli firn_figures firn_sheets firn_suite firn_host)
file(GLOB host_tests CONFIGURE_DEPENDS host/*.cpp sheets/*.cpp cli/*.cpp)
add_executable(firn-tests ${host_tests})
target_link_libraries(firn-tests PRIVATE firn::firn ${host_test_libraries} firn_core_checked)
add_dependencies(firn-tests firn firn-bench)

set(timeout_s 900)
if(FIRN_SANITIZE)
  set(timeout_s 5400)
endif()
foreach(target firn_kernel_tests firn_test_support firn-tests)
  firn_join_folders(${target})
  target_compile_options(${target} PRIVATE -O1)  # halves their build; the code under test keeps its flags
endforeach()
foreach(program firn-kernel-tests firn-tests)
  gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT ${timeout_s})
endforeach()
add_test(NAME firn-bench.check COMMAND firn-bench --check)

if(FIRN_WITH_CUDA OR FIRN_LINT)
  add_subdirectory(rehearsal EXCLUDE_FROM_ALL)
endif()
