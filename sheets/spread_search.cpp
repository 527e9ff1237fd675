#include "sheets/spread_search.hpp"

#include <fmt/format.h>

#include "sheets/stop_signal.hpp"
#include "sheets/task_keys.hpp"

namespace firn {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Vec2, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Vec3, x, y, z)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LensModel, projection, k2, k3, k4, p1, p2, pixel_aspect, tilt_deg)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pose, position_m, heading_deg, pitch_deg, roll_deg, hfov_deg, width,
                                   height, k1, centre_shift_px, lens)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Candidate, pose, trace, skyline, surface, prior, explained, misfit_px,
                                   hidden)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SearchTask, places_m, starts, any_lens, closely)

std::optional<Located> spread_search(const PositionSearch& search, const Settings& settings,
                                     const Path& folder, Ranks& ranks, Resources& resources) {
  TaskQueue queue(ranks, folder, resources.report, [&](const TaskInput& given) {
    return nlohmann::json(search.do_task(nlohmann::json::parse(given.input).get<SearchTask>())).dump();
  });
  if (!ranks.leads()) {
    queue.serve();
    return std::nullopt;
  }
  const Digest common = TaskKeys(resources).of(settings);
  std::vector<Task> finished;
  const auto run_tasks = [&](const std::vector<SearchTask>& wanted) {
    std::vector<Task> tasks;
    for (const SearchTask& task : wanted) {
      const std::string input = nlohmann::json(task).dump();
      tasks.push_back({"standpoint-" + Digest(common).add_text(input).hex(), "standpoint", input});
    }
    std::vector<std::string> results(tasks.size());
    const std::vector<TaskStatus> statuses =
        queue.run(tasks, [&](int task, const std::string& result) { results[task] = result; });
    for (const TaskStatus& status : statuses) {
      if (status.state == TaskStatus::State::failed) throw std::runtime_error(status.reason);
    }
    if (const auto left = std::ranges::count(statuses, TaskStatus::State::pending, &TaskStatus::state);
        left > 0) {
      throw Stopped(
          fmt::format("stopped with {} of {} tasks to do; the same command resumes", left, tasks.size()));
    }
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
  for (const Task& task : finished) queue.forget(task);
  std::error_code holds_more;
  std::filesystem::remove(folder, holds_more);
  return located;
}

}  // namespace firn
