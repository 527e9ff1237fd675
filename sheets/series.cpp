#include "sheets/series.hpp"

#include <fmt/format.h>

#include <regex>

#include "sheets/series_results.hpp"
#include "sheets/stop_signal.hpp"
#include "sheets/task_keys.hpp"

namespace firn {
namespace {

constexpr std::size_t preview_name_length = 16;

/// One for each frame that has a time; those come first.
std::vector<Task> reading_tasks(const std::vector<ListedFrame>& frames, const Settings& reference,
                                const Resources& resources) {
  const Digest common = TaskKeys(resources).of(reference.only([](const Option& option) {
    return option.key == "read_size" ||
           (option.group != "Series" && option.group != "Measure" && option.group != sheet_group);
  }));
  const std::string site = SeriesWorker::site_of(reference);
  std::vector<Task> tasks;
  for (const ListedFrame& frame : frames) {
    if (!frame.time) break;
    tasks.push_back(SeriesWorker::reading_task(frame, site));
    tasks.back().key = "read-" + Digest(common)
                                     .add_text(file_digest(frame.path, resources.cache, resources.report))
                                     .add_text(frame.path.filename().string())
                                     .add_text(format_time(*frame.time))
                                     .hex();
  }
  return tasks;
}

/// A task fails only for a reason that is not its frame's, such as a lack of memory. Returns how many were
/// done now.
int require_finished(const std::vector<Task>& tasks, const std::vector<TaskStatus>& statuses,
                     const std::string& work) {
  using enum TaskStatus::State;
  const auto count = [&](TaskStatus::State state) {
    return static_cast<int>(std::ranges::count(statuses, state, &TaskStatus::state));
  };
  if (count(pending) > 0)
    throw Stopped(fmt::format("stopped with {} of {} frames to {}; the same command resumes", count(pending),
                              tasks.size(), work));
  if (const auto first = std::ranges::find(statuses, failed, &TaskStatus::state); first != statuses.end())
    throw std::runtime_error(fmt::format("{} frames failed to {}: {}. The same command tries them again",
                                         count(failed), work, first->reason));
  return count(computed);
}

class SeriesRounds {
 public:
  SeriesRounds(ReadSeries& series, const Path& folder, TaskQueue& queue)
      : series_(series), folder_(folder), queue_(queue) {}

  void read(const std::vector<Task>& tasks) {
    series_.read =
        require_finished(tasks,
                         queue_.run(tasks,
                                    [&](int frame, const std::string& bytes) {
                                      const SeriesResult result(bytes);
                                      series_.dated[frame].signs = result.signs();
                                      keep_preview(frame, "picture", tasks[frame], ".jpg", result.picture());
                                    }),
                         "read");
    mark_repeats(series_.dated);
  }

  void judge(const std::vector<Task>& readings, const Digest& zones) {
    std::vector<int> usable;
    for (int frame = 0; frame < std::ssize(series_.dated); ++frame) {
      series_.judged[frame].reason = series_.dated[frame].signs.fault;
      if (series_.judged[frame].reason.empty()) usable.push_back(frame);
    }
    const auto task_on = [&](const std::string& kind, Digest key, const std::vector<int>& frames,
                             const std::string& input) {
      Task task{"", kind, input, series_.site};
      for (const int frame : frames) key.add_text(task.reads.emplace_back(readings[frame].key));
      task.key = kind + "-" + key.add_text(input).hex();
      return task;
    };
    std::vector<Task> tasks{task_on("study", {}, example_frames(series_.dated), "")};
    for (const int frame : usable) {
      std::vector<int> frames = neighbours_of(series_.dated[frame].day, -1, usable, series_.dated);
      const std::string earlier = std::to_string(frames.size());
      frames.insert(frames.begin(), frame);
      std::ranges::copy(neighbours_of(series_.dated[frame].day, 1, usable, series_.dated),
                        std::back_inserter(frames));
      tasks.push_back(task_on("judge", Digest(zones).add_text(tasks.front().key), frames, earlier));
      tasks.back().cargo = 0;
      series_.judged_keys[frame] = tasks.back().key;
    }
    const std::vector<TaskStatus> statuses = queue_.run(tasks, [&](int task, const std::string& bytes) {
      if (task == 0) return;
      const SeriesResult result(bytes);
      series_.judged[usable[task - 1]] = result.judged();
      keep_preview(usable[task - 1], "tints", tasks[task], ".png", result.picture());
    });
    series_.judged_anew = require_finished(tasks, statuses, "judge") -
                          (statuses.front().state == TaskStatus::State::computed ? 1 : 0);
    for (const Task& task : tasks) kept_.insert(task.key);
  }

  /// Readings stay, since they are the costly part and their frames may be given again.
  void remove_outdated() const {
    const std::regex own(
        fmt::format("(study|judge)-[0-9a-f]{{32}}|[0-9a-f]{{{}}}\\.(jpg|png)", preview_name_length));
    for (const Path& part : {folder_ / "state", folder_ / "previews"}) {
      std::error_code absent;
      for (const Path& file : std::set<Path>(std::filesystem::directory_iterator(part, absent), {})) {
        if (!kept_.contains(file.filename()) && std::regex_match(file.filename().string(), own)) remove(file);
      }
    }
  }

 private:
  void keep_preview(int frame, const char* role, const Task& task, const char* extension,
                    const std::string& bytes) {
    if (bytes.empty()) return;
    const std::string name = task.key.substr(task.key.size() - preview_name_length) + extension;
    if (const Path file = folder_ / "previews" / name; !exists(file)) write_file(file, bytes);
    series_.previews[frame][role] = "previews/" + name;
    kept_.insert(name);
  }

  ReadSeries& series_;
  const Path& folder_;
  TaskQueue& queue_;
  std::set<std::string> kept_;
};

}  // namespace

std::vector<bool> saved_readings(const std::vector<ListedFrame>& frames, const Settings& reference,
                                 const TaskQueue& queue, const Resources& resources) {
  std::vector<bool> saved;
  for (const Task& task : reading_tasks(frames, reference, resources)) saved.push_back(queue.is_saved(task));
  saved.resize(frames.size(), true);
  return saved;
}

ReadSeries read_series(std::vector<ListedFrame> frames, const Settings& reference, const Path& folder,
                       TaskQueue& queue, SeriesWorker& worker, const Resources& resources) {
  constexpr double day_s = 86'400;
  ReadSeries series{std::move(frames), SeriesWorker::site_of(reference)};
  const double lon_deg = worker.open(series.site).view.view.place.lon_deg;
  std::ranges::stable_sort(series.frames, {}, [&](const ListedFrame& frame) {
    return frame.time ? frame.instant(lon_deg).unix_s : INFINITY;
  });
  for (const ListedFrame& frame : series.frames)
    series.dated.push_back(
        {frame.name, frame.time ? frame.instant(lon_deg).unix_s / day_s : NAN, {frame.fault}});
  series.judged.resize(series.frames.size());
  series.judged_keys.resize(series.frames.size());
  series.previews.resize(series.frames.size(), Json::object());

  const std::vector<Task> readings = reading_tasks(series.frames, reference, resources);
  SeriesRounds rounds(series, folder, queue);
  rounds.read(readings);
  rounds.judge(readings, TaskKeys(resources).of(
                             reference.only([](const Option& option) { return option.key == "zones"; })));
  rounds.remove_outdated();
  return series;
}

}  // namespace firn
