# firn_add_layer(NAME FOLDER USES layer... [LIBRARIES ...] [PUBLIC_LIBRARIES ...] [SOURCES ...] [SEES ...]) makes the library
# firn_NAME from a folder. It may include the kernels, the layers that it uses, and theirs, or else only what it SEES. A layer must be added after
# those that it uses, so there can be no cycle. A program gets the kernels of firn_core, or with the property
# FIRN_CHECKED those of firn_core_checked.
function(firn_add_layer name folder)
  cmake_parse_arguments(PARSE_ARGV 2 layer "" "" "USES;SEES;LIBRARIES;PUBLIC_LIBRARIES;SOURCES")
  set(visible cuda ${folder})
  foreach(used ${layer_USES})
    get_target_property(theirs firn_${used} FIRN_VISIBLE_FOLDERS)
    list(APPEND visible ${theirs})
  endforeach()
  list(REMOVE_DUPLICATES visible)
  if(layer_SEES)
    set(visible ${layer_SEES})
  endif()
  firn_limit_folder(${folder} ${visible})
  list(TRANSFORM layer_USES PREPEND firn_)

  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main.cpp$")
  add_library(firn_${name} STATIC ${sources} ${layer_SOURCES})
  target_link_libraries(firn_${name} PUBLIC firn_options ${layer_USES} ${layer_PUBLIC_LIBRARIES} PRIVATE ${layer_LIBRARIES})
  target_compile_definitions(firn_${name} PUBLIC FIRN_VERSION="${PROJECT_VERSION}")
  target_link_libraries(firn_${name} INTERFACE $<IF:$<BOOL:$<TARGET_PROPERTY:FIRN_CHECKED>>,firn_core_checked,firn_core>)
  set_target_properties(firn_${name} PROPERTIES FIRN_VISIBLE_FOLDERS "${visible}")
  firn_join_folders(firn_${name})
  firn_lint_together(host firn_${name})
endfunction()

# A folder may include its own files, and these folders and files.
function(firn_limit_folder folder)
  list(JOIN ARGN " " line)
  set_property(GLOBAL APPEND_STRING PROPERTY FIRN_LAYERS "${folder} ${line}\n")
endfunction()

# Call it after the last layer. The target firn_layers fails on an include against them.
function(firn_check_layers)
  get_property(layers GLOBAL PROPERTY FIRN_LAYERS)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/layers.txt CONTENT "cuda\ninclude/firn\n${layers}")
  add_custom_target(firn_layers ALL VERBATIM COMMAND ${CMAKE_COMMAND} -Dsource=${PROJECT_SOURCE_DIR}
                    -Dlayers=${PROJECT_BINARY_DIR}/layers.txt -P ${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake)
endfunction()

# The linter spends most of its time on the libraries' headers, so it reads all the targets of a group as one unit.
function(firn_lint_together group target)
  if(NOT FIRN_LINT)
    return()
  endif()
  if(NOT TARGET firn_lint_${group})
    add_library(firn_lint_${group} OBJECT)
    set_target_properties(firn_lint_${group} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_include_directories(firn_lint_${group} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  endif()
  get_target_property(sources ${target} SOURCES)
  target_sources(firn_lint_${group} PRIVATE ${sources})
  target_include_directories(firn_lint_${group} SYSTEM PRIVATE
                             "$<FILTER:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,EXCLUDE,^${PROJECT_SOURCE_DIR}>")
  target_compile_definitions(firn_lint_${group} PRIVATE $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>)
  target_link_libraries(firn_lint_${group} PRIVATE firn_options)
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()
