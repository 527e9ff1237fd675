// One frame by itself: its camera, its reading, and whatever spoils it.
#pragma once

#include "host/light/sun.hpp"
#include "host/series/series_view.hpp"

namespace firn {

/// What is known of a frame without its pixels.
struct FrameSigns {
  static constexpr int tiles_per_side = 8;

  std::string fault{};  ///< why it is unusable; it starts with the kind, such as "fog:"
  FollowedCamera camera{};
  float width_share = 1;  ///< of the reference's, on the sensor
  float misfit_px = 0;    ///< of the terrain's skyline
  /// Shares of the skyline, as `SkylineCheck` has them; unknown if little of it is in view.
  float plain_share = unknown;
  float veiled_share = unknown;
  float framed_share = 1;  ///< of the reference's ground
  bool faces_sun = false;
  /// A hash of each tile's pixels, or 0 if they are all alike. A frozen camera repeats them.
  std::vector<std::uint32_t> tiles{};
};

struct FrameReading {
  FrameSigns signs;
  FrameRecord record{};  ///< empty if there is a fault
  Image picture{};       ///< in the reference's view
};

/// With no `sun`, any slope may be lit or in shade.
FrameReading read_frame(const SeriesView& series, const SnowGrids& grids, const Photo& frame,
                        std::optional<SunPosition> sun, const Backend& backend, Report& report);

/// Whether nearly all of two frames' pixels are the same. A stamped clock may differ.
bool shows_same_picture(const FrameSigns& one, const FrameSigns& other);

}  // namespace firn
