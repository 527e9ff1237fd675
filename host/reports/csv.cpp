#include "host/reports/csv.hpp"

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
  for (const Json& row : rows) {
    std::vector<std::string> keys;
    std::vector<std::string> fields;
    for (const auto& [key, value] : row.items()) {
      keys.push_back(key.find_first_of("=+-@\t\r\n\",;") == std::string::npos ? key : field(key));
      fields.push_back(field(value));
    }
    csv += (csv.empty() ? joined(keys, ",") + "\n" : "") + joined(fields, ",") + "\n";
  }
  return csv;
}

}  // namespace firn
