# What pip installs: one library with all of firn, and the program and the extensions that call it.

set(FIRN_PYTHON_HEADERS "" CACHE STRING "Folders such as include/python3.12, for an extension each; by default pip's own")
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)
find_package(GDAL REQUIRED)
find_package(fmt REQUIRED)

add_library(firn_whole SHARED $<TARGET_OBJECTS:firn_cli>)
target_link_libraries(firn_whole PRIVATE firn_cli)
file(CONFIGURE OUTPUT exports CONTENT "{ global: _ZN4firn*; _ZNK4firn*; _ZT?N4firn*; local: *; };")
target_link_options(firn_whole PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports,-Bsymbolic-functions,--as-needed)
set_target_properties(firn_whole PROPERTIES OUTPUT_NAME firn-whole)
install(TARGETS firn_whole DESTINATION firn)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/configs DESTINATION firn)

# pip puts the program in bin/, and the package in one of these places beside that.
set(packages "$ORIGIN/../firn" "$ORIGIN/../lib/python3/dist-packages/firn")
file(GLOB extension_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/*.cpp)
function(firn_add_extension version headers abi)
  add_library(firn_python_${version} MODULE ${extension_sources})
  target_include_directories(firn_python_${version} SYSTEM PRIVATE ${headers} $<TARGET_PROPERTY:firn_jobs,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(firn_python_${version} PRIVATE firn_whole firn_options GDAL::GDAL fmt::fmt pybind11::pybind11_headers)
  set_target_properties(firn_python_${version} PROPERTIES PREFIX "" OUTPUT_NAME _firn.${abi} INSTALL_RPATH $ORIGIN
                        CXX_VISIBILITY_PRESET hidden UNITY_BUILD ON)
  install(TARGETS firn_python_${version} DESTINATION firn)
  foreach(folder lib/python${version}/site-packages lib64/python${version}/site-packages lib/python${version}/dist-packages)
    list(APPEND packages "$ORIGIN/../${folder}/firn")
  endforeach()
  set(packages ${packages} PARENT_SCOPE)
endfunction()

if(NOT FIRN_PYTHON_HEADERS)
  firn_add_extension(${Python_VERSION_MAJOR}.${Python_VERSION_MINOR} "${Python_INCLUDE_DIRS}" ${Python_SOABI})
endif()
foreach(headers ${FIRN_PYTHON_HEADERS})
  string(REGEX MATCH "3\\.([0-9]+)$" version ${headers})
  firn_add_extension(${version} ${headers} cpython-3${CMAKE_MATCH_1}-${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
endforeach()

add_executable(firn ${PROJECT_SOURCE_DIR}/host/cli/main.cpp)
target_link_libraries(firn PRIVATE firn_whole firn_options)
set_target_properties(firn PROPERTIES INSTALL_RPATH "${packages}")
install(TARGETS firn DESTINATION ${SKBUILD_SCRIPTS_DIR})
