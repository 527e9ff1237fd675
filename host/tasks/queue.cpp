#include "host/tasks/queue.hpp"

#include <fmt/format.h>

#include <condition_variable>
#include <mutex>
#include <thread>

#include "cuda/core/backend.hpp"

namespace firn {

/// One call of `run`.
class TaskQueue::Round {
 public:
  Round(TaskQueue& queue, const std::vector<Task>& tasks, const Listener& listener)
      : queue_(queue),
        tasks_(tasks),
        listener_(listener),
        scheduler_(tasks, queue.ranks_.count(), [this](int task) { return recall(task); }),
        total_(scheduler_.unsettled()),
        doing_(queue.ranks_.count()) {}

  std::vector<TaskStatus> run() {
    queue_.store_.refuse_newer_entries();
    std::jthread dispatcher;
    if (queue_.ranks_.count() > 1)
      dispatcher = std::jthread([this](const std::stop_token& end) { dispatch(end); });
    while (const std::optional<Assignment> assignment = wait_for_own())
      accept(queue_.carry_out(input_for(*assignment, saved(cargo_for(*assignment)))));
    dispatcher = {};
    if (fault_) std::rethrow_exception(fault_);
    if (all_retired()) {
      throw GpuLost(fmt::format("{}. No rank has a working GPU left; the same command resumes",
                                queue_.loads_.front().retired));
    }
    return scheduler_.statuses();
  }

 private:
  bool recall(int task) {
    const std::optional<std::string> result = queue_.store_.load(tasks_[task].key, queue_.report_);
    if (result) listener_(task, *result);
    return result.has_value();
  }

  [[nodiscard]] std::string saved(int task) const { return task < 0 ? "" : queue_.saved(tasks_[task].key); }

  [[nodiscard]] int cargo_for(const Assignment& assignment) const {
    return assignment.lacks_cargo ? tasks_[assignment.task].cargo : -1;
  }

  [[nodiscard]] TaskInput input_for(const Assignment& assignment, std::string cargo = "") const {
    const Task& task = tasks_[assignment.task];
    TaskInput given{task.kind, task.input, task.site, saved(task.after), std::move(cargo)};
    for (const std::string& key : task.reads) given.read.push_back(queue_.saved(key));
    return given;
  }

  // The caller of the next three holds the lock.

  bool is_stopping() { return queue_.stopping_ = queue_.stopping_ || queue_.is_stopping(); }

  [[nodiscard]] bool all_retired() const {
    return std::ranges::none_of(queue_.loads_, [](const RankLoad& load) { return load.retired.empty(); });
  }

  std::optional<Assignment> take(int rank) {
    if (is_stopping() || queue_.has_retired(rank)) return std::nullopt;
    const std::optional<Assignment> assignment = scheduler_.take(rank);
    if (assignment) doing_[rank] = assignment->task;
    return assignment;
  }

  std::optional<Assignment> wait_for_own() {
    constexpr std::chrono::milliseconds signal_check(100);
    for (std::unique_lock lock(mutex_); !fault_; changed_.wait_for(lock, signal_check)) {
      if (const std::optional<Assignment> assignment = take(0)) return assignment;
      // Every rank is heard from first, so that one that cannot start is never overlooked.
      if (scheduler_.running() == 0 && queue_.greeted_ == queue_.ranks_.count() &&
          (scheduler_.unsettled() == 0 || is_stopping() || all_retired()))
        break;
    }
    return std::nullopt;
  }

  void retire(int rank, const std::string& reason) {
    const std::scoped_lock lock(mutex_);
    queue_.loads_[rank].retired = reason;
    scheduler_.hand_back(doing_[rank], rank);
    if (!all_retired())
      queue_.report_.note(
          fmt::format("rank {} has lost its GPU, and the others take its work: {}", rank, reason));
  }

  void accept(const Message& reply) {
    const Json head = Json::from_cbor(reply.head);
    if (head.contains("retired")) {
      retire(reply.from, head["retired"]);
      return;
    }
    const int task = doing_[reply.from];
    const bool failed = head.contains("failure");
    if (!failed) queue_.store_.keep(tasks_[task].key, reply.body);
    const std::scoped_lock lock(mutex_);
    if (!failed) listener_(task, reply.body);
    const double seconds = head["seconds"];
    scheduler_.settle(task, {failed ? TaskStatus::State::failed : TaskStatus::State::computed,
                             head.value("failure", ""), reply.from, seconds, reply.body.size()});
    RankLoad& load = queue_.loads_[reply.from];
    load = {load.tasks + 1, load.busy_s + seconds};
    for (const Json& note : head.value("notes", Json::array())) queue_.report_.note(note);
    queue_.report_.count(total_ - scheduler_.unsettled(), total_, "tasks");
  }

  void hear(const Message& message) {
    if (message.kind == "fault")
      throw std::runtime_error(fmt::format("rank {}: {}", message.from, message.body));
    if (message.kind == "result") accept(message);
    const std::scoped_lock lock(mutex_);
    if (message.kind == "ready") ++queue_.greeted_;
    if (message.kind == "stop") {
      queue_.stopping_ = true;
    } else if (!queue_.has_retired(message.from)) {
      queue_.idle_.push_back(message.from);
    }
    changed_.notify_one();
  }

