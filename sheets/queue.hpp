// The one task queue. Rank zero hands out tasks on one thread while it works on another, and saves each
// result as it arrives. The other ranks need no access to those files.
#pragma once

#include <deque>

#include "host/io/cache.hpp"
#include "sheets/ranks.hpp"
#include "sheets/scheduler.hpp"

namespace firn {

/// A task as a rank gets it.
struct TaskInput {
  std::string kind;
  std::string input;
  std::string site;
  std::string after;  ///< that task's result
  std::string cargo;  ///< likewise; empty if the rank holds it already
  std::vector<std::string> read{};
};

struct RankLoad {
  int tasks = 0;
  double busy_s = 0;
  std::string retired;  ///< why, if it has
};

class TaskQueue {
 public:
  /// An exception fails its task alone. But after GpuLost the rank retires, and another does the task.
  using Work = std::function<std::string(const TaskInput&)>;
  using Listener = std::function<void(int task, const std::string& result)>;

  /// Results are kept in `folder`. What the other ranks note in their reports reaches rank zero's.
  TaskQueue(Ranks& ranks, const Path& folder, Report& report, Work work)
      : ranks_(ranks), store_(folder), report_(report), work_(std::move(work)), loads_(ranks.count()) {}

  /// For rank zero. Does the tasks that are not saved yet. `listener` hears of each result, saved or new, one
  /// at a time. After a stop signal on any rank, running tasks finish and the rest stay pending. It
  /// throws GpuLost if every rank has retired.
  std::vector<TaskStatus> run(const std::vector<Task>& tasks, const Listener& listener);
  /// For the other ranks. Works until rank zero leaves.
  void serve();

  [[nodiscard]] bool has_retired(int rank) const { return !loads_[rank].retired.empty(); }
  [[nodiscard]] bool is_saved(const Task& task) const { return store_.load(task.key, report_).has_value(); }
  /// Throws if it is gone.
  [[nodiscard]] std::string saved(const std::string& key) const;
  void forget(const Task& task) const { std::filesystem::remove(store_.folder() / task.key); }

  /// Each rank's tasks, and the share of the time in `run` that it spent on them.
  [[nodiscard]] Json describe_loads() const;

 private:
  class Round;

  [[nodiscard]] Message carry_out(const TaskInput& given) const;

  Ranks& ranks_;
  Cache store_;
  Report& report_;
  Work work_;
  std::deque<int> idle_;
  int greeted_ = 1;  ///< ranks that have asked for work
  bool stopping_ = false;
  std::vector<RankLoad> loads_;
  double elapsed_s_ = 0;
};

/// Tells rank zero why this rank cannot work, which ends the job.
void report_fault(const Ranks& ranks, const std::string& reason);

}  // namespace firn
