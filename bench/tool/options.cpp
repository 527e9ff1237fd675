#include "bench/tool/options.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>
#include <sstream>

#include "firn/errors.hpp"

namespace firn::bench {

const char* const usage =
    R"(Times each kernel beside the CPU reference, on every backend present, and compares their results.

Usage: firn-bench [options]
  --check          compare only: a smaller problem, run once, and the whole pipeline end to end
  --races          run each kernel of that smaller problem many times (--repeat, 10), and compare its bits
  --peers          compare with Embree, GDAL, WhiteboxTools and GRASS instead of the reference
  --scaling        compare with a tenth of the problem, and with one thread, instead
  --jobs           time whole jobs instead, as commands and from C++ and Python, and at a tenth of the size
  --data DIR       with --jobs, take their inputs from this folder of real data, and not from the made peak
  --seed N         chooses among those inputs (1)
  --no-reference   only time the kernels
  --kernel NAMES   only these, with commas between: kernels, or main, fit, atmosphere, shading or erosion;
                   or with --jobs, the jobs
  --backend NAME   only cpu or cuda; or both, which is an error without a GPU
  --size WxH       of the picture (1920x1280; 480x320 with --check). One number also sets --cells
  --cells N        nodes along a side of the terrain (1000; 400 with --check), or in a row of --grid
  --dem FILE       a GeoTIFF or any other DEM instead of the made peak: at most --cells of its middle
  --grid FILE      the same without GDAL, as float32 heights in metres: north row first, NaN for no data
  --cell M         the spacing of --grid (10)
  --threads N      of the CPU kernels, the reference and the peers (all cores)
  --repeat N       timed runs (5). A reference or peer stops repeating after ten seconds
  --reference-repeat N  timed runs of a reference or peer, if not --repeat
  --warmup N       untimed runs of each kernel before those (1)
  --csv [FILE]     write the rows as CSV, to a file or instead of the table
  --json [FILE]    the same as JSON
  --markdown FILE  write a table with a row for each kernel, and its runners side by side

The exit code is 1 if firn is wrong: if a result disagrees with the reference, or differs between runs.
)";

namespace {

template <class Number>
Number number_between(std::string_view text, const std::string& option, Number least, Number most) {
  Number value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc() && end == text.end() && value >= least && value <= most) return value;
  std::ostringstream message;
  message << option << " got '" << text << "'; give a number from " << least << " to " << most;
  throw InputError(message.str());
}

std::vector<std::string> names_in(const std::string& list) {
  std::vector<std::string> names;
  std::istringstream stream(list);
  for (std::string name; std::getline(stream, name, ',');) names.push_back(name);
  return names;
}

std::vector<std::string> with_groups_spelt_out(const std::vector<std::string>& names) {
  const std::map<std::string, std::string> groups{
      {"main", "cast,shadows,horizons,insolation,routing,fit-scoring,air-tables,shade"},
      {"fit", "silhouettes,fit-shapes,fit-select,fit-edges,fit-scoring,fit-shading,fit-ground"},
      {"atmosphere", "air-tables,transmittance,scattering,skylight"},
      {"erosion", "roughen,thermal,droplets,materials"},
      {"shading", "gbuffer,shade,develop"}};
  std::vector<std::string> kernels;
  for (const std::string& name : names)
    std::ranges::copy(names_in(groups.contains(name) ? groups.at(name) : name), std::back_inserter(kernels));
  return kernels;
}

void read_size(const std::string& text, Options& options) {
  const std::size_t cross = text.find_first_of("xX");
  options.width = number_between(text.substr(0, cross), "--size", 1, 8192);
  if (cross == std::string::npos) options.cells = options.width;
  options.height = cross == std::string::npos ? std::max(1, options.width * 2 / 3)
                                              : number_between(text.substr(cross + 1), "--size", 1, 8192);
}

