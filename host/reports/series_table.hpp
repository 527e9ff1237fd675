// The rows of series.csv and zones.csv.
#pragma once

#include "host/io/json.hpp"
#include "host/measure/photo_snow.hpp"
#include "host/series/frame_list.hpp"
#include "host/series/judge_frame.hpp"

namespace firn {

/// `zone` is empty for the whole view. What is not known is null.
Json series_row(const ListedFrame& frame, const FrameSigns& signs, const JudgedFrame& judged,
                const SeriesView& series, std::optional<std::size_t> zone, const Report& report);

/// The columns that `assimilate` adds.
Json model_columns(const std::optional<PhotoSnowline>& fit);

}  // namespace firn
