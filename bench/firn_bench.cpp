// firn-bench. It reads its own options, because it must build where there are no libraries.
#include <charconv>
#include <cstdio>
#include <map>

#include "bench/suite/cases.hpp"
#include "bench/suite/timing.hpp"
#include "cuda/core/errors.hpp"

namespace firn::bench {
namespace {

constexpr const char* usage =
    R"(Times each kernel beside the CPU reference, on every backend present, and compares their results.

Usage: firn-bench [options]
  --check          compare only: a smaller problem, run once, and the whole pipeline end to end
  --kernel NAME    only this kernel
  --backend NAME   only cpu or cuda
  --size WxH       of the picture (1920x1280; 480x320 with --check)
  --cells N        nodes along a side of the terrain (1000; 400 with --check), or in a row of --grid
  --grid FILE      float32 heights in metres instead of the made peak: north row first, NaN for no data
  --cell M         the spacing of --grid (10)
  --threads N      of the CPU kernels and the reference (all cores)
  --repeat N       timed runs of each kernel after one to warm up; the median is shown (5)

The exit code is 1 if any result disagrees with the reference.
)";

struct Options {
  bool check = false;
  std::map<std::string, std::string> values{{"--kernel", ""},    {"--backend", ""}, {"--size", "1920x1280"},
                                            {"--cells", "1000"}, {"--grid", ""},    {"--cell", "10"},
                                            {"--threads", ""},   {"--repeat", "5"}};
};

template <class Number>
Number positive(std::string_view text, const std::string& option, Number most) {
  Number value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !(value > 0 && value <= most)) {
    throw InputError(option + " got '" + std::string(text) + "'; give a positive number up to " +
                     std::to_string(static_cast<int>(most)));
  }
  return value;
}

Options read_options(const std::vector<std::string>& words) {
  Options options;
  options.check = std::ranges::count(words, "--check") > 0;
  if (options.check) {
    options.values["--size"] = "480x320";
    options.values["--cells"] = "400";
  }
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "--check") continue;
    const auto option = options.values.find(*word);
    if (option == options.values.end()) throw InputError("there is no option " + *word + "; see --help");
    if (++word == words.end()) throw InputError(option->first + " needs a value; see --help");
    option->second = *word;
  }
  return options;
}

Specimen choose_specimen(const Options& options, int threads) {
  const std::string& size = options.values.at("--size");
  const std::size_t cross = size.find('x');
  if (cross == std::string::npos) throw InputError("--size got '" + size + "'; write it as 1920x1280");
  const int width = positive(size.substr(0, cross), "--size", 8192);
  const int height = positive(size.substr(cross + 1), "--size", 8192);
  const int cells = positive(options.values.at("--cells"), "--cells", 16'000);
  const std::string& grid = options.values.at("--grid");
  if (grid.empty()) return made_specimen(std::max(16, cells), width, height, threads);
  return specimen_from_file(grid, cells, positive(options.values.at("--cell"), "--cell", 10'000.0F), width,
                            height);
}

bool run_cases(const Backend& backend, const Specimen& specimen, const Options& options) {
  const std::string& only = options.values.at("--kernel");
  const int repeats = options.check ? 1 : positive(options.values.at("--repeat"), "--repeat", 10'000);
  const std::vector<Case> cases = make_cases(backend, specimen);
  if (!only.empty() && std::ranges::count(cases, only, &Case::name) == 0) {
    std::string names;
    for (const Case& stage : cases) names += " " + stage.name;
    throw InputError("there is no kernel '" + only + "'; choose from" + names);
  }
  bool all_passed = true;
  for (const Case& stage : cases) {
    const bool wanted =
        only.empty() ? options.check || !stage.name.ends_with("end-to-end") : stage.name == only;
    const auto run = [&] {
      stage.run_kernel();
      wait_for_kernels(backend);
    };
    run();
    if (!wanted) continue;
    const double kernel_s = median_seconds(repeats, run);
    Values expected;
    const double reference_s = median_seconds(1, [&] { expected = stage.run_reference(); });
    const Agreement agreement = stage.judge(stage.kernel_result(), expected);
    std::printf("%-14s %-7s %11.2f %13.2f %8.1f %9.3f%% %10.3g  %s\n", stage.name.c_str(),
                backend.name().c_str(), 1e3 * kernel_s, 1e3 * reference_s, reference_s / kernel_s,
                100 * agreement.share, agreement.worst, agreement.passed ? "ok" : "FAILED");
    std::fflush(stdout);
    all_passed = all_passed && agreement.passed;
    if (!only.empty()) break;
  }
  return all_passed;
}

int run(const std::vector<std::string>& words) {
  if (std::ranges::count(words, "--help") + std::ranges::count(words, "-h") > 0) {
    std::fputs(usage, stdout);
    return 0;
  }
  const Options options = read_options(words);
  const std::string& thread_text = options.values.at("--threads");
  const int threads = cpu_backend(thread_text.empty() ? 0 : positive(thread_text, "--threads", 4096)).threads;
  const std::string& only = options.values.at("--backend");
  std::vector<Backend> backends{choose_backend(only.empty() ? "auto" : only, threads)};
  if (only.empty() && backends.front().target == Target::cuda)
    backends.insert(backends.begin(), cpu_backend(threads));

  const Specimen specimen = choose_specimen(options, threads);
  const Grid& grid = specimen.grids.front().grid;
  const std::vector<std::string> gpus = survey_gpus().devices;
  std::printf("firn-bench %s: %dx%d cells of %.1f m, %dx%d pixels, %d threads, %s\n", FIRN_VERSION,
              grid.columns, grid.rows, grid.cell_m, specimen.pose.width, specimen.pose.height, threads,
              gpus.empty() ? "no GPU" : gpus.front().c_str());
  std::printf("%-14s %-7s %11s %13s %8s %10s %10s\n", "kernel", "backend", "kernel ms", "reference ms",
              "ratio", "agreeing", "worst");
  bool all_passed = true;
  for (const Backend& backend : backends) all_passed = run_cases(backend, specimen, options) && all_passed;
  return all_passed ? 0 : 1;
}

}  // namespace
}  // namespace firn::bench

int main(int argc, char** argv) {
  try {
    return firn::bench::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "firn-bench: %s\n", error.what());
    return dynamic_cast<const firn::InputError*>(&error) != nullptr ? 2 : 1;
  }
}
