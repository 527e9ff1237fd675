#include "host/reports/csv.hpp"

#include <utility>

#include "host/io/text.hpp"

namespace firn {
namespace {

std::string field(const Json& value) {
  if (value.is_null()) return "";
  if (value.is_number() || value.is_boolean()) return value.dump();
  std::string text = value.is_string() ? value.get<std::string>() : value.dump();
  if (number_in(text)) return text;
  return (text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"") + replaced(text, "\"", "\"\"") + "\"";
}

}  // namespace

std::string csv_text(const Json& rows) {
  std::string csv;
  const auto add_line = [&](const Json& row, const auto& text_of) {
    const char* separator = "";
    for (const auto& [key, value] : row.items())
      csv.append(std::exchange(separator, ",")).append(text_of(key, value));
    csv += '\n';
  };
  for (const Json& row : rows) {
    if (csv.empty())
      add_line(row, [](const std::string& key, const Json&) {
        return key.find_first_of("=+-@\t\r\n\",;") == std::string::npos ? key : field(key);
      });
    add_line(row, [](const std::string&, const Json& value) { return field(value); });
  }
  return csv;
}

}  // namespace firn
