#include "host/io/text.hpp"

#include <cpl_string.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <memory>
#include <numeric>

#include "firn/errors.hpp"

namespace firn {
namespace {

std::size_t edits_between(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t column = 1; column < row.size(); ++column) {
      const std::size_t substituted = diagonal + (letter == to[column - 1] ? 0 : 1);
      diagonal = row[column];
      row[column] = std::min({substituted, row[column] + 1, row[column - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string trimmed(std::string_view text) { return CPLString(std::string(text)).Trim(); }

std::string lower_case(std::string_view text) { return CPLString(std::string(text)).tolower(); }

std::string replaced(const std::string& text, std::string_view from, std::string_view to) {
  return CPLString(text).replaceAll(std::string(from), std::string(to));
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.size(), text.find_first_of(separators, start));
    parts.push_back(trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  return parts;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::string shortened(const std::string& text, std::size_t most_bytes) {
  while (most_bytes > 0 && most_bytes < text.size() &&
         (static_cast<unsigned char>(text[most_bytes]) & 0xC0U) == 0x80)
    --most_bytes;
  return text.substr(0, most_bytes);
}

std::vector<std::string> wrapped(const std::string& text, std::size_t letters) {
  std::vector<std::string> lines;
  for (const std::string& word : split(text, " \n")) {
    if (lines.empty() || lines.back().size() + word.size() > letters) lines.emplace_back();
    lines.back() += word + " ";
  }
  return lines;
}

std::string as_name(std::string_view text) {
  return replaced(replaced(lower_case(trimmed(text)), " ", "-"), "_", "-");
}

std::string html_text(const std::string& text) {
  const std::unique_ptr<char, decltype(&VSIFree)> escaped(CPLEscapeString(text.c_str(), -1, CPLES_XML),
                                                          VSIFree);
  return escaped.get();
}

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-+.,:/=@").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  return !text.empty() && std::ranges::all_of(text, is_plain) ? text
                                                              : "'" + replaced(text, "'", R"('\'')") + "'";
}

std::optional<double> number_in(std::string_view text) {
  std::string digits = replaced(trimmed(text), "−", "-");
  if (digits.starts_with('+') && !digits.starts_with("+-")) digits.erase(0, 1);
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc() || end != digits.data() + digits.size() || !std::isfinite(value))
    return std::nullopt;
  return value;
}

double parse_number(std::string_view text, double lowest, double highest) {
  const std::optional<double> value = number_in(text);
  if (!value || *value < lowest || *value > highest) {
    const bool comma = number_in(replaced(std::string(text), ",", ".")) && !value;
    throw InputError(
        fmt::format("give a number from {} to {}{}", lowest, highest, comma ? ", with no comma" : ""));
  }
  return *value;
}

int parse_whole(std::string_view text, int lowest, int highest) {
  const std::optional<double> value = number_in(text);
  if (!value || *value < lowest || *value > highest || *value != std::floor(*value)) {
    throw InputError(fmt::format("give a whole number from {} to {}", lowest, highest));
  }
  return static_cast<int>(*value);
}

bool parse_flag(std::string_view text) { return parse_choice(text, {"true", "false"}) == "true"; }

std::vector<double> parse_numbers(std::string_view text, std::string_view form, std::string_view separators) {
  const std::vector<std::string> parts = split(text, separators);
  std::vector<double> numbers;
  for (const std::string& part : parts) {
    if (const std::optional<double> number = number_in(part)) numbers.push_back(*number);
  }
  if (numbers.size() != parts.size() || numbers.size() != split(form, separators).size()) {
    throw InputError(fmt::format("write it as {}, in numbers", form));
  }
  return numbers;
}

std::string parse_choice(std::string_view text, const std::vector<std::string>& choices) {
  std::string choice = lower_case(trimmed(text));
  if (std::ranges::count(choices, choice) == 0) throw InputError("choose from " + joined(choices, ", "));
  return choice;
}

std::string nearest_spelling(std::string_view word, const std::vector<std::string>& candidates) {
  if (candidates.empty()) return {};
  return std::ranges::min(candidates, {}, [&](const std::string& candidate) {
    // A word that is all of a longer name's start or end is near it, however much is left out.
    const bool part = word.size() > 2 &&
                      (candidate.starts_with(word) || candidate.ends_with(word) || word.ends_with(candidate));
    const std::size_t edits = edits_between(word, candidate);
    return part ? std::min(100 * edits, 150 + edits) : 100 * edits;
  });
}

}  // namespace firn
