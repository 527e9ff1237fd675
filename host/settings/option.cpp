#include "host/settings/option.hpp"

#include <fmt/format.h>

#include "firn/errors.hpp"
#include "host/io/text.hpp"

namespace firn {

using Kind = Option::Kind;
using Text = const std::string&;

namespace {

/// As the shortest text that gives the value, so that a float at a limit is within it.
template <class Number>
void require_within(Number value, Interval allowed) {
  parse_number(fmt::format("{}", value), allowed.low, allowed.high);
}

/// The field's present value is its default, which may lie outside the range to mean "not set".
template <class Number>
std::function<void()> range_check(const Number& field, Interval allowed) {
  return [&field, allowed, unset = fmt::format("{}", field)] {
    if (fmt::format("{}", field) != unset) require_within(field, allowed);
  };
}

}  // namespace

bool Option::has_flag() const {
  return group != model_group && group != network_group && group != recipe_group;
}

bool Option::shapes_result() const {
  return group != run_group && group != motion_group && group != network_group && key != "keep" &&
         key != "gbuffer" && key != "linear" && key != "dry_run";
}

Option& OptionTable::add(Text key, Text form, Text help, Reader read, Kind kind) {
  return options_.emplace_back(Option{group_, key, form, help, std::move(read), kind});
}

void OptionTable::flag(Text key, Text help, bool& field) {
  add(key, "", help, [&field](Text text) { field = parse_flag(text); }, Kind::flag);
}

void OptionTable::number(Text key, Text unit, Text help, float& field, Interval allowed) {
  Option& option = add(
      key, unit, help,
      [&field, allowed](Text text) {
        field = static_cast<float>(parse_number(text, allowed.low, allowed.high));
      },
      Kind::number);
  if (is_known(field)) option.fallback = fmt::format("{}", field);
  option.check = range_check(field, allowed);
}

void OptionTable::number(Text key, Text unit, Text help, double& field, Interval allowed) {
  add(
      key, unit, help,
      [&field, allowed](Text text) { field = parse_number(text, allowed.low, allowed.high); }, Kind::number)
      .check = range_check(field, allowed);
}

void OptionTable::number(Text key, Text unit, Text help, std::optional<double>& field, Interval allowed) {
  add(
      key, unit, help,
      [&field, allowed](Text text) { field = parse_number(text, allowed.low, allowed.high); }, Kind::number)
      .check = [&field, allowed] {
    if (field) require_within(*field, allowed);
  };
}

void OptionTable::whole(Text key, Text help, int& field, int lowest, int highest) {
  const auto read = [&field, lowest, highest](Text text) { field = parse_whole(text, lowest, highest); };
  Option& option = add(key, "N", help, read, Kind::number);
  if (field >= lowest) option.fallback = std::to_string(field);
  option.check = range_check(field, {1.0 * lowest, 1.0 * highest});
}

void OptionTable::choice(Text key, Text help, std::string& field, const std::vector<std::string>& choices) {
  add(key, "NAME", help + ": " + joined(choices, ", "), [&field, choices](Text text) {
    field = parse_choice(text, choices);
  }).fallback = field;
}

void OptionTable::path(Text key, Text form, Text help, std::string& field) {
  add(key, form, help, [&field](Text text) { field = text; }, Kind::path);
}

void OptionTable::paths(Text key, Text help, std::vector<std::string>& field) {
  add(key, "FILE", help, [&field](Text text) { field.push_back(text); }, Kind::path).repeatable = true;
}

void OptionTable::place(Text key, Text help, std::optional<Place>& field) {
  add(key, "LAT,LON[,ALT]", help, [&field, crs = crs_](Text text) {
    field = parse_place(text, crs != nullptr ? *crs : "");
  }).is_place = true;
}

void OptionTable::pair(Text key, Text form, Text help, Vec2& field, Interval allowed) {
  add(key, form, help, [&field, allowed, form](Text text) {
    const std::vector<std::string> parts = split(text, ",");
    if (parts.size() > 2 || (parts.size() == 1 && form == "X,Y")) throw InputError("write it as " + form);
    field = {static_cast<float>(parse_number(parts.front(), allowed.low, allowed.high)),
             static_cast<float>(parse_number(parts.back(), allowed.low, allowed.high))};
  });
}

void OptionTable::colour(Text key, Text help, Rgb& field, Interval allowed) {
  const auto read = [&field, allowed](Text text) {
    const std::vector<std::string> parts = split(text, ",");
    if (parts.size() != 1 && parts.size() != 3) throw InputError("give one number, or three as R,G,B");
    const auto channel = [&](std::size_t index) {
      return static_cast<float>(parse_number(parts[index % parts.size()], allowed.low, allowed.high));
    };
    field = {channel(0), channel(1), channel(2)};
  };
  Option& option = add(key, "R,G,B", help, read);
  option.fallback = fmt::format("{},{},{}", field.x, field.y, field.z);
  option.check = [&field, allowed] {
    for (const float channel : {field.x, field.y, field.z}) require_within(channel, allowed);
  };
}

}  // namespace firn
