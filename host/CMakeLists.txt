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
list(FILTER host_sources EXCLUDE REGEX "/host/(cli|library)/[^/]*$")
include(viewer/EmbedPage.cmake)
add_library(firn_host STATIC ${host_sources} ${page_source})
target_link_libraries(firn_host PUBLIC firn_options GDAL::GDAL fmt::fmt nlohmann_json::nlohmann_json
                      PRIVATE Eigen3::Eigen tomlplusplus::tomlplusplus PkgConfig::host_libraries ${CMAKE_DL_LIBS})
# Eigen's own threads would ignore --threads, and spin while they wait for each other on a busy machine.
target_compile_definitions(firn_host PRIVATE EIGEN_DONT_PARALLELIZE)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER cli_sources EXCLUDE REGEX "/main.cpp$")
add_library(firn_cli STATIC ${cli_sources})
target_link_libraries(firn_cli PUBLIC firn_sheets PRIVATE cxxopts::cxxopts)
target_compile_definitions(firn_cli PRIVATE CXXOPTS_NO_REGEX)
firn_join_folders(firn_host)
firn_join_folders(firn_cli)

add_executable(firn cli/main.cpp)
target_link_libraries(firn PRIVATE firn_cli firn_sheets firn_host firn_core)

add_library(firn_library SHARED library/mountain.cpp)
set_target_properties(firn_library PROPERTIES OUTPUT_NAME firn EXPORT_NAME firn VERSION ${PROJECT_VERSION} SOVERSION 0)
target_link_libraries(firn_library PRIVATE firn_host firn_core)
target_include_directories(firn_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(firn_library PUBLIC cxx_std_20)
add_library(firn::firn ALIAS firn_library)
add_executable(fit_and_render ${PROJECT_SOURCE_DIR}/examples/fit_and_render/main.cpp)
target_link_libraries(fit_and_render PRIVATE firn::firn firn_options)

# Programs look for configs/ beside themselves.
if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/configs ${PROJECT_BINARY_DIR}/configs SYMBOLIC)
endif()
