#include "bench/tool/jobs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/cli/program.hpp"
#include "host/io/json.hpp"
#include "host/io/text.hpp"
#include "host/io/toml.hpp"
#include "host/settings/inputs.hpp"

namespace firn::bench {
namespace {

using Words = std::vector<std::string>;

struct Job {
  std::string name;
  bool warm;  ///< whether it finds its grids and its winter in the cache
  Words words;
};

std::vector<Job> made_jobs(const Options& options, const Path& folder) {
  const std::string scene = configs_folder() / "scenes/demo.toml";
  const std::string size = fmt::format("{}x{}", options.width, options.height);
  const std::string photo = folder / "photo.png";
  const std::string picture = folder / "out/view.png";
  const std::string out = folder / "out";
  return {{"photo", true, {"render", scene, "--size", "960x640", "--out", photo}},
          {"depth", false, {"render", scene, "--style", "depth", "--size", size, "--out", picture}},
          {"physical-cold", false, {"render", scene, "--size", size, "--out", picture}},
          {"physical", true, {"render", scene, "--size", size, "--out", picture}},
          {"paint", true, {"render", scene, "--style", "paint", "--size", "320x214", "--out", picture}},
          {"fit", false, {"fit", photo, scene, "--hfov", "3:100", "--out", out}},
          {"possearch", false, {"possearch", photo, scene, "--hfov", "20:60", "--out", out}},
          {"measure", true, {"measure", scene, "--photo", photo, "--set", "size=960x640", "--out", out}},
          {"sheet", false, {"sheet", configs_folder() / "sheets/demo.toml", "--out", out}}};
}

/// The seconds of its JSON.
Json run_job(const Job& job, const Backend& backend, const Path& folder) {
  std::filesystem::remove_all(folder / "out");
  std::filesystem::remove_all(folder / "empty");
  Words words = job.words;
  words.insert(words.end(),
               {"--json", "--offline", "--backend", backend.name(), "--threads",
                std::to_string(backend.threads), "--cache-dir", folder / (job.warm ? "full" : "empty")});
  {
    using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
    const File out(std::fopen((folder / "out.json").c_str(), "w"), std::fclose);
    const File log(std::fopen((folder / "log").c_str(), "w"), std::fclose);
    if (!out || !log) throw std::runtime_error("could not write in " + folder.string() + "; check TMPDIR");
    cli::run_program(words, out.get(), log.get());
  }
  const Json result = Json::parse(read_file(folder / "out.json"));
  if (result.contains("error"))
    throw std::runtime_error(job.name + ": " + result["error"].get<std::string>());
  return result["seconds"];
}

}  // namespace

void run_jobs(const Options& options, const std::vector<Backend>& backends, const RowSink& add) {
  const TemporaryFile name(std::filesystem::temp_directory_path() / "firn-bench");
  const Path& folder = name.path();
  std::filesystem::create_directory(folder);
  const std::shared_ptr<void> remover(nullptr, [&](void*) { std::filesystem::remove_all(folder); });
  std::vector<Job> jobs = made_jobs(options, folder);
  const Job photo = jobs.front();
  jobs.erase(jobs.begin());
  Words names;
  for (const Job& job : jobs) names.push_back(job.name);
  for (const std::string& wanted : options.kernels) {
    if (std::ranges::count(names, wanted) == 0)
      throw InputError(fmt::format("there is no job '{}'; choose from {}", wanted, joined(names, " ")));
  }
  for (const Backend& backend : backends) {
    run_job(photo, backend, folder);
    for (const Job& job : jobs) {
      if (!options.kernels.empty() && std::ranges::count(options.kernels, job.name) == 0) continue;
      std::vector<std::pair<double, double>> runs_s;
      for (int run = 0; run < options.repeat; ++run) {
        const Json seconds = run_job(job, backend, folder);
        runs_s.emplace_back(seconds["total"], seconds["cpu_kernels"]);
      }
      std::ranges::sort(runs_s);
      const auto [total_s, kernels_s] = runs_s[runs_s.size() / 2];
      // A GPU's kernels run beside the host, so their time cannot be told from its own.
      add({{"job", job.name},
           {"runner", backend.name()},
           {"threads", 1.0 * backend.threads},
           {"median_ms", 1e3 * total_s},
           {"outside_kernels_percent",
            backend.target == Target::cpu ? 100 * (1 - kernels_s / total_s) : NAN}});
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
