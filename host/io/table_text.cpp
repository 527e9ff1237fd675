#include "host/io/table_text.hpp"

#include <algorithm>
#include <array>

#include "firn/errors.hpp"
#include "host/io/text.hpp"

namespace firn {
namespace {

/// Reads past the closing quote. A doubled quote is one.
std::string take_quoted(const std::string& text, std::size_t& at) {
  std::string field;
  for (++at; at < text.size(); ++at) {
    if (text[at] == '"') {
      ++at;
      if (at == text.size() || text[at] != '"') break;
    }
    field += text[at];
  }
  return field;
}

/// Spaces of any width and apostrophes only ever set thousands apart.
std::string without_spacing(std::string field) {
  if (field.find_first_not_of("0123456789.,+-eE") == std::string::npos) return field;
  for (const char* mark : {" ", "\u00A0", "\u202F", "\u2009", "\xA0", "'", "’"}) {
    const std::vector<std::string> groups = split(replaced(field, mark, "\n"), "\n");
    const auto is_group = [](const std::string& group) {
      return std::min(group.size(), group.find_first_not_of("0123456789")) == 3;
    };
    if (std::all_of(groups.begin() + 1, groups.end(), is_group)) field = joined(groups, "");
  }
  return field;
}

/// Whether `mark` stands where it could set thousands apart.
bool groups_thousands(const std::string& whole, char mark) {
  const std::vector<std::string> groups =
      split(whole.substr(std::min(whole.size(), whole.find_first_not_of("+-"))), {&mark, 1});
  return !groups.front().empty() && groups.front().size() <= 3 && groups.front()[0] != '0' &&
         std::all_of(groups.begin() + 1, groups.end(),
                     [](const std::string& group) { return group.size() == 3; });
}

/// The decimal mark that the number itself shows; 0 if it shows none.
char decimal_mark_in(const std::string& number) {
  const std::size_t last = number.find_last_of(".,");
  if (last == std::string::npos) return 0;
  const char mark = number[last];
  const char other = mark == '.' ? ',' : '.';
  if (std::ranges::count(number, mark) > 1) return other;
  return number.find(other) != std::string::npos || !groups_thousands(number, mark) ? mark : '\0';
}

std::string with_decimal_point(const std::string& number, char decimal) {
  const char thousands = decimal == '.' ? ',' : '.';
  const std::string whole = number.substr(0, number.find(decimal));
  if (whole.find(thousands) != std::string::npos && !groups_thousands(whole, thousands)) return number;
  return replaced(replaced(whole, {&thousands, 1}, "") + number.substr(whole.size()), ",", ".");
}

}  // namespace

std::vector<Record> split_records(const std::string& text, char separator) {
  const std::string lines =
      replaced(replaced(replaced(text, "\xEF\xBB\xBF", ""), "\r\n", "\n"), "\r", "\n") + '\n';
  const std::string ends = separator == ' ' ? " \t\n" : std::string{separator, '\n'};
  const char* padding = separator == '\t' ? " " : " \t";
  std::vector<Record> records;
  Record record{1};
  int line = 1;
  for (std::size_t at = lines.find_first_not_of(padding); at < lines.size();
       at = lines.find_first_not_of(padding, at + 1)) {
    std::string field = lines[at] == '"' ? take_quoted(lines, at) : "";
    line += static_cast<int>(std::ranges::count(field, '\n'));
    if (at == lines.size())
      throw InputError("a quote in line " + std::to_string(record.line) + " is never closed");
    const std::size_t end = lines.find_first_of(ends, at);
    record.fields.push_back(trimmed(replaced(field, "\n", " ") + lines.substr(at, end - at)));
    at = end;
    if (lines[at] != '\n') continue;
    while (!record.fields.empty() && record.fields.back().empty()) record.fields.pop_back();
    if (!record.fields.empty()) records.push_back(record);
    record = {++line};
  }
  return records;
}

bool is_missing_value(const std::string& field) {
  const std::string word = lower_case(field);
  const bool is_error = word.starts_with('#') && word.find(' ') == std::string::npos &&
                        (word.ends_with('!') || word.ends_with('?'));
  // The first five are #N/A in English, German, Spanish, Dutch and Russian.
  return is_error || word.starts_with("err:") ||
         std::ranges::count(
             std::array{"#n/a", "#nv", "#n/d", "#n/b", "#Н/Д", "", "-", "na", "n/a", "nan", "null", "none"},
             word) > 0;
}

void NumberStyle::learn_from(const std::string& field) {
  const std::string number = without_spacing(field);
  const char mark = decimal_mark_in(number);
  if (mark != 0 && number_in(with_decimal_point(number, mark)))
    (mark == '.' ? has_decimal_points_ : has_decimal_commas_) = true;
}

std::string NumberStyle::plain(const std::string& field) const {
  const std::string number = without_spacing(field);
  char mark = decimal_mark_in(number);
  if (mark == 0 && number.find(',') != std::string::npos && has_decimal_points_ == has_decimal_commas_)
    throw InputError(
        "its comma may be a decimal one or set thousands apart; save the numbers with a decimal point and no "
        "other marks");
  if (mark == 0) mark = has_decimal_commas_ && !has_decimal_points_ ? ',' : '.';
  return with_decimal_point(number, mark);
}

std::string TextRows::field(const Record& row, const std::string& meaning) const {
  const auto column = columns.find(meaning);
  return column == columns.end() || column->second >= row.fields.size() ? "" : row.fields[column->second];
}

void TextRows::learn_numbers(std::initializer_list<std::string> meanings) {
  for (const Record& row : rows) {
    for (const std::string& meaning : meanings) style.learn_from(field(row, meaning));
  }
}

double TextRows::number(const Record& row, const std::string& meaning, double lowest, double highest) const {
  if (row.fields.size() > header.size())
    throw InputError("it has more fields than the header; part them by semicolons if numbers have commas");
  const std::string text = field(row, meaning);
  const std::string& heading = header.at(columns.at(meaning));
  if (is_missing_value(text)) throw InputError("its " + heading + " is missing");
  try {
    return parse_number(style.plain(text), lowest, highest);
  } catch (const InputError& error) {
    throw InputError("its " + heading + " is '" + text + "'; " + error.what());
  }
}

TextRows parse_table(
    const std::string& text, const std::string& needed,
    const std::function<std::optional<TextRows::Columns>(const std::vector<std::string>&)>& columns_of) {
  if (text.find('\0') != std::string::npos)
    throw InputError("it is not UTF-8 text, but perhaps UTF-16 or a workbook; save it as CSV UTF-8");
  std::string fault = "it needs a header " + needed;
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    std::vector<Record> records;
    try {
      records = split_records(text, separator);
    } catch (const InputError& error) {
      fault = error.what();  // with another separator, the quote may not open a field
    }
    for (auto record = records.begin(); record != records.end(); ++record) {
      const std::optional<TextRows::Columns> columns = columns_of(record->fields);
      // A comment that names the columns may stand above the header itself.
      const auto next = record + 1;
      if (!columns ||
          (next != records.end() && record->fields.front().starts_with('#') && columns_of(next->fields)))
        continue;
      TextRows table{record->fields, *columns, {next, records.end()}};
      std::erase_if(table.rows, [](const Record& row) {
        return row.fields.size() == 1 && row.fields.front().starts_with('#') &&
               !is_missing_value(row.fields.front());
      });
      return table;
    }
  }
  throw InputError(fault);
}

TextRows::Columns columns_called(const std::vector<std::string>& header,
                                 const std::map<std::string, std::vector<std::string>>& names) {
  TextRows::Columns columns;
  for (std::size_t column = 0; column < header.size(); ++column) {
    for (const auto& [meaning, own] : names) {
      if (std::ranges::count(own, lower_case(header[column])) > 0) columns.emplace(meaning, column);
    }
  }
  return columns;
}

}  // namespace firn
