# Finds nvcc, OpenMP and Thrust, and defines firn_options: the flags that the product and the reference share.

# A conda environment's compiler goes with that environment's libraries, ahead of the system's.
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compiler_folder)
cmake_path(GET compiler_folder PARENT_PATH compiler_prefix)
if(EXISTS ${compiler_prefix}/conda-meta)
  list(APPEND CMAKE_PREFIX_PATH ${compiler_prefix})
  add_link_options(-L${compiler_prefix}/lib)  # they may need a newer libstdc++ than the compiler's own
endif()

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)

include(${CMAKE_CURRENT_LIST_DIR}/Cuda.cmake)

find_path(FIRN_THRUST_DIR thrust/version.h HINTS ${CUDAToolkit_INCLUDE_DIRS} ${toolkit_headers} PATH_SUFFIXES cccl NO_CACHE)
if(NOT FIRN_THRUST_DIR)
  message(FATAL_ERROR "Thrust was not found. Put nvcc on the PATH, or install libthrust-dev.")
endif()

set(FIRN_WITH_HIGHWAY 0)
find_package(hwy QUIET)
if(FIRN_HIGHWAY AND hwy_FOUND)
  set(FIRN_WITH_HIGHWAY 1)
endif()

# oneDNN multiplies the reader's matrices. Debian's CMake package for it would also ask for OpenCL's headers.
find_path(FIRN_DNNL_DIR dnnl.h)
find_library(FIRN_DNNL_LIBRARY dnnl)
if(NOT FIRN_CORE_ONLY AND NOT (FIRN_DNNL_DIR AND FIRN_DNNL_LIBRARY))
  message(FATAL_ERROR "oneDNN was not found. Install libdnnl-dev, or conda-forge's onednn.")
endif()

add_library(firn_options INTERFACE)
target_include_directories(firn_options INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(firn_options INTERFACE FIRN_WITH_CUDA=${FIRN_WITH_CUDA} FIRN_WITH_HIGHWAY=${FIRN_WITH_HIGHWAY})
target_link_libraries(firn_options INTERFACE OpenMP::OpenMP_CXX Threads::Threads)

# No fast-math: unknown ground is NaN and sky is infinity. These flags keep both.
# Multiplies and adds are never fused, so that a twin has its functor's bits on every processor.
set(host_flags -fno-math-errno -fno-trapping-math -ffp-contract=off
    -Wall -Wextra -Wpedantic -Wshadow -Wfloat-conversion -Wno-missing-field-initializers)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND NOT CMAKE_CXX_FLAGS MATCHES "-march")
  list(APPEND host_flags -march=x86-64-v2)  # floor as one instruction; any processor since 2011 has it
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  list(APPEND host_flags -Wno-restrict)  # GCC 12 warns falsely of any "text" + std::string (its bug 105329)
endif()
if(FIRN_WERROR)
  list(APPEND host_flags -Werror)
endif()
if(FIRN_SANITIZE)
  list(APPEND host_flags -O1 -g1 -Wno-maybe-uninitialized -fsanitize=${FIRN_SANITIZE} -fno-sanitize-recover=all)
  target_link_options(firn_options INTERFACE -fsanitize=${FIRN_SANITIZE})
endif()
# To nvcc a host call in a kernel is only a warning, and can compile to nothing, so that one is always an error.
set(cuda_flags --Werror=cross-execution-space-call -lineinfo -Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers)
if(FIRN_WERROR)
  list(APPEND cuda_flags --Werror=all-warnings -Xptxas=--warn-on-double-precision-use,--warn-on-spills)
endif()
if(FIRN_TESTS AND NOT FIRN_CORE_ONLY)
  list(APPEND cuda_flags --no-compress)  # the rehearsal reads the PTX in the objects
endif()
target_compile_options(firn_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:${host_flags}>" "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")

# Most of a file's cost is the libraries' headers, so each folder of a target is compiled as one unit. With WHOLE, and
# always for the linter, which is slower still at reading headers, the whole target is one.
function(firn_join_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${FIRN_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    if(FIRN_LINT OR WHOLE IN_LIST ARGN)
      set(group whole)
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
