# The libraries here name no core: each program links firn_core or firn_core_checked itself.

find_package(GDAL REQUIRED)
find_package(fmt REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(cxxopts REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(host_libraries REQUIRED IMPORTED_TARGET GLOBAL libxxhash libexif libtiff-4 lcms2 cairo)

file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER host_sources EXCLUDE REGEX "/host/cli/[^/]*$")
include(viewer/EmbedPage.cmake)
add_library(firn_host STATIC ${host_sources} ${page_source})
target_link_libraries(firn_host PUBLIC firn_options GDAL::GDAL fmt::fmt nlohmann_json::nlohmann_json
                      PRIVATE Eigen3::Eigen tomlplusplus::tomlplusplus PkgConfig::host_libraries)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER cli_sources EXCLUDE REGEX "/main.cpp$")
add_library(firn_cli STATIC ${cli_sources})
target_link_libraries(firn_cli PUBLIC firn_sheets PRIVATE cxxopts::cxxopts)
target_compile_definitions(firn_cli PRIVATE CXXOPTS_NO_REGEX)
firn_join_folders(firn_host)
firn_join_folders(firn_cli)

add_executable(firn cli/main.cpp)
target_link_libraries(firn PRIVATE firn_cli firn_sheets firn_host firn_core)

# Programs look for configs/ beside themselves.
if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/configs ${PROJECT_BINARY_DIR}/configs SYMBOLIC)
endif()
