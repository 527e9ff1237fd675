// One rank's part in a series. It keeps the terrain and the reference frame's view open.
#pragma once

#include "host/series/frame_list.hpp"
#include "host/series/judge_frame.hpp"
#include "host/settings/inputs.hpp"
#include "host/settings/settings.hpp"
#include "sheets/queue.hpp"

namespace firn {

struct OpenSeries {
  PreparedSite site;
  SeriesView view;
};

class SeriesWorker {
 public:
  explicit SeriesWorker(const Resources& resources) : resources_(resources) {}

  /// A task's `site` is `site_of` the settings with the reference frame and its camera.
  static std::string site_of(const Settings& settings) { return packed(settings.texts()); }
  static Task reading_task(const ListedFrame& frame, const std::string& site);

  OpenSeries& open(const std::string& site);
  /// The kinds are "read", "study" and "judge". A judgement reads its own frame, then as many earlier ones as
  /// its input says, and then later ones.
  std::string work(const TaskInput& given);

 private:
  std::string read(OpenSeries& series, const Json& frame) const;
  std::string judge(OpenSeries& series, const TaskInput& given) const;
  [[nodiscard]] std::vector<FrameRecord> records(std::span<const std::string> readings) const;

  const Resources& resources_;
  std::string site_;
  std::optional<OpenSeries> series_;
  GroundLooks looks_;
};

}  // namespace firn
