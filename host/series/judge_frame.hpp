// A frame's status and figures, given what the whole series knows.
#pragma once

#include "host/series/read_frame.hpp"

namespace firn {

enum class FrameStatus : std::uint8_t { ok, partial, unusable };
inline constexpr std::array frame_status_names{"ok", "partial", "unusable"};

/// The ground of a whole view, or of one zone.
struct SeenSnow {
  double visible_share = NAN;  ///< of the area that a clear frame shows
  double seen_km2 = NAN;
  Figure snow_share{};
  Figure snowline_m{};
  bool snowline_meets_forest = false;
  std::array<char, 7> padding{};  ///< so that its stored bytes are all known
};

struct JudgedFrame {
  FrameStatus status = FrameStatus::unusable;
  std::string reason{};
  SeenSnow snow{};
  std::vector<SeenSnow> zones{};
  std::vector<SurfaceClass> cells{};  ///< for each of the view's places; empty if it is unusable
  Image tints{};                      ///< to multiply its picture by
};

/// Too much of it for the frame to be `ok`.
bool hides_skyline(const FrameSigns& signs);

/// Frames, one after another in one record.
FrameRecord joined_records(const std::vector<FrameRecord>& frames, const Backend& backend);

/// From clear frames of as many seasons as there are. With too few, nothing is learnt.
GroundLooks study_frames(const SeriesView& series, const SnowGrids& grids, std::vector<FrameRecord> frames,
                         const Backend& backend);

JudgedFrame judge_frame(const SeriesView& series, const FrameReading& frame, const GroundLooks& looks,
                        const NearbyFrames& nearby, const Backend& backend);

}  // namespace firn