  void feed_idle_ranks() {
    // Ranks that have waited for one cargo get it from one reading.
    Message laden{"task"};
    int cargo = -1;
    for (std::deque<int>& idle = queue_.idle_; !idle.empty(); idle.pop_front()) {
      std::unique_lock lock(mutex_);
      const std::optional<Assignment> assignment = take(idle.front());
      if (!assignment) return;
      lock.unlock();
      const int wanted = cargo_for(*assignment);
      if (std::exchange(cargo, wanted) != wanted) laden.body = saved(wanted);
      const TaskInput given = input_for(*assignment);
      laden.head = packed(Json::array({given.kind, given.input, given.site, given.after, given.read}));
      queue_.ranks_.send(idle.front(), laden);
    }
  }

  void dispatch(const std::stop_token& end) {
    try {
      while (!end.stop_requested()) {
        feed_idle_ranks();
        if (const std::optional<Message> message = queue_.ranks_.poll()) hear(*message);
      }
    } catch (const std::exception&) {
      const std::scoped_lock lock(mutex_);
      fault_ = std::current_exception();
      changed_.notify_one();
    }
  }

  TaskQueue& queue_;
  const std::vector<Task>& tasks_;
  const Listener& listener_;
  Scheduler scheduler_;
  int total_;
  std::vector<int> doing_;  ///< each rank's task
  std::mutex mutex_;
  std::condition_variable changed_;
  std::exception_ptr fault_;
};

std::string TaskQueue::saved(const std::string& key) const {
  std::optional<std::string> result = store_.load(key, report_);
  if (!result)
    throw std::runtime_error(
        fmt::format("{} was changed during the run; run it again", store_.folder().string()));
  return std::move(*result);
}

Executor::Message TaskQueue::carry_out(const TaskInput& given) {
  const Stopwatch watch;
  Json head;
  std::string result;
  try {
    result = work_(given);
  } catch (const GpuLost& error) {
    head["retired"] = report_.worded(error.what());
  } catch (const std::bad_alloc&) {
    head["failure"] =
        report_.worded("there is not enough memory; run fewer ranks on a node, or lower `size`");
  } catch (const std::exception& error) {
    head["failure"] = report_.worded(error.what());
  }
  head["seconds"] = watch.seconds();
  if (const std::vector<std::string>& notes = report_.notes(); !ranks_.leads())
    head["notes"] = std::vector(notes.begin() + std::exchange(notes_sent_, std::ssize(notes)), notes.end());
  return {"result", packed(head), std::move(result)};
}

std::vector<TaskStatus> TaskQueue::run(const std::vector<Task>& tasks, const Listener& listener) {
  const Stopwatch watch;
  std::vector<TaskStatus> statuses = Round(*this, tasks, listener).run();
  elapsed_s_ += watch.seconds();
  return statuses;
}

bool TaskQueue::serve() {
  if (ranks_.leads()) return false;
  const auto pass_on_signal = [this] {
    if (is_stopping() && !std::exchange(stopping_, true)) ranks_.send(0, {"stop"});
  };
  ranks_.send(0, {"ready"});
  for (; !ranks_.is_dismissed(); pass_on_signal()) {
    std::optional<Message> task = ranks_.poll();
    if (!task) continue;
    const Json head = Json::from_cbor(task->head);
    const Message reply = carry_out({head[0], head[1], head[2], head[3], std::move(task->body), head[4]});
    pass_on_signal();
    ranks_.send(0, reply);
  }
  return true;
}

void TaskQueue::clear(std::span<const Task> tasks) const {
  for (const Task& task : tasks) forget(task);
  std::error_code holds_more;
  std::filesystem::remove(store_.folder(), holds_more);
}

Json TaskQueue::describe_loads() const {
  Json ranks = Json::array();
  for (const RankLoad& load : loads_) {
    ranks.push_back({{"rank", ranks.size()},
                     {"tasks", load.tasks},
                     {"busy_s", rounded(load.busy_s, 3)},
                     {"busy_share", rounded(load.busy_s / elapsed_s_, 3)}});
    if (!load.retired.empty()) ranks.back()["retired"] = load.retired;
  }
  return ranks;
}

TaskCounts::TaskCounts(std::span<const TaskStatus> statuses) {
  using State = TaskStatus::State;
  const auto count = [&](State state) {
    return static_cast<int>(std::ranges::count(statuses, state, &TaskStatus::state));
  };
  std::tie(computed, reused, failed, pending) =
      std::tuple(count(State::computed), count(State::reused), count(State::failed), count(State::pending));
}

void require_unstopped(std::span<const TaskStatus> statuses, const std::string& work) {
  if (const auto left = std::ranges::count(statuses, TaskStatus::State::pending, &TaskStatus::state);
      left > 0)
    throw Stopped(
        fmt::format("stopped with {} of {} {}; the same command resumes", left, statuses.size(), work));
}

Executor& Executor::loop() {
  static Executor alone;
  return alone;
}

}  // namespace firn
