# firn_core is the product's kernels. firn_core_checked is the same with every index checked, for the tests.

file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS *.cu)
file(GLOB_RECURSE shared_sources CONFIGURE_DEPENDS *.cpp)

list(FILTER shared_sources EXCLUDE REGEX "/cuda/simd/[^/]*$")
file(GLOB twin_sources CONFIGURE_DEPENDS simd/*.cpp)
set_source_files_properties(${twin_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # each includes itself

add_library(firn_core_shared OBJECT ${shared_sources})
target_link_libraries(firn_core_shared PUBLIC firn_options)
if(FIRN_WITH_CUDA)
  target_sources(firn_core_shared PRIVATE ${kernel_sources})
  target_link_libraries(firn_core_shared PUBLIC CUDA::cudart_static ${CMAKE_DL_LIBS})
endif()

# CMake compiles a file in one language only, so the host compiler reaches each .cu through a one-line .cpp.
foreach(kernel_source ${kernel_sources})
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${kernel_source})
  set(wrapper wrappers/${name}.cpp)
  file(CONFIGURE OUTPUT ${wrapper} CONTENT "#include \"${name}\"\n")
  list(APPEND cpu_sources ${CMAKE_CURRENT_BINARY_DIR}/${wrapper})
endforeach()
if(FIRN_SANITIZE MATCHES undefined)
  # Thrust binds references to null on purpose, for its empty system tags. Only this file calls it.
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/wrappers/cuda/core/algorithms.cu.cpp
                              PROPERTIES COMPILE_OPTIONS -fno-sanitize=null SKIP_UNITY_BUILD_INCLUSION ON)
endif()

function(firn_add_core name)
  add_library(${name} STATIC ${ARGN} ${cpu_sources})
  target_link_libraries(${name} PUBLIC firn_core_shared)
  if(FIRN_LINT OR FIRN_SANITIZE OR name STREQUAL firn_core_checked)
    firn_join_folders(${name})  # where speed does not count: a large unit is inlined less
  endif()
  if(FIRN_WITH_HIGHWAY)
    target_sources(${name} PRIVATE ${twin_sources})
    target_link_libraries(${name} PRIVATE hwy::hwy)
  endif()
  target_include_directories(${name} SYSTEM PRIVATE ${FIRN_THRUST_DIR})
  target_compile_definitions(${name} PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_$<IF:$<BOOL:${FIRN_LINT}>,CPP,OMP>)
endfunction()

firn_add_core(firn_core)
firn_add_core(firn_core_checked EXCLUDE_FROM_ALL)
set_target_properties(firn_core PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # the linter reads each kernel once
target_compile_definitions(firn_core_checked PRIVATE FIRN_CHECKED)
if(FIRN_SANITIZE)
  target_compile_definitions(firn_core PRIVATE FIRN_CHECKED)
endif()
