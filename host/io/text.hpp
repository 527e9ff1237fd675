// Values as people type them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace firn {

std::string trimmed(std::string_view text);
std::string lower_case(std::string_view text);
/// The trimmed parts between any of the separators, empty ones included.
std::vector<std::string> split(std::string_view text, std::string_view separators);
std::string joined(const std::vector<std::string>& parts, std::string_view separator);
std::string replaced(const std::string& text, std::string_view from, std::string_view to);

/// No longer than that, and not cut inside a letter of UTF-8.
std::string shortened(const std::string& text, std::size_t most_bytes);

/// Whole words, in lines of about `letters`.
std::vector<std::string> wrapped(const std::string& text, std::size_t letters);
/// A name as it is filed: in lower case, with hyphens between its words.
std::string as_name(std::string_view text);
/// Text that stays text in a page.
std::string html_text(const std::string& text);
/// Text that stays one word in a shell.
std::string shell_word(const std::string& text);

/// A finite number and nothing else.
std::optional<double> number_in(std::string_view text);

// These throw InputError with the remedy; the caller adds whose value it was.
double parse_number(std::string_view text, double lowest, double highest);
int parse_whole(std::string_view text, int lowest, int highest);
bool parse_flag(std::string_view text);
/// `form` is as the help shows it, such as W,S,E,N, and has as many parts as there must be numbers.
std::vector<double> parse_numbers(std::string_view text, std::string_view form,
                                  std::string_view separators = ",");
std::string parse_choice(std::string_view text, const std::vector<std::string>& choices);

/// The candidate that takes the fewest edits.
std::string nearest_spelling(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace firn
