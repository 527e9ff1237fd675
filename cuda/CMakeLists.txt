# firn_core is the product's kernels. The tests build a second copy, with every index checked.

file(GLOB_RECURSE shared_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER shared_sources EXCLUDE REGEX "/cuda/simd/[^/]*$")
add_library(firn_core_shared OBJECT ${shared_sources})
target_link_libraries(firn_core_shared PUBLIC firn_options)
firn_join_folders(firn_core_shared WHOLE)
if(FIRN_WITH_CUDA)
  target_sources(firn_core_shared PRIVATE core/algorithms.cu)  # the slowest to compile, and it has no index to check
  target_include_directories(firn_core_shared SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  # A program with the property FIRN_REHEARSED brings its own runtime.
  target_link_libraries(firn_core_shared INTERFACE ${CMAKE_DL_LIBS}
                        $<$<NOT:$<BOOL:$<TARGET_PROPERTY:FIRN_REHEARSED>>>:CUDA::cudart_static>)
endif()

firn_add_core(firn_core)
set_target_properties(firn_core PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # the linter reads each kernel once
if(FIRN_SANITIZE)
  target_compile_definitions(firn_core PRIVATE FIRN_CHECKED)
endif()
