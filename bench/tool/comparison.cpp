#include "bench/tool/comparison.hpp"

#include <algorithm>

#include "bench/peers/peers.hpp"
#include "bench/tool/jobs.hpp"
#include "firn/errors.hpp"

namespace firn::bench {
namespace {

constexpr double not_measured = NAN;

/// The cases of one backend, each of which needs those before it to have run.
class Runner {
 public:
  Runner(Backend backend, const Workload& workload, bool peers) : backend_(std::move(backend)) {
    backend_.meter = std::make_shared<Meter>();
    cases_ = peers ? peer_cases(backend_, workload) : make_cases(backend_, workload);
    if (!peers) return;
    if (backend_.target == Target::cpu)
      std::ranges::copy(file_peer_cases(backend_, workload.grids.front()), std::back_inserter(cases_));
    if (cases_.empty())
      throw InputError(
          "there are no peers; install time with grass-core or gdal-bin, or libembree-dev and build again");
  }

  [[nodiscard]] const Backend& backend() const { return backend_; }
  [[nodiscard]] const Case& at(int index) const { return cases_[index]; }

  [[nodiscard]] std::vector<int> select(const std::vector<std::string>& names, bool wholes) const {
    std::string all;
    std::vector<int> chosen;
    for (int index = 0; const Case& stage : cases_) {
      all += " " + stage.name;
      if (names.empty() ? wholes || !stage.is_whole : std::ranges::count(names, stage.name) > 0)
        chosen.push_back(index);
      ++index;
    }
    for (const std::string& name : names) {
      if (std::ranges::count(cases_, name, &Case::name) == 0)
        throw InputError("there is no kernel '" + name + "' here; choose from" + all);
    }
    return chosen;
  }

  Timing time(int index, int warmups, int repeats) {
    for (; ready_ < index; ++ready_) {
      if (!cases_[ready_].is_whole && !cases_[ready_].peer) cases_[ready_].run_kernel();
    }
    ready_ = index + 1;
    return time_kernel(backend_, cases_[index].run_kernel, warmups, repeats);
  }

