// firn-bench reads its own options, because it must build where there are no libraries.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace firn::bench {

extern const char* const usage;

struct Options {
  bool check = false;
  bool races = false;
  bool peers = false;
  bool scaling = false;
  bool jobs = false;
  bool no_reference = false;
  std::vector<std::string> kernels;  ///< empty for all
  std::string backend;               ///< empty for all that are present
  int width = 1920;
  int height = 1280;
  int cells = 1000;
  std::string grid;
  std::string dem;
  float cell_m = 10;
  int threads = 0;
  int repeat = 5;
  int reference_repeat = 0;
  int warmup = 1;
  std::optional<std::string> csv;  ///< a file, or empty for the standard output
  std::optional<std::string> json;
  std::string markdown;
  std::string data;
  int seed = 1;
};

Options read_options(const std::vector<std::string>& words);

}  // namespace firn::bench
