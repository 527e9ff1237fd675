#include "bench/tool/records.hpp"

#include <sys/utsname.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iomanip>
#include <map>
#include <set>
#include <sstream>
#include <thread>

#include "cuda/core/backend.hpp"
#include "firn_build.hpp"

namespace firn::bench {
namespace {

/// What follows `key` on a line of a file.
std::string line_after(const char* path, const std::string& key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(key))
      return line.substr(std::min(line.size(), line.find_first_not_of(" \t:", key.size())));
  }
  return "";
}

std::string text_of(const Field& field, const char* missing, char escape, int digits = 6) {
  std::ostringstream text;
  if (const auto* words = std::get_if<std::string>(&field.value)) {
    std::string plain = *words;
    std::ranges::replace_if(plain, [](unsigned char letter) { return letter < ' '; }, ' ');
    if (escape == 0) return plain;
    text << std::quoted(plain, '"', escape);
  } else if (const auto* number = std::get_if<double>(&field.value)) {
    if (!std::isfinite(*number)) return missing;
    if (std::abs(*number) >= std::pow(10, digits - 1)) return std::to_string(std::llround(*number));
    text << std::setprecision(digits) << *number;
  } else {
    text << std::boolalpha << std::get<bool>(field.value);
  }
  return text.str();
}

template <class Text>
std::string in_columns(const Record& row, const Text& text) {
  const std::map<std::string, int> widths{{"kernel", -16},
                                          {"runner", -20},
                                          {"code", -8},
                                          {"threads", 8},
                                          {"median_ms", 10},
                                          {"spread", 8},
                                          {"items_per_s", 13},
                                          {"peak_mb", 9},
                                          {"speedup", 9},
                                          {"agreeing", 9},
                                          {"worst_error", 12},
                                          {"verdict", 8},
                                          {"items_ratio", 12},
                                          {"time_ratio", 11},
                                          {"memory_ratio", 13},
                                          {"threads_gain", 13},
                                          {"unit", 12},
                                          {"job", -16},
                                          {"input", -32},
                                          {"small_ms", 10},
                                          {"cpp_ms", 10},
                                          {"python_ms", 10},
                                          {"outside_kernels_percent", 25}};
  std::ostringstream line;
  for (const Field& field : row) {
    if (const auto width = widths.find(field.name); width != widths.end())
      line << (width->second < 0 ? std::left : std::right) << std::setw(std::abs(width->second))
           << text(field);
    if (field.name == "tolerance" && !text(field).empty()) line << "  " << text(field);
  }
  return line.str() + "\n";
}

template <class Text>
std::string listed(const Record& record, const char* separator, const Text& text) {
  std::string list;
  for (const Field& field : record) list += (&field == record.data() ? "" : separator) + text(field);
  return list;
}

const Field& field_named(const Record& record, const std::string& name) {
  return *std::ranges::find(record, name, &Field::name);
}

/// As it reads in Markdown, where a backslash makes any punctuation plain.
std::string plain_text(const Record& record, const std::string& name) {
  std::string text;
  for (const char letter : text_of(field_named(record, name), "", 0)) {
    if (std::string_view("\\|*_`<[&").find(letter) != std::string_view::npos) text += '\\';
    text += letter;
  }
  return text;
}

std::string markdown_row(const Record& setting, const std::string& kernel, const std::vector<Record>& rows) {
  std::map<std::string, double> fastest_ms;
  std::string verdict;
  std::string tolerance;
  for (const Record& row : rows) {
    if (plain_text(row, "kernel") != kernel) continue;
    const double median_ms = std::get<double>(field_named(row, "median_ms").value);
    double& kept_ms = fastest_ms.emplace(plain_text(row, "runner"), median_ms).first->second;
    kept_ms = std::min(kept_ms, median_ms);
    if (verdict != "FAILED" && !plain_text(row, "verdict").empty()) verdict = plain_text(row, "verdict");
    if (tolerance.empty()) tolerance = plain_text(row, "tolerance");
  }
  const auto ms = [&](const char* runner) { return fastest_ms.contains(runner) ? fastest_ms[runner] : NAN; };
  std::string line = "| `" + kernel + "` | " + plain_text(setting, "terrain");
  for (const double number : {ms("reference"), ms("cpu"), ms("cuda"), ms("cuda+transfers"),
                              ms("reference") / ms("cuda"), ms("cpu") / ms("cuda")})
    line += " | " + text_of({"", number}, "", 0, 3);
  return line + " | " + verdict + " | " + tolerance + " |\n";
}

}  // namespace

