#include "tests/rehearsal/runtime/shape.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

namespace firn::rehearsal {
namespace {

constexpr double launch_ms = 0.004;
constexpr double schedulers = 528;
constexpr double cycles_per_warp_instruction = 2;
constexpr double cycles_per_lone_instruction = 10;
constexpr double cycles_per_ms = 1.7e6;
constexpr double copy_ms = 0.010;
constexpr double bus_bytes_per_ms = 20e6;
constexpr int least_wide_threads = 10'000;

struct KernelShape {
  std::string name;
  int launches = 0;
  int median_threads = 0;
  int most_threads = 0;
  std::uint64_t longest_thread = 0;
  double modelled_ms = 0;
  double narrow_ms = 0;  ///< the part of that in launches of under 10,000 threads
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelShape, name, launches, median_threads, most_threads, longest_thread,
                                   modelled_ms, narrow_ms)

KernelShape summarise(const std::string& name, std::vector<Launch> launches) {
  std::ranges::sort(launches, {}, &Launch::threads);
  KernelShape shape{name, static_cast<int>(launches.size()), launches[launches.size() / 2].threads,
                    launches.back().threads};
  for (const Launch& launch : launches) {
    shape.longest_thread = std::max(shape.longest_thread, launch.longest_thread);
    shape.modelled_ms += launch.modelled_ms();
    shape.narrow_ms += launch.threads < least_wide_threads ? launch.modelled_ms() : 0;
  }
  return shape;
}

struct RunShape {
  std::mutex mutex;
  std::map<std::string, std::vector<Launch>> launches;
  int uploads = 0;
  int downloads = 0;
  int copies = 0;  ///< those two, and the copies within the device
  double bus_bytes = 0;
  int waits = 0;
  std::size_t peak_bytes = 0;

  RunShape() = default;
  RunShape(const RunShape&) = delete;
  RunShape& operator=(const RunShape&) = delete;
  ~RunShape() {
    if (const char* path = std::getenv("FIRN_SHAPE")) report(path);
  }

  void report(const char* path) const {
    std::vector<KernelShape> kernels;
    KernelShape all{"all"};
    for (const auto& [name, each] : launches) {
      const KernelShape& kernel = kernels.emplace_back(summarise(name, each));
      all.launches += kernel.launches;
      all.modelled_ms += kernel.modelled_ms;
    }
    std::ranges::stable_sort(kernels, std::greater(), &KernelShape::modelled_ms);
    const double copying_ms = copies * copy_ms + bus_bytes / bus_bytes_per_ms;
    const double peak_mb = static_cast<double>(peak_bytes) / 1e6;
    std::ofstream(path) << nlohmann::json{
        {"launches", all.launches},
        {"modelled_ms", all.modelled_ms},
        {"copies", copies},
        {"uploads", uploads},
        {"downloads", downloads},
        {"bus_mb", bus_bytes / 1e6},
        {"modelled_copying_ms", copying_ms},
        {"waits", waits},
        {"peak_mb", peak_mb},
        {"kernels", kernels}}.dump(2);

    fmt::print(stderr, "\n{:<34} {:>8} {:>14} {:>12} {:>14} {:>11} {:>6} {:>7}\n", "kernel", "launches",
               "median threads", "most threads", "longest thread", "modelled ms", "share", "narrow");
    for (const KernelShape& kernel : kernels) {
      fmt::print(stderr, "{:<34} {:8} {:14} {:12} {:14} {:11.3f} {:5.1f}% {:6.1f}%\n", kernel.name,
                 kernel.launches, kernel.median_threads, kernel.most_threads, kernel.longest_thread,
                 kernel.modelled_ms, 100 * kernel.modelled_ms / all.modelled_ms,
                 100 * kernel.narrow_ms / all.modelled_ms);
    }
    fmt::print(
        stderr,
        "{} launches, modelled at {:.2f} ms. {} blocking copies ({} up, {} down) move {:.1f} MB, "
        "modelled at {:.2f} ms more.\n{} waits. The device holds {:.0f} MB at most.\n"
        "A thread's length is in instructions, and `narrow` is the share spent in launches of under {} "
        "threads.\nThese times come from a model that leaves out memory. They are not a GPU's.\n",
        all.launches, all.modelled_ms, copies, uploads, downloads, bus_bytes / 1e6, copying_ms, waits,
        peak_mb, least_wide_threads);
  }
};

void record(const std::function<void(RunShape&)>& change) {
  static RunShape shape;
  const std::scoped_lock lock(shape.mutex);
  change(shape);
}

}  // namespace

double Launch::modelled_ms() const {
  return launch_ms +
         std::max(cycles_per_warp_instruction * static_cast<double>(warp_instructions) / schedulers,
                  cycles_per_lone_instruction * static_cast<double>(longest_thread)) /
             cycles_per_ms;
}

void record_launch(const std::string& kernel, const Launch& launch) {
  record([&](RunShape& shape) { shape.launches[kernel].push_back(launch); });
}

void record_copy(bool from_device, bool to_device, std::size_t bytes) {
  record([&](RunShape& shape) {
    ++shape.copies;
    if (from_device == to_device) return;
    ++(to_device ? shape.uploads : shape.downloads);
    shape.bus_bytes += static_cast<double>(bytes);
  });
}

void record_wait() {
  record([](RunShape& shape) { ++shape.waits; });
}

void record_held(std::size_t bytes) {
  record([&](RunShape& shape) { shape.peak_bytes = std::max(shape.peak_bytes, bytes); });
}

}  // namespace firn::rehearsal
