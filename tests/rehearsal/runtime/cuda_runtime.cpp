// Stands in for the CUDA runtime, with one device whose kernels are the translated PTX.
//
// Two variables stage what goes wrong on real machines:
//   FIRN_REHEARSAL_DRIVER=12020   the driver's CUDA version, as 1000 × major + 10 × minor
//   FIRN_REHEARSAL_LAUNCHES=N     the device is lost after N launches, as after an ECC error
#include <cuda_runtime_api.h>
#include <cxxabi.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <map>
#include <mutex>
#include <regex>
#include <string>
#include <utility>

#include "tests/rehearsal/runtime/memory.hpp"
#include "tests/rehearsal/runtime/shape.hpp"
#include "tests/rehearsal/runtime/thread.hpp"

namespace firn::rehearsal {
namespace {

constexpr std::size_t device_bytes = 16ULL << 30U;
constexpr unsigned warp_size = 32;

int setting(const char* variable, int otherwise) {
  const char* text = std::getenv(variable);
  return text == nullptr ? otherwise : std::stoi(text);
}

int driver_version() { return setting("FIRN_REHEARSAL_DRIVER", CUDART_VERSION); }

struct Device {
  std::mutex stream;  ///< one launch at a time
  std::map<std::string, ThreadFunction> functions;
  std::map<const void*, std::string> names_of_stubs;
  std::map<std::string, std::string> plain_names;
  int launches_left = setting("FIRN_REHEARSAL_LAUNCHES", std::numeric_limits<int>::max());
};

Device& device() {
  static auto* const one = new Device;
  return *one;
}

/// A fatal error stays, and every later call returns it.
cudaError_t health() { return device().launches_left < 0 ? cudaErrorECCUncorrectable : cudaSuccess; }

/// The functor in `run_items<Functor>(…)`, without namespaces.
std::string functor_in(const std::string& mangled) {
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  static const std::regex clutter(R"(^.*?run_items<|>\(int,.*|(\w+|\(anonymous namespace\))::| (?=>))");
  return std::regex_replace(demangled.get(), clutter, "");
}

/// Blocks go to the CPU's threads, and a block's threads run one after another from the last, so that a
/// kernel that counts on their order goes wrong.
Launch run_blocks(ThreadFunction function, void** arguments, unsigned blocks, unsigned threads_per_block) {
  std::uint64_t warp_instructions = 0;
  std::uint64_t longest_thread = 0;
#pragma omp parallel for schedule(dynamic, 4) reduction(+ : warp_instructions) reduction(max : longest_thread)
  for (unsigned block = 0; block < blocks; ++block) {
    std::uint64_t longest_in_warp = 0;
    for (unsigned thread = threads_per_block; thread-- > 0;) {
      longest_in_warp = std::max(longest_in_warp, function(arguments, block, thread));
      if (thread % warp_size != 0) continue;
      longest_thread = std::max(longest_thread, longest_in_warp);
      warp_instructions += std::exchange(longest_in_warp, 0);
    }
  }
  return {*static_cast<const int*>(arguments[0]), warp_instructions, longest_thread};
}

cudaError_t launch(const void* stub, dim3 grid, dim3 block, void** arguments) {
  Device& gpu = device();
  const std::scoped_lock lock(gpu.stream);
  if (--gpu.launches_left < 0) return health();
  const std::string& mangled = gpu.names_of_stubs.at(stub);
  std::string& name = gpu.plain_names[mangled];
  if (name.empty()) name = functor_in(mangled);
  blame_faults_on(name.c_str());
  if (!gpu.functions.contains(mangled)) fault("was not translated");
  record_launch(name, run_blocks(gpu.functions[mangled], arguments, grid.x, block.x));
  blame_faults_on(nullptr);
  return cudaSuccess;
}

thread_local dim3 configured_grid;
thread_local dim3 configured_block;

}  // namespace

Enrolment::Enrolment(const char* name, ThreadFunction function) { device().functions[name] = function; }

}  // namespace firn::rehearsal

namespace rehearsal = firn::rehearsal;

struct CUevent_st {
  std::chrono::steady_clock::time_point recorded;
};

// NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
extern "C" {

// What the code that nvcc generates calls.

void** __cudaRegisterFatBinary(void*) {
  static void* handle = nullptr;
  return &handle;
}
void __cudaRegisterFatBinaryEnd(void**) {}
void __cudaUnregisterFatBinary(void**) {}
void __cudaRegisterVar() {}
void __cudaRegisterFunction(void**, const void* stub, char*, const char* name) {
  rehearsal::device().names_of_stubs[stub] = name;
}
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t, void*) {
  rehearsal::configured_grid = grid;
  rehearsal::configured_block = block;
  return 0;
}
cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t*, void*) {
  *grid = rehearsal::configured_grid;
  *block = rehearsal::configured_block;
  return cudaSuccess;
}
cudaError_t __cudaGetKernel(const void** kernel, const void* stub) {
  *kernel = stub;
  return cudaSuccess;
}
cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments) {  // CUDA 13
  return rehearsal::launch(kernel, grid, block, arguments);
}
cudaError_t cudaLaunchKernel(const void* stub, dim3 grid, dim3 block, void** arguments, std::size_t,
                             cudaStream_t) {  // CUDA 12
  return rehearsal::launch(stub, grid, block, arguments);
}

// The device.

cudaError_t cudaDriverGetVersion(int* version) {
  *version = rehearsal::driver_version();
  return cudaSuccess;
}
cudaError_t cudaGetDeviceCount(int* count) {
  const bool runs = rehearsal::driver_version() / 1000 >= CUDART_VERSION / 1000;
  *count = runs ? 1 : 0;
  return runs ? cudaSuccess : cudaErrorInsufficientDriver;
}
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int) {
  *properties = {.name = "a rehearsal on the CPU", .totalGlobalMem = rehearsal::device_bytes};
  return cudaSuccess;
}
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int) {
  *value = attribute == cudaDevAttrMemoryPoolsSupported ? 1 : 0;
  return cudaSuccess;
}
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes*, const void*) { return rehearsal::health(); }
cudaError_t cudaSetDevice(int) { return rehearsal::health(); }
cudaError_t cudaGetLastError() { return rehearsal::health(); }
const char* cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorECCUncorrectable ? "the rehearsal's device is lost" : "an error in the rehearsal";
}
cudaError_t cudaDeviceSynchronize() {
  rehearsal::record_wait();
  return rehearsal::health();
}

// Memory.

cudaError_t cudaMalloc(void** address, std::size_t bytes) {
  if (rehearsal::held_bytes() + bytes > rehearsal::device_bytes) return cudaErrorMemoryAllocation;
  *address = rehearsal::allocate(bytes);
  rehearsal::record_held(rehearsal::held_bytes());
  return rehearsal::health();
}
cudaError_t cudaFree(void* address) {
  rehearsal::release(address);
  return rehearsal::health();
}
cudaError_t cudaMallocAsync(void** address, std::size_t bytes, cudaStream_t) {
  return cudaMalloc(address, bytes);
}
cudaError_t cudaFreeAsync(void* address, cudaStream_t) { return cudaFree(address); }
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t*, int) { return rehearsal::health(); }
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void*) { return rehearsal::health(); }
cudaError_t cudaMemGetInfo(std::size_t* free_bytes, std::size_t* total_bytes) {
  *total_bytes = rehearsal::device_bytes;
  *free_bytes = *total_bytes - rehearsal::held_bytes();
  return rehearsal::health();
}
cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind) {
  std::memcpy(rehearsal::contents_of(to, bytes), rehearsal::contents_of(from, bytes), bytes);
  rehearsal::record_copy(rehearsal::is_on_device(from), rehearsal::is_on_device(to), bytes);
  return rehearsal::health();
}

// Events time the rehearsal itself.

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  *event = new CUevent_st;
  return rehearsal::health();
}
cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return rehearsal::health();
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t) {
  event->recorded = std::chrono::steady_clock::now();
  return rehearsal::health();
}
cudaError_t cudaEventSynchronize(cudaEvent_t) { return cudaDeviceSynchronize(); }
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  *milliseconds = std::chrono::duration<float, std::milli>(stop->recorded - start->recorded).count();
  return rehearsal::health();
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
