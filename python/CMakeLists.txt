# The extension of the Python package. In a build folder, python/ is ready for PYTHONPATH.

find_package(Python 3.10 REQUIRED GLOBAL COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
python_add_library(firn_python MODULE WITH_SOABI ${sources})
target_link_libraries(firn_python PRIVATE firn_jobs pybind11::headers)
set_target_properties(firn_python PROPERTIES OUTPUT_NAME _firn LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/firn)
firn_join_folders(firn_python)

file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/firn)
file(GLOB package_files CONFIGURE_DEPENDS firn/*.py firn/*.pyi firn/py.typed)
foreach(file ${package_files} ${PROJECT_SOURCE_DIR}/configs)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${CMAKE_CURRENT_BINARY_DIR}/firn/${name} SYMBOLIC)
endforeach()
