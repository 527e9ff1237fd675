#include "cuda/core/backend.hpp"

#include <omp.h>
#include <pthread.h>

#if FIRN_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

#include <algorithm>
#include <atomic>
#include <chrono>
#include <filesystem>
#include <numeric>
#include <random>
#include <thread>

#include "firn/errors.hpp"

namespace firn {

#if FIRN_WITH_CUDA
namespace {

/// CUDA numbers its versions as 1000 × major + 10 × minor.
std::string cuda_name(int version) {
  return "CUDA " + std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

}  // namespace

std::string old_driver_advice() {
  int driver_version = 0;
  cudaDriverGetVersion(&driver_version);
  const std::string driver = cuda_name(driver_version);
  const std::string toolkit = cuda_name(CUDART_VERSION);
  return "the NVIDIA driver is older than the toolkit: it runs " + driver + ", and firn was built with " +
         toolkit +
         "; have the driver updated, rebuild firn with a toolkit from CUDA 12.0 up to the driver's " +
         "version, or pass `backend` cpu";
}
#endif

GpuSurvey survey_gpus() {
  GpuSurvey survey;
#if FIRN_WITH_CUDA
  int driver_version = 0;
  cudaDriverGetVersion(&driver_version);
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess) {
    // A machine with no driver reports the same error as one whose driver is too old.
    const bool present = status != cudaErrorNoDevice && status != cudaErrorStubLibrary &&
                         (driver_version > 0 || std::filesystem::exists("/dev/nvidia0"));
    if (!present) return survey;
    if (driver_version == 0) {
      survey.fault =
          "the driver's libcuda.so is missing; load the driver's module, start the container with its GPU "
          "option, or pass `backend` cpu";
    } else if (status == cudaErrorInsufficientDriver) {
      survey.fault = old_driver_advice();
    } else if (status == cudaErrorInitializationError) {
      survey.fault = forked_advice;
    } else {
      survey.fault = std::string(cudaGetErrorString(status)) + "; check nvidia-smi, or pass `backend` cpu";
    }
    return survey;
  }
  survey.driver = cuda_name(driver_version);
  for (int device = 0; device < count; ++device) {
    cudaDeviceProp properties{};
    cudaGetDeviceProperties(&properties, device);
    survey.devices.push_back(std::string(properties.name) + " (sm_" + std::to_string(properties.major) +
                             std::to_string(properties.minor) + ", " +
                             std::to_string(properties.totalGlobalMem >> 20U) + " MiB)");
  }
#endif
  return survey;
}

#if !FIRN_WITH_HIGHWAY
std::string twin_instructions() { return ""; }
#endif

std::string gpu_memory_shortage(std::size_t bytes, std::size_t free_bytes, std::size_t total_bytes) {
  const auto mebibytes = [](std::size_t count) {
    return std::to_string((count + (1U << 20U) - 1) >> 20U) + " MiB";
  };
  return "the GPU has " + mebibytes(total_bytes) + ", and at least " +
         mebibytes(total_bytes - free_bytes + bytes) +
         " are needed, other programs' included; lower `size` or `range`, raise `cell`, run fewer ranks "
         "on "
         "it, or pass `backend` cpu";
}

Backend cpu_backend(int threads, Schedule schedule) {
  // A forked child has none of OpenMP's idle threads, and would wait for them for ever. So they end before a
  // fork, and each process starts its own when it next needs them.
  [[maybe_unused]] static const int registered =
      pthread_atfork([] { omp_pause_resource_all(omp_pause_hard); }, nullptr, nullptr);
  return {.threads = threads > 0 ? threads : omp_get_max_threads(),
          .schedule = schedule,
          .twins = schedule == Schedule::openmp && !twin_instructions().empty()};
}

Backend choose_backend(std::string_view name, int threads, int local_rank) {
  Backend backend = cpu_backend(threads);
  if (name == "cpu") return backend;
  if (name != "auto" && name != "cuda") {
    throw InputError("there is no backend '" + std::string(name) + "'; use auto, cuda or cpu");
  }
  const GpuSurvey survey = survey_gpus();
  if (!survey.fault.empty())
    throw std::runtime_error("a GPU is present but CUDA cannot use it: " + survey.fault);
  if (survey.devices.empty()) {
    if (name == "auto") return backend;
    throw InputError(built_with_cuda
                         ? "`backend` cuda found no GPU; run where there is one, or pass `backend` cpu"
                         : "this firn was built without CUDA; rebuild it with -DFIRN_CUDA=ON, or "
                           "pass `backend` cpu");
  }
  backend.target = Target::cuda;
  backend.gpu_shaped = true;
  backend.device = local_rank % static_cast<int>(survey.devices.size());
  return backend;
}

void for_ranges(const Backend& backend, int count, const std::function<void(int, int)>& work) {
  if (backend.schedule == Schedule::shuffled) {
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, std::minstd_rand(count));
    for (const int item : order) work(item, item + 1);
    return;
  }
  if (backend.schedule == Schedule::plain_threads) {
    // Neighbouring items go to different threads, where ThreadSanitizer sees any write that they share.
    std::vector<std::jthread> threads;
    threads.reserve(backend.threads);
    for (int first = 0; first < backend.threads; ++first) {
      threads.emplace_back([&, first] {
        for (int item = first; item < count; item += backend.threads) work(item, item + 1);
      });
    }
    return;
  }
  constexpr int ranges_per_thread = 32;  // enough to balance a picture that is half sky
  const int even = std::max(1, count / (backend.threads * ranges_per_thread));
  const int size = even >= 8 ? std::max(16, even / 16 * 16) : even;  // whole vectors for a twin
  // Each thread does its own part first, and then helps the others. So it mostly reads what it wrote itself
  // in the last kernel, and shares few cache lines.
  struct alignas(64) Part {
    std::atomic<int> ranges_taken;
  };
  std::vector<Part> parts(backend.threads);
  const int ranges = (count + size - 1) / size;
#pragma omp parallel num_threads(backend.threads)
  for (int turn = 0; turn < backend.threads; ++turn) {
    const int part = (omp_get_thread_num() + turn) % backend.threads;
    const int first = ranges * part / backend.threads;
    const int end = ranges * (part + 1) / backend.threads;
    for (int range = 0; (range = first + parts[part].ranges_taken++) < end;)
      work(range * size, std::min(count - range * size, size) + range * size);
  }
}

namespace {
std::atomic<double> kernel_seconds;
}  // namespace

void run_kernel_ranges(const Backend& backend, int count, const std::function<void(int, int)>& work) {
  const auto start = std::chrono::steady_clock::now();
  for_ranges(backend, count, work);
  kernel_seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double cpu_kernel_seconds() { return kernel_seconds; }

}  // namespace firn
