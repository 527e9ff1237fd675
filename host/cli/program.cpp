#include "host/cli/program.hpp"

#include <fmt/format.h>

#include "firn/errors.hpp"
#include "host/cli/arguments.hpp"
#include "host/io/text.hpp"
#include "host/remote/commons.hpp"
#include "host/settings/flag_names.hpp"
#include "sheets/queue.hpp"
#include "sheets/stop_signal.hpp"

namespace firn::cli {
namespace {

using Words = std::vector<std::string>;

std::vector<Command> all_commands() {
  return {render_command(),   snow_command(),    fit_command(),    possearch_command(), measure_command(),
          series_command(),   rectify_command(), locate_command(), terrain_command(),   sheet_command(),
          landform_command(), viewer_command(),  fetch_command(),  prune_command(),     info_command()};
}

std::string overview() {
  std::string text =
      "firn " FIRN_VERSION
      " renders snowy mountains from real terrain.\n\nUsage: firn COMMAND [SCENE.toml] [options]\n\n";
  for (const Command& command : all_commands())
    text += fmt::format("  {:<10} {}\n", command.name, command.summary);
  return text +
         "\n`firn COMMAND --help` has options and examples, and `firn help settings` lists every setting.\n"
         "To start: firn render --dem demo --out demo.png\n";
}

Command command_named(const std::string& name) {
  Words names;
  for (const Command& command : all_commands()) {
    if (command.name == name) return command;
    names.push_back(command.name);
  }
  throw InputError(fmt::format("there is no command '{}'; did you mean {}? See `firn --help`", name,
                               nearest_spelling(name, names)));
}

std::optional<std::string> help_asked_for(const Words& words) {
  const auto is_help = [](const std::string& word) { return word == "--help" || word == "-h"; };
  if (words.empty()) throw InputError("there is no command\n\n" + overview());
  if (words[0] == "--version") return "firn " FIRN_VERSION "\n";
  if (words[0] == "help" || is_help(words[0])) {
    if (words.size() == 1) return overview();
    return words[1] == "settings" ? settings_reference() : help_for(command_named(words[1]));
  }
  if (std::ranges::any_of(words, is_help)) return help_for(command_named(words[0]));
  return std::nullopt;
}

bool is_scene_file(const std::string& operand) {
  return lower_case(Path(operand).extension().string()) == ".toml";
}

/// Those of a command that takes several, if it has several.
Words many_photos(const Command& command, const Arguments& arguments) {
  Words photos = arguments.operands;
  std::erase_if(photos, is_scene_file);
  if (command.operands.ends_with("FRAMES...")) return photos;
  return command.operands.starts_with("PHOTO...") && photos.size() > 1 && !arguments.flags.has("photo")
             ? photos
             : Words();
}

/// Whether the command joins the other ranks. A line with a mistake does not, and is refused later.
bool uses_queue(const Words& words) {
  if (words.empty()) return false;
  try {
    const Command command = command_named(words[0]);
    if (command.uses_queue) return true;
    const Arguments arguments = parse_arguments(command, {words.begin() + 1, words.end()});
    if (command.name != "render")
      return command.operands.starts_with("PHOTO...") && !many_photos(command, arguments).empty();
    return arguments.flags.has("frames") ||
           std::ranges::any_of(arguments.operands, [](const std::string& operand) {
             return is_scene_file(operand) && Settings::from_file(own_or_shipped(operand)).has("frames");
           });
  } catch (const InputError&) {
    return false;
  }
}

/// Returns the TOML file among the operands, and adds any photo to the flags.
Path sort_operands(const Command& command, Arguments& arguments) {
  Path file;
  Settings& flags = arguments.flags;
  for (const std::string& operand : arguments.operands) {
    const bool is_toml = is_scene_file(operand);
    if (is_toml && file.empty()) {
      file = own_or_shipped(operand);
    } else if (!is_toml && command.operands.starts_with("PHOTO") && !flags.has("photo")) {
      flags.add("photo", operand);
    } else if (!is_toml && command.operands.starts_with("[PEAK") && !flags.has("subject")) {
      flags.add(is_commons_title(operand) ? "photo" : "subject", operand);
    } else {
      throw InputError(
          fmt::format("'{}' was not expected: the usage is firn {} {} [options]; put a value with spaces in "
                      "quotes, and a flag before each file",
                      operand, command.name, command.operands));
    }
  }
  return file;
}

/// How an error is to be printed. More is known once the settings have been read.
struct ErrorForm {
  bool as_json = false;
  Report::Wording wording = [](const std::string& message) { return with_flags(message); };
};

Outcome run_command(const Words& words, Ranks& ranks, ErrorForm& form, std::FILE* log) {
  const Stopwatch watch;
  const double kernels_before_s = cpu_kernel_seconds();
  const Command command = command_named(words[0]);
  Arguments arguments = parse_arguments(command, {words.begin() + 1, words.end()});
  const Words photos = many_photos(command, arguments);
  if (!photos.empty()) std::erase_if(arguments.operands, std::not_fn(is_scene_file));
  const Path file = sort_operands(command, arguments);
  const Settings settings = (file.empty() ? Settings() : command.read_file(file)).under(arguments.flags);
  Report report(ranks.leads() ? log : nullptr);
  const Job job{command.name, file, arguments.flags, settings, settings.scene(), report, ranks, photos};
  form = {job.scene.run.json,
          [fetch = job.fetch_line()](const std::string& message) { return with_flags(message, fetch); }};
  report.set_wording(form.wording);
  if (command.name != "snow") require_given_wind(job.scene);
  Outcome outcome = command.run(job);
  for (const std::string& key : command.unused_keys) {
    if (arguments.flags.has(key))
      report.note(fmt::format("--{} makes no difference to {}", replaced(key, "_", "-"), command.name));
  }
  Json json{{"command", command.name}, {"version", FIRN_VERSION}};
  if (!ranks.leads()) return outcome;
  json.update(outcome.json);
  report.add_seconds("total", watch.seconds());
  report.add_seconds("cpu_kernels", cpu_kernel_seconds() - kernels_before_s);
  for (const auto& [stage, seconds] : report.seconds()) json["seconds"][stage] = rounded(seconds, 6);
  json["notes"] = report.notes();
  outcome.json = std::move(json);
  return outcome;
}

/// Only rank zero prints.
int run_on_rank(const Words& words, Ranks& ranks, std::FILE* out, std::FILE* log) {
  ErrorForm form{std::ranges::count(words, "--json") > 0};
  const auto fail = [&](const std::string& cause, ExitCode code) {
    const std::string message = form.wording(cause);
    if (!ranks.leads()) {
      report_fault(ranks, message);
      return code;
    }
    fmt::print(log, "firn: {}{}\n", code == resumable ? "" : "error: ", message);
    if (form.as_json) fmt::print(out, "{}", json_text({{"error", message}, {"exit_code", code}}));
    return code;
  };
  try {
    const std::optional<std::string> help = help_asked_for(words);
    const Outcome outcome = help ? Outcome{.text = *help} : run_command(words, ranks, form, log);
    if (ranks.leads()) fmt::print(out, "{}", form.as_json && !help ? json_text(outcome.json) : outcome.text);
    return outcome.code;
  } catch (const Stopped& stop) {
    return fail(stop.what(), resumable);
  } catch (const InputError& error) {
    return fail(error.what(), bad_input);
  } catch (const std::bad_alloc&) {
    return fail("there is not enough memory; lower --size or --range, or raise --cell", failure);
  } catch (const std::exception& error) {
    return fail(error.what(), failure);
  }
}

}  // namespace

int run_program(const Words& words, std::FILE* out, std::FILE* log) {
  const bool joins = uses_queue(words);
  std::optional<StopSignal> stop_signal;
  if (joins) stop_signal.emplace();
  Ranks ranks(joins);
  const int code = run_on_rank(words, ranks, out, log);
  std::fflush(out);  // a launcher may end every rank as soon as one has left
  return ranks.leave(code);
}

}  // namespace firn::cli
