#include "sheets/sheet.hpp"

#include <fmt/format.h>

#include "firn/errors.hpp"
#include "host/cli/command.hpp"

namespace firn::cli {
namespace {

Outcome preview(const Json& json) {
  Outcome outcome{json};
  for (const Json& cell : json["cells"]) {
    outcome.text +=
        fmt::format("{:>8}  {}\n", cell["status"] == "saved" ? "saved" : cell["core_seconds"].dump() + " s",
                    cell["name"].get<std::string>());
  }
  outcome.text += fmt::format(
      "{} cells; time: about {:.0f} s on one CPU core, shared among ranks and threads; memory: about {:.0f} "
      "MB for each rank\n",
      json["cells"].size(), json["estimate"]["core_seconds"].get<double>(),
      json["estimate"]["memory_mb_per_rank"].get<double>());
  return outcome;
}

Outcome summarise(Json manifest, const Path& folder) {
  for (const char* key : {"version", "firn", "tasks"}) manifest.erase(key);
  Outcome outcome{manifest};
  for (const Json& cell : manifest["cells"]) {
    const std::string remark = cell.value("reason", cell.value("warning", ""));
    if (!remark.empty()) outcome.text += fmt::format("{}: {}\n", cell["name"].get<std::string>(), remark);
  }
  const auto count = [&](const char* state) { return manifest[state].get<int>(); };
  outcome.text += fmt::format("{} cells: {} computed, {} reused, {} failed\n", manifest["cells"].size(),
                              count("computed"), count("reused"), count("failed"));
  outcome.text += count("pending") > 0
                      ? fmt::format("stopped with {} to do; the same command resumes\n", count("pending"))
                      : fmt::format("wrote {}\n", (folder / "sheet.png").string());
  outcome.code = count("pending") > 0 ? resumable : count("failed") > 0 ? failure : done;
  return outcome;
}

void require_outputs(const Job& job, const SheetPlan& plan, const Path& folder) {
  OutputGuard guard = job.guard();
  for (const Cell& cell : plan.cells) guard.add_inputs(cell.settings);
  for (const char* file : {"cells/any", "state/any"}) require_writable(folder / file);
  for (const char* file : {"sheet.png", "sheet.pdf", "sheet.svg", "manifest.json", "index.html"})
    guard.refuse_input_or_foreign(folder / file);
  for (const Cell& cell : plan.cells) {
    for (const std::string& file : {Sheet::picture_of(cell), Sheet::scene_of(cell)})
      guard.refuse_input_or_foreign(folder / file);
  }
  // The cells of an earlier run are removed.
  for (const Path& file : earlier_cell_files(folder)) guard.refuse_input(file);
}

Outcome run_sheet(const Job& job) {
  if (job.file.empty())
    throw InputError(fmt::format("there is no sheet file; give one, such as {}",
                                 (configs_folder() / "sheets/demo.toml").string()));
  const bool dry_run = job.scene.run.dry_run;
  if (!dry_run) job.ranks.require_whole_job();
  const Resources resources = job.resources();
  const Path folder = job.out(job.file.stem().string() + "-sheet");
  SheetWorker worker(resources);
  TaskQueue queue(job.ranks, folder / "state", job.report,
                  [&](const TaskInput& given) { return worker.work(given); });
  if (!job.ranks.leads()) {
    queue.serve();
    return {};
  }
  const SheetPlan plan = plan_sheet(job.file, job.flags);
  require_outputs(job, plan, folder);
  Outcome outcome = dry_run ? preview(preview_sheet(plan, queue, resources))
                            : summarise(make_sheet(plan, folder, queue, resources), folder);
  outcome.json.update({{"backend", resources.backend.name()},
                       {"threads", resources.backend.threads},
                       {"out", folder.string()}});
  return outcome;
}

}  // namespace

Command sheet_command() {
  return {.name = "sheet",
          .operands = "SHEET.toml",
          .summary = "Render peaks by distance, season and light, on any number of MPI ranks.",
          .groups = {sheet_group, "Terrain", "Camera", "Lens", "Season", "Light", "Weather", "Picture",
                     run_group},
          .examples =
              "  firn sheet configs/sheets/demo.toml --out demo-sheet\n"
              "  firn sheet configs/sheets/rainier.toml --dem rainier.tif --dem puget.tif --dry-run\n"
              "  mpirun -n 4 --bind-to none firn sheet configs/sheets/cascades.toml --lights alpenglow\n",
          .run = run_sheet,
          .uses_queue = true,
          .read_file = common_settings,
          .unused_keys = {"pair", "linear", "gbuffer", "bits"}};
}

}  // namespace firn::cli