Record describe_machine() {
  utsname system{};
  uname(&system);
  const GpuSurvey gpus = survey_gpus();
  return {{"firn", FIRN_VERSION},
          {"commit", build_commit},
          {"compiler", build_compiler},
          {"build_type", build_type},
          {"system", std::string(system.sysname) + " " + system.release + " " + system.machine},
          {"cpu", line_after("/proc/cpuinfo", "model name")},
          {"cpu_cores", 1.0 * std::thread::hardware_concurrency()},
          {"gpu", gpus.devices.empty() ? "none" : gpus.devices.front()},
          {"driver", gpus.devices.empty()
                         ? "none"
                         : gpus.driver + ", " + line_after("/proc/driver/nvidia/version", "NVRM version")}};
}

std::string table_heading(const Record& row) {
  return in_columns(row, [](const Field& field) { return field.name; });
}

std::string table_line(const Record& row) {
  return in_columns(
      row, [](const Field& field) { return text_of(field, "-", 0, field.name == "agreeing" ? 5 : 3); });
}

std::string as_csv(const Record& setting, const std::vector<Record>& rows) {
  std::string csv;
  for (Record row : rows) {
    row.insert(row.end(), setting.begin(), setting.end());
    if (csv.empty()) csv = listed(row, ",", [](const Field& field) { return field.name; }) + "\n";
    csv += listed(row, ",", [](const Field& field) { return text_of(field, "", '"'); }) + "\n";
  }
  return csv;
}

std::string as_json(const Record& setting, const std::vector<Record>& rows) {
  const auto member = [](const Field& field) {
    return '"' + field.name + "\": " + text_of(field, "null", '\\');
  };
  std::string json = "{\n  \"version\": 1,\n  " + listed(setting, ",\n  ", member) + ",\n  \"rows\": [";
  for (const Record& row : rows)
    json += (&row == rows.data() ? "\n    {" : ",\n    {") + listed(row, ", ", member) + "}";
  return json + "\n  ]\n}\n";
}

std::string as_markdown(const Record& setting, const std::vector<Record>& rows) {
  const auto of = [&](const char* name) { return plain_text(setting, name); };
  const std::string vectors = twin_instructions().empty() ? "no hand-vectorised loops" : twin_instructions();
  std::string text =
      "GPU: " + of("gpu") + ", with driver " + of("driver") + ". CPU: " + of("cpu") + ", on " +
      plain_text(rows.back(), "threads") + " threads, with " + vectors + ". Built from " + of("commit") +
      " by " + of("compiler") + ". The terrain has " + of("columns") + "×" + of("rows_of_cells") +
      " cells, and pictures " + of("width") + "×" + of("height") +
      " pixels. Times are medians.\n\n"
      "| Kernel | Terrain | Reference, ms | CPU, ms | GPU, ms | GPU with transfers, ms | "
      "Reference ÷ GPU | CPU ÷ GPU | Agreement | Tolerance |\n|---|---|---|---|---|---|---|---|---|---|\n";
  std::set<std::string> done;
  for (const Record& row : rows) {
    const std::string kernel = plain_text(row, "kernel");
    if (done.insert(kernel).second) text += markdown_row(setting, kernel, rows);
  }
  return text;
}

}  // namespace firn::bench
