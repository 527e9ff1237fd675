#include "bench/tool/jobs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bench/jobs/job_list.hpp"
#include "firn/mountain.hpp"
#include "host/io/json.hpp"
#include "host/io/text.hpp"
#include "host/reader/weights.hpp"
#include "host/settings/inputs.hpp"

namespace firn::bench {
namespace {

/// Its clock starts after the imports, which a program pays for once.
constexpr const char* python_caller = R"(import json, sys, time, warnings, numpy, firn
warnings.simplefilter("ignore")
call, scene, out, photo, photos, run = json.loads(sys.argv[1])
start = time.perf_counter()
if call.startswith("site"):
    site, camera = firn.Site(scene, **run), firn.Camera.read(scene)
eval(call)
open("seconds", "w").write(str(time.perf_counter() - start))
)";

struct JobCost {
  double seconds = NAN;
  double peak_mb = NAN;
  double outside_kernels = NAN;
};

/// Runs one call through each front end.
struct JobRunner {
  const ScratchFolder& folder;
  const JobCall& call;
  Settings run;
  int repeat;
  Path scene = Path(folder.path()) / "job.toml";
  Path out = Path(folder.path()) / "out" / call.out;

  /// The median of its runs.
  template <class Once>
  [[nodiscard]] JobCost cost(const Once& once) const {
    std::vector<JobCost> costs;
    for (int index = 0; index < repeat; ++index) {
      std::filesystem::remove_all(out.parent_path());
      std::filesystem::create_directory(out.parent_path());
      if (!call.is_warm) std::filesystem::remove_all(run.text("cache_dir"));
      costs.push_back(once());
    }
    std::ranges::sort(costs, {}, &JobCost::seconds);
    return costs[costs.size() / 2];
  }

  [[nodiscard]] JobCost by_command(int threads) const {
    std::string line = fmt::format("{} {} job.toml", shell_word(program_beside("firn")), call.command);
    for (const std::string& photo : call.photos) line += " " + shell_word(photo);
    line += Settings(run).add("threads", std::to_string(threads)).add("out", out).as_flags() +
            " --json >figures || [ $? = 3 ]";
    const bool has_memory = folder.has("sh");
    return cost([&] {
      Peer process;
      const Stopwatch watch;
      has_memory ? folder.run(ScratchFolder::timer + line, process) : folder.run(line);
      const double seconds = watch.seconds();
      const Json figures = Json::parse(read_file(Path(folder.path()) / "figures"));
      return JobCost{seconds, has_memory ? 1e-6 * static_cast<double>(process.peak_bytes) : NAN,
                     1 - figures["seconds"]["cpu_kernels"].get<double>() / seconds};
    });
  }

  [[nodiscard]] JobCost by_library() const {
    return cost([&] {
      const Stopwatch watch;
      Mountain({}, {}).run(call.settings.has("frames") ? "frames" : call.command,
                           Settings(run).add("out", out).keys(), {scene, call.photos});
      return JobCost{watch.seconds()};
    });
  }

  /// Unknown unless python3, or the program that PYTHON names, can import the package.
  [[nodiscard]] JobCost by_python() const {
    const std::string python = fmt::format(R"(PYTHONPATH={}:"$PYTHONPATH" "${{PYTHON:-python3}}" -B -c )",
                                           shell_word(program_beside("python")));
    if (!folder.succeeds(python + "'import firn'")) return {};
    const Keys keys = run.keys();
    const Json words{call.python, scene,
                     out,         call.settings.text("photo"),
                     call.photos, std::map(keys.begin(), keys.end())};
    return cost([&] {
      folder.run(python + shell_word(python_caller) + " " + shell_word(words.dump()));
      return JobCost{std::stod(read_file(Path(folder.path()) / "seconds"))};
    });
  }
};

std::optional<Record> time_job(const std::string& job, JobInputMaker maker, const Backend& backend) {
  const Settings run = Settings()
                           .add("offline", "true")
                           .add("backend", backend.name())
                           .add("threads", std::to_string(backend.threads))
                           .add("cache_dir", "cache", maker.folder.path())
                           .add("model_dir", weights_file("").parent_path());
  maker.firn = fmt::format("firn_with() {{ {} \"$@\"{}; }}; firn_with", shell_word(program_beside("firn")),
                           run.as_flags());
  JobCost small;
  for (maker.share = 0.1;; maker.share = 1) {
    const std::optional<JobCall> call = maker.call_of(job);
    if (!call) return std::nullopt;
    const JobRunner runner{maker.folder, *call, run, maker.options.repeat};
    write_file(runner.scene, call->settings.toml() + call->tables);
    if (call->is_warm) std::ignore = runner.by_command(backend.threads);
    const JobCost command = runner.by_command(backend.threads);
    if (maker.share < 1) {
      small = command;
      continue;
    }
    // A GPU's kernels run beside the host, so their time cannot be told from its own.
    const double outside = backend.target == Target::cuda
                               ? NAN
                               : (backend.threads == 1 ? command : runner.by_command(1)).outside_kernels;
    return Record{{"job", job},
                  {"input", call->input},
                  {"runner", backend.name()},
                  {"threads", 1.0 * backend.threads},
                  {"small_ms", 1e3 * small.seconds},
                  {"median_ms", 1e3 * command.seconds},
                  {"cpp_ms", 1e3 * runner.by_library().seconds},
                  {"python_ms", 1e3 * runner.by_python().seconds},
                  {"peak_mb", command.peak_mb},
                  {"time_ratio", command.seconds / small.seconds},
                  {"memory_ratio", command.peak_mb / small.peak_mb},
                  {"outside_kernels_percent", 100 * outside}};
  }
}

}  // namespace

std::string program_beside(const std::string& name) {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
}

void run_jobs(const Options& options, const std::vector<Backend>& backends, const RowSink& add) {
  for (const std::string& wanted : options.kernels) {
    if (std::ranges::count(job_names, wanted) == 0)
      throw InputError(fmt::format("there is no job '{}'; choose from {}", wanted,
                                   joined({job_names.begin(), job_names.end()}, " ")));
  }
  const ScratchFolder folder;
  const Path data = options.data.empty() ? Path() : std::filesystem::absolute(options.data);
  if (!data.empty() && !exists(data / "photos.json"))
    throw InputError(data.string() +
                     " has no photos.json; give --data the folder of real data, or leave it out");
  for (const Backend& backend : backends) {
    for (unsigned seed = 100 * options.seed; const std::string job : job_names) {
      ++seed;
      if (!options.kernels.empty() && std::ranges::count(options.kernels, job) == 0) continue;
      if (const std::optional<Record> row = time_job(job, {options, folder, data, seed}, backend)) add(*row);
    }
  }
}

Raster read_dem(const std::string& path, int most_cells, int threads) {
  Report report(stderr);
  const Resources resources{cpu_backend(threads), Cache(), report};
  const Landscape land = open_landscape(SiteOptions{.dems = {path}}, resources);
  const Tier& tier = land.tiers().front();
  const Box middle_m =
      Box::around(tier.bounds_m.centre(), tier.cell_m * static_cast<float>(most_cells - 1) / 2);
  return land.heights_m(grid_over(middle_m.within(tier.bounds_m), tier.cell_m));
}

}  // namespace firn::bench
