// A fixed camera's few frames of a made peak, and the tables that a series makes of them.
#pragma once

#include <fmt/format.h>

#include "host/io/table_text.hpp"
#include "tests/support/workspace.hpp"

namespace firn {

class SmallSeries : public Workspace {
 protected:
  using Row = std::map<std::string, std::string>;

  /// Five frames ten days apart, from 1 June 2021, in which the snowline rises by 150 m each time.
  void SetUp() override {
    Workspace::SetUp();
    write_file("camera.toml", "dem = 'demo'\nat = 'demo-ridge'\nheading = 35\npitch = 4\nhfov = 45\n");
    for (int frame = 0; frame < 5; ++frame) render_frame(10 * frame, 2000 + 150 * frame);
    write_file("scene.toml", read_file("camera.toml") + "photo = '" + name_on(0) + "'\n");
  }

  static std::string name_on(int day) {
    const Instant noon{midnight_utc(std::chrono::year(2021) / 6 / 1).unix_s + 3600.0 * (24 * day + 12)};
    return fmt::format("frames/{}Z.jpg", replaced(format_time(in_zone(noon, 0)).substr(0, 16), ":", ""));
  }

  static void render_frame(int day, int snowline_m, const std::string& flags = "") {
    const std::string name = name_on(day);
    succeed(fmt::format("render camera.toml --size 480x320 --time {}T12:00Z --snowline {} --out {} {}",
                        name.substr(7, 10), snowline_m, name, flags));
  }

  static std::vector<Row> read_rows(const Path& table) {
    const std::vector<Record> records = split_records(read_file(table), ',');
    std::vector<Row> rows;
    for (const Record& record : std::span(records).subspan(1)) {
      if (record.fields.empty()) continue;
      Row& row = rows.emplace_back();
      for (std::size_t column = 0; column < record.fields.size(); ++column)
        row[records.front().fields[column]] = record.fields[column];
    }
    return rows;
  }
};

}  // namespace firn
