find_package(GDAL REQUIRED)
find_package(fmt REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
enable_language(C)  # conda's Ceres looks for OpenMP in C
find_package(Ceres 2.1 REQUIRED)
find_package(CURL REQUIRED)
find_package(date REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(io_libraries REQUIRED IMPORTED_TARGET libxxhash libpng pangocairo fontconfig)
pkg_check_modules(glib REQUIRED IMPORTED_TARGET GLOBAL glib-2.0)
pkg_check_modules(photo_libraries REQUIRED IMPORTED_TARGET GLOBAL libexif libjpeg libtiff-4 libpng libwebpdemux libheif lcms2)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET GLOBAL yaml-cpp)
include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

# Eigen's own threads would ignore the number asked for, and spin while they wait for each other on a busy machine.
add_compile_definitions(EIGEN_DONT_PARALLELIZE CXXOPTS_NO_REGEX)

# Plumbing
firn_add_layer(io host/io PUBLIC_LIBRARIES GDAL::GDAL fmt::fmt nlohmann_json::nlohmann_json
               LIBRARIES tomlplusplus::tomlplusplus CURL::libcurl date::date-tz PkgConfig::io_libraries ${CMAKE_DL_LIBS})
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT FIRN_LINT)
  # GCC warns falsely of the date library's parser once it is inlined.
  set_source_files_properties(io/time.cpp PROPERTIES COMPILE_OPTIONS "-Wno-maybe-uninitialized;-Wno-stringop-overflow")
endif()
firn_add_layer(solver host/solver LIBRARIES Ceres::ceres)
firn_add_layer(geo host/geo USES io)
firn_add_layer(remote host/remote USES geo)

# Stages
firn_add_layer(terrain host/terrain USES remote)
firn_add_layer(light host/light USES geo)
firn_add_layer(snow host/snow USES terrain light)
firn_add_layer(photo host/photo USES io LIBRARIES Eigen3::Eigen PkgConfig::photo_libraries)
firn_add_layer(reader host/reader USES io LIBRARIES Eigen3::Eigen PkgConfig::glib SOURCES ${head_source})
firn_add_layer(view host/view USES snow LIBRARIES Eigen3::Eigen)

# Work that joins several stages
firn_add_layer(maps host/maps USES view photo)
firn_add_layer(render host/render USES maps LIBRARIES Eigen3::Eigen)
firn_add_layer(fit host/fit USES view photo reader solver LIBRARIES Eigen3::Eigen)
firn_add_layer(measure host/measure USES view photo reader solver LIBRARIES Eigen3::Eigen)
firn_add_layer(series host/series USES measure LIBRARIES Eigen3::Eigen)
firn_add_layer(weather host/weather USES maps)
firn_add_layer(snowpack host/snowpack USES weather series LIBRARIES Eigen3::Eigen)
firn_add_layer(landform host/landform USES render LIBRARIES Eigen3::Eigen)
firn_add_layer(viewer host/viewer USES snow)

# Jobs, and their public faces
firn_add_layer(settings host/settings USES render fit snowpack landform viewer LIBRARIES PkgConfig::yaml)
firn_add_layer(reports host/reports USES settings LIBRARIES Eigen3::Eigen SOURCES ${page_sources})
firn_add_layer(tasks host/tasks USES settings)
firn_add_layer(sheet host/sheet USES reports tasks)
firn_add_layer(record host/record USES reports tasks)
firn_add_layer(jobs host/jobs USES sheet record)

# Front ends see the public headers, plumbing, and settings as text.
set(front_end_sees host/io host/settings/settings.hpp host/settings/commands.hpp)
firn_limit_folder(python ${front_end_sees})
if(FIRN_PROGRAMS)
  find_package(cxxopts REQUIRED)
  if(FIRN_MPI)
    set(MPI_CXX_SKIP_MPICXX ON)
    find_package(MPI REQUIRED COMPONENTS CXX)
  endif()
  firn_add_layer(ranks sheets USES tasks LIBRARIES $<TARGET_NAME_IF_EXISTS:MPI::MPI_CXX> SEES cuda host/io)
  target_compile_definitions(firn_ranks PRIVATE FIRN_WITH_MPI=$<BOOL:${FIRN_MPI}>)
  pkg_check_modules(web_server QUIET IMPORTED_TARGET GLOBAL cpp-httplib)  # elsewhere than on Debian it is one header
  firn_add_layer(workbench host/workbench USES jobs LIBRARIES $<TARGET_NAME_IF_EXISTS:PkgConfig::web_server>
                 SOURCES ${workbench_source} SEES ${front_end_sees})
  firn_add_layer(cli host/cli USES workbench ranks LIBRARIES cxxopts::cxxopts SEES sheets host/workbench ${front_end_sees})
endif()
firn_check_layers()
if(SKBUILD OR NOT FIRN_PROGRAMS)
  return()
endif()

add_executable(firn cli/main.cpp)
target_link_libraries(firn PRIVATE firn_cli)
add_dependencies(firn firn_layers)

add_library(firn_library SHARED $<TARGET_OBJECTS:firn_jobs> $<TARGET_OBJECTS:firn_tasks>)
set_target_properties(firn_library PROPERTIES OUTPUT_NAME firn EXPORT_NAME firn VERSION ${PROJECT_VERSION} SOVERSION 0)
target_link_libraries(firn_library PRIVATE firn_sheet firn_record)
target_include_directories(firn_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(firn_library PUBLIC cxx_std_20)
add_library(firn::firn ALIAS firn_library)
add_executable(fit_and_render ${PROJECT_SOURCE_DIR}/examples/fit_and_render/main.cpp)
target_link_libraries(fit_and_render PRIVATE firn::firn firn_options)

# Programs look for configs/ beside themselves.
if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/configs ${PROJECT_BINARY_DIR}/configs SYMBOLIC)
endif()
