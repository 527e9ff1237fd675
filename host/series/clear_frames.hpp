// Which frames of a series serve as its reference, as its examples, and as each frame's neighbours.
#pragma once

#include "host/series/frame_list.hpp"
#include "host/series/read_frame.hpp"

namespace firn {

/// Frames that are worth fitting, the sharpest first. They are from a few dozen that are near noon.
std::vector<const ListedFrame*> likely_clear_frames(const std::vector<ListedFrame>& frames, double lon_deg);

/// A frame after it has been read by itself.
struct DatedSigns {
  std::string name;
  double day = NAN;  ///< since 1970
  FrameSigns signs{};
};

/// Gives a fault to each frame that repeats the time or the picture of an earlier one.
void mark_repeats(std::vector<DatedSigns>& frames);

/// The clear frames from which the ground's looks are learnt. In a long series they change only when it has
/// grown by an eighth, so that a few new frames leave the results of the old ones as they are.
std::vector<int> example_frames(const std::vector<DatedSigns>& frames);

/// Of the frames in `usable`, those nearest to one and two days before (`side` −1) or after (+1) a day. Cloud
/// has changed by then, and the light is the same.
std::vector<int> neighbours_of(double day, int side, const std::vector<int>& usable,
                               const std::vector<DatedSigns>& frames);

}  // namespace firn
