// The snow's kernels, with the wrong base in the one line of `quick_log` that only nvcc compiles.
#define __logf __log2f
#include "cuda/units/snow.cu"  // the unit that CMake writes for the folder
