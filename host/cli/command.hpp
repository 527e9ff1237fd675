// A command parses, calls the library and prints.
#pragma once

#include "host/cli/outputs.hpp"
#include "host/settings/inputs.hpp"
#include "host/settings/settings.hpp"
#include "sheets/ranks.hpp"

namespace firn::cli {

enum ExitCode : std::uint8_t { done = 0, failure = 1, bad_input = 2, not_confident = 3, resumable = 75 };

/// What a command is given.
struct Job {
  std::string command;
  Path file;  ///< the TOML file, if there is one
  Settings flags;
  Settings settings;  ///< the file's, under the flags
  Scene scene;
  Report& report;
  Ranks& ranks;
  std::vector<std::string> photos{};  ///< all that follow a command which takes several, or its frames

  /// Chooses the backend, which fails if a GPU is asked for and cannot be used.
  [[nodiscard]] Resources resources() const;
  [[nodiscard]] Cache cache() const;
  /// The job again, as firn fetch takes it.
  [[nodiscard]] std::string fetch_line() const;
  /// The camera.json beside the scene, or null. A fit that is not confident is noted.
  [[nodiscard]] Json fit_beside() const;
  /// --out, or else `fallback`.
  [[nodiscard]] Path out(const std::string& fallback) const;
  [[nodiscard]] OutputGuard guard() const { return {file, settings}; }
  /// The same as `out`, after the guard's checks of that file, or of these files in that folder.
  [[nodiscard]] Path out_file(const std::string& fallback) const;
  [[nodiscard]] Path out_folder(const std::string& fallback, const std::vector<std::string>& files) const;
};

struct Outcome {
  Json json;
  std::string text;  ///< printed without --json
  ExitCode code = done;
};

struct Command {
  std::string name;
  std::string operands;
  std::string summary;
  std::vector<std::string> groups;  ///< of the options that it has flags for
  std::string examples;
  Outcome (*run)(const Job&);
  bool uses_queue = false;  ///< it joins the other ranks, and stops cleanly at a signal
  Settings (*read_file)(const Path&) = Settings::from_file;
  std::vector<std::string> extra_keys{};   ///< that it has flags for, from other groups
  std::vector<std::string> unused_keys{};  ///< of its groups, which mean nothing to it
};

Command render_command();
Command snow_command();
Command fit_command();
Command possearch_command();
Command measure_command();
Command rectify_command();
Command locate_command();
Command terrain_command();
Command series_command();
Command sheet_command();
Command landform_command();
Command viewer_command();
Command fetch_command();
Command prune_command();
Command info_command();

}  // namespace firn::cli
