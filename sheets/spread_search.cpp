#include "sheets/spread_search.hpp"

#include <fmt/format.h>

#include "sheets/stop_signal.hpp"
#include "sheets/task_keys.hpp"

namespace firn {

std::optional<Located> spread_search(const PositionSearch& search, const Settings& settings,
                                     const Path& folder, Ranks& ranks, Context& context) {
  TaskQueue queue(ranks, folder, context.report,
                  [&](const Order& order) { return search.do_task(order.input); });
  if (!ranks.leads()) {
    queue.serve();
    return std::nullopt;
  }
  const Digest common = TaskKeys(context.backend.name()).of(settings);
  std::vector<Task> finished;
  const TriedStandpoints tried = search.try_standpoints([&](const std::vector<std::string>& inputs) {
    std::vector<Task> tasks;
    for (const std::string& input : inputs)
      tasks.push_back({"standpoint-" + Digest(common).add_text(input).hex(), "standpoint", input});
    std::vector<std::string> results(tasks.size());
    const std::vector<Receipt> receipts =
        queue.run(tasks, [&](int task, const std::string& result) { results[task] = result; });
    for (const Receipt& receipt : receipts) {
      if (receipt.state == Receipt::State::failed) throw std::runtime_error(receipt.reason);
    }
    if (const auto left = std::ranges::count(receipts, Receipt::State::pending, &Receipt::state); left > 0) {
      throw Stopped(
          fmt::format("stopped with {} of {} tasks to do; the same command resumes", left, tasks.size()));
    }
    finished.insert(finished.end(), tasks.begin(), tasks.end());
    return results;
  });
  if (queue.has_retired(0)) {
    context.report.note("rank 0 makes the final fit on the CPU");
    context.backend = context.on_cpu().backend;
  }
  Located located = search.conclude(tried, context);
  for (const Task& task : finished) queue.forget(task);
  std::error_code holds_more;
  std::filesystem::remove(folder, holds_more);
  return located;
}

}  // namespace firn
