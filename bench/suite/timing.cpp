#include "bench/suite/timing.hpp"

#include <malloc.h>

#include <algorithm>
#include <fstream>

namespace firn::bench {
namespace {

std::size_t peak_resident_bytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  std::size_t kibibytes = 0;
  while (status >> word && word != "VmHWM:") continue;
  status >> kibibytes;
  return 1024 * kibibytes;
}

}  // namespace

double median_seconds(int repeats, const std::function<void()>& work) {
  return time_kernel(cpu_backend(), work, 0, repeats).median_s();
}

Timing time_kernel(const Backend& backend, const std::function<void()>& run, int warmups, int repeats) {
  for (int warmup = 0; warmup < warmups; ++warmup) run();
  Timing timing;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    if (backend.meter) backend.meter->restart();
    timing.seconds.push_back(busy_seconds(backend, run));
  }
  if (backend.meter) timing.usage = backend.meter->usage();
  std::ranges::sort(timing.seconds);
  return timing;
}

Timing time_with_transfers(const Backend& backend, const std::function<void()>& run, const Usage& usage,
                           int repeats) {
  std::vector<char> here(std::max(usage.input_bytes, usage.output_bytes));
  const std::shared_ptr<void> there = allocate_bytes(backend, here.size(), Density::dense);
  copy_bytes(backend, there.get(), here.data(), here.size());  // or initcheck would report the copy back
  return time_kernel(
      backend,
      [&] {
        copy_bytes(backend, there.get(), here.data(), usage.input_bytes);
        run();
        copy_bytes(backend, here.data(), there.get(), usage.output_bytes);
      },
      1, repeats);
}

Timing time_reference(const Case& stage, int repeats, Values& result) {
  constexpr double longest_s = 10;
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;  // restarts the peak from the present size
  const std::size_t before_bytes = peak_resident_bytes();
  Timing timing;
  for (double total_s = 0; std::ssize(timing.seconds) < repeats && total_s < longest_s;) {
    const double seconds = median_seconds(1, [&] { result = stage.run_reference(); });
    if (total_s == 0) timing.usage.peak_bytes = std::max(before_bytes, peak_resident_bytes()) - before_bytes;
    timing.seconds.push_back(stage.peer ? stage.peer->seconds : seconds);
    total_s += seconds;
  }
  if (stage.peer && stage.peer->peak_bytes > 0) timing.usage.peak_bytes = stage.peer->peak_bytes;
  std::ranges::sort(timing.seconds);
  return timing;
}

double bytes_per_second(const Backend& backend) {
  constexpr int parts = 64;
  constexpr std::size_t part_bytes = 4U << 20U;
  const std::vector<char> ones(parts * part_bytes, 1);
  const Buffer<char> from(backend, ones);
  const Buffer<char> to(backend, ones);
  const auto copy = [&](int begin, int end) {
    copy_bytes(backend, BufferAccess::address(to, backend.target) + begin * part_bytes,
               BufferAccess::address(from, backend.target) + begin * part_bytes, (end - begin) * part_bytes);
  };
  const auto copy_all = [&] {
    backend.target == Target::cuda ? copy(0, parts) : for_ranges(backend, parts, copy);
  };
  return 2.0 * parts * part_bytes / time_kernel(backend, copy_all, 1, 3).seconds.front();
}

}  // namespace firn::bench
