// Results as a table, CSV or JSON.
#pragma once

#include <string>
#include <variant>
#include <vector>

namespace firn::bench {

/// NaN is a number that was not measured.
struct Field {
  std::string name;
  std::variant<std::string, double, bool> value;
};
using Record = std::vector<Field>;

/// The hardware, driver, compiler and commit.
Record describe_machine();

/// The columns that fit a terminal.
std::string table_heading(const Record& row);
std::string table_line(const Record& row);

/// Each row carries the setting's fields too.
std::string as_csv(const Record& setting, const std::vector<Record>& rows);
std::string as_json(const Record& setting, const std::vector<Record>& rows);
/// The machine in a sentence, and a row for each kernel with the times of its runners side by side.
std::string as_markdown(const Record& setting, const std::vector<Record>& rows);

}  // namespace firn::bench