void read_value(const std::string& name, const std::string& text, Options& options) {
  const std::map<std::string, int*> counts{
      {"--cells", &options.cells},   {"--threads", &options.threads},
      {"--repeat", &options.repeat}, {"--reference-repeat", &options.reference_repeat},
      {"--warmup", &options.warmup}, {"--seed", &options.seed}};
  const std::map<std::string, std::string*> texts{{"--backend", &options.backend},
                                                  {"--grid", &options.grid},
                                                  {"--dem", &options.dem},
                                                  {"--markdown", &options.markdown},
                                                  {"--data", &options.data}};
  if (!counts.contains(name) && !texts.contains(name) && name != "--kernel" && name != "--size" &&
      name != "--cell")
    throw InputError("there is no option " + name + "; see --help");
  if (text.empty()) throw InputError(name + " needs a value; see --help");
  if (counts.contains(name))
    *counts.at(name) =
        number_between(text, name, name == "--warmup" ? 0 : 1, name == "--threads" ? 4096 : 16'000);
  if (texts.contains(name)) *texts.at(name) = text;
  if (name == "--kernel") std::ranges::copy(names_in(text), std::back_inserter(options.kernels));
  if (name == "--size") read_size(text, options);
  if (name == "--cell") options.cell_m = number_between(text, name, 0.001F, 10'000.0F);
}

void require_consistent(const Options& options) {
  if (std::ranges::count(std::array{options.check, options.races, options.peers, options.scaling,
                                    options.jobs, options.no_reference},
                         true) > 1)
    throw InputError(
        "--check, --races, --peers, --scaling, --jobs and --no-reference are different runs; give one");
  if (options.races && options.repeat < 2)
    throw InputError("--races compares runs; give a --repeat of 2 or more");
  if (!options.grid.empty() && !options.dem.empty())
    throw InputError("--grid and --dem are both terrain; give one");
  if ((options.scaling || options.jobs) && !(options.grid + options.dem).empty())
    throw InputError("--scaling and --jobs make their own terrain; leave out --grid and --dem");
  if (!options.jobs && !options.data.empty())
    throw InputError("--data is for --jobs; give that too, or --dem");
  if (options.csv && options.csv == options.json)
    throw InputError("--csv and --json go to one place; give each a file");
  if (!options.markdown.empty() && (options.markdown == options.csv || options.markdown == options.json))
    throw InputError("--markdown goes to the same file as another output; give each its own");
  if (!options.markdown.empty() && (options.races || options.peers || options.scaling || options.jobs))
    throw InputError(
        "--markdown compares with the reference; leave out --races, --peers, --scaling and --jobs");
  for (const std::string& file : {options.csv.value_or(""), options.json.value_or(""), options.markdown}) {
    if (file.empty()) continue;
    std::error_code absent;
    if (std::filesystem::is_directory(file) || !is_directory(std::filesystem::absolute(file).parent_path()) ||
        std::filesystem::equivalent(file, options.grid + options.dem, absent))
      throw InputError("cannot write " + file + "; name a new file in a folder that exists");
  }
}

}  // namespace

Options read_options(const std::vector<std::string>& words) {
  Options options;
  if (std::ranges::count(words, "--check") > 0)
    options = {.width = 480, .height = 320, .cells = 400, .repeat = 1, .warmup = 0};
  if (std::ranges::count(words, "--races") > 0)
    options = {.width = 480, .height = 320, .cells = 400, .repeat = 10, .warmup = 0};
  const std::map<std::string, bool*> flags{
      {"--check", &options.check}, {"--races", &options.races},
      {"--peers", &options.peers}, {"--scaling", &options.scaling},
      {"--jobs", &options.jobs},   {"--no-reference", &options.no_reference}};
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (flags.contains(*word)) {
      *flags.at(*word) = true;
      continue;
    }
    const std::size_t equals = word->find('=');
    const std::string name = word->substr(0, equals);
    std::string text = equals == std::string::npos ? "" : word->substr(equals + 1);
    if (text.empty() && word + 1 != words.end() && !word[1].starts_with("--")) text = *++word;
    if (name == "--csv" || name == "--json") {
      (name == "--csv" ? options.csv : options.json) = text;
    } else {
      read_value(name, text, options);
    }
  }
  if (options.reference_repeat == 0) options.reference_repeat = options.repeat;
  // `fit` is both a group of kernels and a job.
  if (!options.jobs) options.kernels = with_groups_spelt_out(options.kernels);
  require_consistent(options);
  return options;
}

}  // namespace firn::bench
