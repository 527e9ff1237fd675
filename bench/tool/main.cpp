#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "bench/tool/comparison.hpp"
#include "bench/tool/jobs.hpp"
#include "firn/errors.hpp"

namespace firn::bench {
namespace {

void deliver(const std::string& text, const std::string& path) {
  if (path.empty()) {
    std::cout << text;
    return;
  }
  const std::string partial = path + ".partial";
  if (!(std::ofstream(partial) << text << std::flush))
    throw std::runtime_error("could not write " + path + "; check its folder");
  std::filesystem::rename(partial, path);
}

int run_bench(const std::vector<std::string>& words) {
  if (std::ranges::count(words, "--help") + std::ranges::count(words, "-h") > 0) {
    std::cout << usage;
    return 0;
  }
  const Options options = read_options(words);
  const bool both = options.backend == "both";
  std::vector<Backend> backends{choose_backend(options.backend.empty() ? "auto"
                                               : both                  ? "cuda"
                                                                       : options.backend,
                                               options.threads)};
  const int threads = backends.front().threads;
  if ((options.backend.empty() || both) && backends.front().target == Target::cuda)
    backends.insert(backends.begin(), cpu_backend(threads));
  const Workload workload = choose_workload(options, threads);
  const Grid& grid = workload.grids.front().grid;
  const std::filesystem::path file = options.grid + options.dem;
  Record setting = describe_machine();
  setting.insert(setting.end(),
                 {{"terrain", !options.data.empty() ? "real data, by seed " + std::to_string(options.seed)
                              : file.empty()        ? "the made peak"
                                                    : "the file " + file.filename().string()},
                  {"columns", 1.0 * grid.columns},
                  {"rows_of_cells", 1.0 * grid.rows},
                  {"cell_m", double{grid.cell_m}},
                  {"width", 1.0 * options.width},
                  {"height", 1.0 * options.height},
                  {"warmup", 1.0 * options.warmup}});

  std::ostream& table = options.csv == "" || options.json == "" ? std::cerr : std::cout;
  std::vector<Record> rows;
  // Files are written after every row, so that a run that is stopped leaves its results.
  const auto deliver_rows = [&](bool to_files) {
    if (options.csv && options.csv->empty() != to_files) deliver(as_csv(setting, rows), *options.csv);
    if (options.json && options.json->empty() != to_files) deliver(as_json(setting, rows), *options.json);
    if (!options.markdown.empty() && to_files) deliver(as_markdown(setting, rows), options.markdown);
  };
  const auto add = [&](const Record& row) {
    if (rows.empty()) {
      for (const Field& field : setting) {
        if (const auto* text = std::get_if<std::string>(&field.value))
          table << field.name << ": " << *text << "\n";
      }
      table << grid.columns << "x" << grid.rows << " cells of " << grid.cell_m << " m, " << options.width
            << "x" << options.height << " pixels\n\n"
            << table_heading(row);
    }
    table << table_line(rows.emplace_back(row)) << std::flush;
    deliver_rows(true);
  };
  if (options.scaling) run_scaling(options, backends, workload, add);
  if (options.jobs) run_jobs(options, backends, add);
  const bool is_right = options.scaling || options.jobs ||
                        (options.races ? run_races : run_comparison)(options, backends, workload, add);
  deliver_rows(false);
  return is_right ? 0 : 1;
}

/// The kernels' messages name options in backquotes.
std::string with_flags(std::string message) {
  for (const auto& [options, flags] : {std::pair<std::string, std::string>{"`backend`", "--backend"},
                                       {"`size` or `range`, raise `cell`", "--size or --cells"}}) {
    for (std::size_t at = 0; (at = message.find(options)) != std::string::npos;)
      message.replace(at, options.size(), flags);
  }
  return message;
}

}  // namespace
}  // namespace firn::bench

int main(int argc, char** argv) {
  try {
    return firn::bench::run_bench({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "firn-bench: " << firn::bench::with_flags(error.what()) << "\n";
    return dynamic_cast<const firn::InputError*>(&error) != nullptr ? 2 : 1;
  }
}