 private:
  Backend backend_;
  std::vector<Case> cases_;
  int ready_ = 0;
};

struct Entry {
  std::string runner;
  std::string code;
  int threads;
  Timing timing;
  double baseline_s = not_measured;
  double bytes_per_s = not_measured;  ///< of its memory, if its usage was counted
  std::optional<Agreement> agreement{};
  bool is_with_peer = false;  ///< the agreement, which then says nothing of who is right
};

Record describe(const Case& stage, const Entry& entry) {
  const Timing& timing = entry.timing;
  const Usage& usage = timing.usage;
  const double counted = std::isnan(entry.bytes_per_s) ? not_measured : 1;
  const double bytes = counted * static_cast<double>(usage.input_bytes + usage.output_bytes);
  const auto& agreement = entry.agreement;
  return {
      {"kernel", stage.name},
      {"runner", entry.runner},
      {"code", entry.code},
      {"threads", 1.0 * entry.threads},
      {"runs", static_cast<double>(timing.seconds.size())},
      {"median_ms", 1e3 * timing.median_s()},
      {"min_ms", 1e3 * timing.seconds.front()},
      {"max_ms", 1e3 * timing.seconds.back()},
      {"spread",
       timing.seconds.size() < 2
           ? not_measured
           : std::round(1e3 * (timing.seconds.back() - timing.seconds.front()) / timing.median_s()) / 1e3},
      {"items", stage.workload.items},
      {"unit", stage.workload.unit},
      {"items_per_s", stage.workload.items / timing.median_s()},
      {"peak_mb", static_cast<double>(usage.peak_bytes) / 1e6},
      {"bytes_per_item", bytes / stage.workload.items},
      {"bandwidth_bound_ms", 1e3 * bytes / entry.bytes_per_s},
      {"launches", counted * usage.launches},
      {"host_copies", counted * usage.copies},
      {"registers", usage.most_registers > 0 ? usage.most_registers : not_measured},
      {"speedup", entry.baseline_s / timing.median_s()},
      {"agreeing", agreement ? agreement->share : not_measured},
      {"worst_error", agreement ? agreement->worst : not_measured},
      {"verdict", !agreement           ? ""
                  : agreement->passed  ? "ok"
                  : entry.is_with_peer ? "differs"
                                       : "FAILED"},
      {"tolerance", agreement ? agreement->tolerance : ""}};
}

std::string code_of(const Timing& timing) {
  return timing.usage.twin_launches > 0 ? twin_instructions() : "functor";
}

Entry run_baseline(const Case& stage, int threads, int repeats, Values& expected, const RowSink& add) {
  Entry entry{"reference", "scalar", threads, time_reference(stage, repeats, expected)};
  if (const auto& peer = stage.peer) {
    entry = {peer->name, "peer", peer->threads, entry.timing};
    entry.agreement = stage.judge(stage.kernel_result(), expected);
    entry.is_with_peer = true;
    add(describe(stage, {peer->name + " setup", "peer", peer->threads, {{peer->setup_s}}}));
  }
  entry.baseline_s = entry.timing.median_s();
  add(describe(stage, entry));
  return entry;
}

}  // namespace

Workload choose_workload(const Options& options, int threads) {
  if (!options.dem.empty())
    return workload_on(read_dem(options.dem, std::max(16, options.cells), threads), options.width,
                       options.height);
  if (options.grid.empty())
    return made_workload(std::max(16, options.cells), options.width, options.height, threads);
  return workload_from_file(options.grid, options.cells, options.cell_m, options.width, options.height);
}

bool run_comparison(const Options& options, const std::vector<Backend>& backends, const Workload& workload,
                    const RowSink& add) {
  bool all_agree = true;
  for (const Backend& backend : backends) {
    Runner runner(backend, workload, options.peers);
    // The functor runs too wherever a twin does, because it is the source that a GPU runs.
    Backend without_twins = backend;
    without_twins.twins = false;
    std::optional<Runner> functors;
    if (backend.target == Target::cpu && backend.twins)
      functors.emplace(without_twins, workload, options.peers);
    const std::vector<int> chosen = runner.select(options.kernels, options.check);
    const double bytes_per_s = bytes_per_second(backend);
    for (const int index : chosen) {
      const Case& stage = runner.at(index);
      const Timing timing = runner.time(index, options.warmup, options.repeat);
      Values expected = options.no_reference || stage.run_reference ? Values() : stage.expected();
      const double baseline_s =
          options.no_reference || !stage.run_reference
              ? not_measured
              : run_baseline(stage, backend.threads, options.reference_repeat, expected, add).baseline_s;
      const auto report = [&](const Case& judged, const std::string& name, const Timing& taken) {
        Entry entry{name, code_of(taken), backend.threads, taken, baseline_s, bytes_per_s};
        entry.is_with_peer = stage.peer && !stage.judge_by_truth;
        if (stage.judge_by_truth) {
          entry.agreement = judged.judge_by_truth(judged.kernel_result());
        } else if (!options.no_reference) {
          entry.agreement = judged.judge(judged.kernel_result(), expected);
        }
        all_agree = all_agree && (!entry.agreement || entry.agreement->passed || entry.is_with_peer);
        add(describe(stage, entry));
      };
      report(stage, backend.name(), timing);
      if (functors && timing.usage.twin_launches > 0)
        report(functors->at(index), "cpu", functors->time(index, options.warmup, options.repeat));
      if (backend.target == Target::cuda)
        report(stage, "cuda+transfers",
               {time_with_transfers(runner.backend(), stage.run_kernel, timing.usage, options.repeat).seconds,
                timing.usage});
    }
  }
  return all_agree;
}

bool run_races(const Options& options, const std::vector<Backend>& backends, const Workload& workload,
               const RowSink& add) {
  bool all_repeat = true;
  for (const Backend& backend : backends) {
    Runner runner(backend, workload, false);
    for (const int index : runner.select(options.kernels, true)) {
      runner.time(index, 0, 1);
      const Case& stage = runner.at(index);
      const Values first = stage.kernel_result();
      int same = 1;
      for (int run = 1; run < options.repeat; ++run) {
        stage.run_kernel();
        same += have_same_bits(stage.kernel_result(), first) ? 1 : 0;
      }
      all_repeat = all_repeat && same == options.repeat;
      add({{"kernel", stage.name},
           {"runner", backend.name()},
           {"runs", 1.0 * options.repeat},
           {"agreeing", 1.0 * same / options.repeat},
           {"verdict", same == options.repeat ? "ok" : "FAILED"}});
    }
  }
  return all_repeat;
}

void run_scaling(const Options& options, const std::vector<Backend>& backends, const Workload& workload,
                 const RowSink& add) {
  Options smaller = options;
  for (int* side : {&smaller.width, &smaller.height, &smaller.cells})
    *side = static_cast<int>(std::ceil(*side / std::sqrt(10.0)));
  const Workload tenth = choose_workload(smaller, backends.front().threads);
  const std::vector<std::string> usual{"cast",    "shadows", "horizons",  "insolation",
                                       "routing", "prepare", "fit-edges", "shade"};
  for (const Backend& backend : backends) {
    Backend alone = backend;
    alone.threads = 1;
    std::array runners{Runner(backend, workload, false), Runner(backend, tenth, false),
                       Runner(alone, workload, false)};
    for (const int index : runners[0].select(options.kernels.empty() ? usual : options.kernels, false)) {
      // The three take turns, so that a change in the machine's load falls on all of them.
      std::array<Timing, 3> timings;
      for (int turn = 0; turn < 3 * options.repeat; ++turn) {
        const Timing once = runners[turn % 3].time(index, turn < 3 ? options.warmup : 0, 1);
        Timing& timing = timings[turn % 3];
        timing.usage = once.usage;
        timing.seconds.insert(std::ranges::upper_bound(timing.seconds, once.median_s()), once.median_s());
      }
      const auto& [whole, part, serial] = timings;
      add({{"kernel", runners[0].at(index).name},
           {"runner", backend.name()},
           {"code", code_of(whole)},
           {"threads", 1.0 * backend.threads},
           {"median_ms", 1e3 * whole.median_s()},
           {"items_ratio", runners[0].at(index).workload.items / runners[1].at(index).workload.items},
           {"time_ratio", whole.median_s() / part.median_s()},
           {"memory_ratio",
            static_cast<double>(whole.usage.peak_bytes) / static_cast<double>(part.usage.peak_bytes)},
           {"threads_gain",
            backend.target == Target::cpu ? serial.median_s() / whole.median_s() : not_measured}});
    }
  }
}

}  // namespace firn::bench
