// A position search on the task queue.
#include "host/fit/points.hpp"
#include "host/fit/priors.hpp"
#include "host/jobs/position_tasks.hpp"
#include "host/jobs/session.hpp"
#include "host/reports/score_map.hpp"
#include "host/tasks/task_keys.hpp"
#include "host/terrain/map_writer.hpp"

namespace firn {

namespace {

Located search_on_queue(const PositionSearch& search, const Digest& common, TaskQueue& queue,
                        Resources& resources) {
  std::vector<Task> finished;
  const auto run_tasks = [&](const std::vector<SearchTask>& wanted) {
    std::vector<Task> tasks;
    for (const SearchTask& task : wanted) {
      const std::string input = nlohmann::json(task).dump();
      tasks.push_back({"standpoint-" + Digest(common).add_text(input).hex(), "standpoint", input});
    }
    const std::vector<std::string> results = results_of(tasks, queue);
    finished.insert(finished.end(), tasks.begin(), tasks.end());
    std::vector<Candidate> all;
    for (const std::string& result : results)
      std::ranges::copy(nlohmann::json::parse(result).get<std::vector<Candidate>>(), std::back_inserter(all));
    return all;
  };
  Located located = search.run(run_tasks, [&] {
    if (queue.has_retired(0)) {
      resources.report.note("rank 0 makes the final fit on the CPU");
      resources.backend = cpu_backend(resources.backend.threads);
    }
    return resources.backend;
  });
  queue.clear(finished);
  return located;
}

}  // namespace

std::vector<std::string> results_of(const std::vector<Task>& tasks, TaskQueue& queue) {
  std::vector<std::string> results(tasks.size());
  const std::vector<TaskStatus> statuses =
      queue.run(tasks, [&](int task, const std::string& result) { results[task] = result; });
  for (const TaskStatus& status : statuses) {
    if (status.state == TaskStatus::State::failed) throw std::runtime_error(status.reason);
  }
  require_unstopped(statuses, "tasks to do");
  return results;
}

std::vector<std::string> located_file_names(bool exports) {
  std::vector<std::string> names = fit_file_names(exports);
  names.insert(names.end(), {"scores.tif", "scores.png", "candidates.geojson"});
  return names;
}

Findings save_located(const Located& located, const PhotoToFit& fitting, Outputs& outputs) {
  const Landscape& land = fitting.land;
  const Tags tags = fitting.settings.tags(land.credits());
  const Grid& grid = located.scores.grid;
  const MapLayout layout = layout_over(land, Box::of(grid).grown(grid.cell_m / 2), grid.cell_m);
  write_map(outputs.draft() / "scores.tif",
            bands_on_layout(land.frame(), grid, {{"score", located.scores.values}}, layout), layout, tags);
  write_image(outputs.draft() / "scores.png", draw_score_map(located, land), tags);
  write_file(outputs.draft() / "candidates.geojson", json_text(ranked_standpoints(located, land)));
  const float moved_m = length(horizontal(located.fit.best.pose.position_m) - located.tag_m);
  Findings found =
      fitting.findings(located.fit, {{"uncertainty_m", std::ceil(located.uncertainty_m)},
                                     {"standpoints", located.standpoints},
                                     {"moved_m", located.has_tag ? Json(std::round(moved_m)) : Json()}});
  found.written = found.save(outputs);
  found.write = nullptr;
  return found;
}

CameraFit Site::possearch(const Photo& photo, const FitOptions& options, const SearchOptions& search,
                          const Path& folder, Executor& executor) {
  require_whole(photo);
  const Settings record = session_->record(options, search);
  std::optional<Outputs> outputs;
  if (executor.leads())
    outputs.emplace("possearch", folder, located_file_names(options.exports), session_->inputs(record));
  if (options.points.size() >= points_to_solve)
    throw InputError("six points fix a position without a search; use firn fit with no `at`");
  if (options.snap_m > 0 || options.score != FitScore::combined)
    throw InputError("possearch takes neither `snap` nor `score`; leave them out");
  Resources& resources = session_->resources();
  const Landscape& land = session_->land();
  if (search.within.empty() && !options.position && !photo.exif.place)
    throw InputError("the photo has no position; give a rough one as `at`, or a region as `within`");
  PhotoToFit fitting{
      record, photo,
      search.within.empty() ? with_exif_position(options, photo.exif, resources.report) : options, land,
      resources};
  fitting.options.keeps_overlay = true;
  const Digest common = TaskKeys(resources).of(record).add_items(photo.image.pixels);
  const auto search_nearby = [&]() -> std::optional<Located> {
    const PositionSearch searcher(land, fitting.evidence, fitting.options, search, resources.backend,
                                  resources.report);
    TaskQueue queue(executor, folder / "state", resources.report, [&](const TaskInput& given) {
      return nlohmann::json(searcher.do_task(nlohmann::json::parse(given.input).get<SearchTask>())).dump();
    });
    if (queue.serve()) return std::nullopt;
    return search_on_queue(searcher, common, queue, resources);
  };
  const std::optional<Located> located =
      needs_index(search) ? search_region(fitting, search, common, folder, executor) : search_nearby();
  if (!located) return {};
  return camera_fit_of(located->fit, land, save_located(*located, fitting, outputs.value()));
}

}  // namespace firn
