# firn_add_core(NAME [CHECKED]) makes a library of the kernels for every backend. With CHECKED each index is checked.
# Its property FIRN_CUDA_UNITS names the units that nvcc compiles.
function(firn_add_core name)
  cmake_parse_arguments(PARSE_ARGV 1 core CHECKED "" "")
  file(GLOB_RECURSE kernel_sources RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cuda/*.cu)
  add_library(${name} STATIC)
  target_link_libraries(${name} PUBLIC firn_core_shared)
  target_include_directories(${name} SYSTEM PRIVATE ${FIRN_THRUST_DIR})
  target_compile_definitions(${name} PRIVATE $<$<BOOL:${core_CHECKED}>:FIRN_CHECKED>
    $<$<COMPILE_LANGUAGE:CXX>:THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_$<IF:$<BOOL:${FIRN_LINT}>,CPP,OMP>>)

  # CMake compiles a file in one language only, so the host compiler reaches each .cu through a one-line .cpp.
  foreach(kernel_source ${kernel_sources})
    file(CONFIGURE OUTPUT wrappers/${kernel_source}.cpp CONTENT "#include \"${kernel_source}\"\n")
    target_sources(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/wrappers/${kernel_source}.cpp)
  endforeach()
  if(FIRN_LINT OR FIRN_SANITIZE OR core_CHECKED)
    firn_join_folders(${name} WHOLE)  # where speed does not count: a large unit is inlined less
  endif()
  if(FIRN_SANITIZE MATCHES undefined)
    # Thrust binds references to null on purpose, for its empty system tags. Only this file calls it.
    set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/wrappers/cuda/core/algorithms.cu.cpp
                                PROPERTIES COMPILE_OPTIONS -fno-sanitize=null SKIP_UNITY_BUILD_INCLUSION ON)
  endif()

  if(FIRN_DNNL_DIR AND FIRN_DNNL_LIBRARY)
    set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/wrappers/cuda/reader/products.cu.cpp PROPERTIES
      COMPILE_DEFINITIONS FIRN_WITH_DNNL=1 SKIP_UNITY_BUILD_INCLUSION ON)
    target_include_directories(${name} SYSTEM PRIVATE ${FIRN_DNNL_DIR})
    target_link_libraries(${name} PRIVATE ${FIRN_DNNL_LIBRARY})
  endif()

  if(FIRN_WITH_HIGHWAY)
    file(GLOB twin_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cuda/simd/*.cpp)
    set_source_files_properties(${twin_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # each includes itself
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12
       AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND NOT FIRN_LINT)
      # Or else GCC copies a structure of vectors with `rep movs`, which takes a fifth of the shading's time.
      set_source_files_properties(${twin_sources} PROPERTIES
        COMPILE_OPTIONS "-mmove-max=512;-mstore-max=512;-mstringop-strategy=vector_loop")
    endif()
    target_sources(${name} PRIVATE ${twin_sources})
    target_link_libraries(${name} PRIVATE hwy::hwy)
  endif()

  if(NOT FIRN_WITH_CUDA)
    return()
  endif()
  # nvcc spends most of a file's time on its headers, so it gets each folder as one unit, or more for the tests.
  list(REMOVE_ITEM kernel_sources cuda/core/algorithms.cu)
  foreach(kernel_source ${kernel_sources})
    string(REGEX REPLACE "^cuda/([^/]*)/.*" "\\1" unit ${kernel_source})
    if(core_CHECKED AND NOT unit STREQUAL erosion)
      set(unit checked)
    endif()
    list(APPEND units ${unit})
    string(APPEND includes_of_${unit} "#include \"${kernel_source}\"\n")
  endforeach()
  list(REMOVE_DUPLICATES units)
  foreach(unit ${units})
    file(CONFIGURE OUTPUT units/${unit}.cu CONTENT "${includes_of_${unit}}")
    target_sources(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/units/${unit}.cu)
  endforeach()
  set_target_properties(${name} PROPERTIES FIRN_CUDA_UNITS "${units}")
  # Erosion is chaotic, so a seed repeats on both backends only if they round alike.
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/units/erosion.cu PROPERTIES COMPILE_OPTIONS --fmad=false)
endfunction()
