// A series as a page: its plots, its calendar and its frames.
#pragma once

#include "host/io/json.hpp"

namespace firn {

/// `frames` are the rows of series.csv, with `picture` and `tints` for those that have such files.
std::string series_html(const Json& frames, const std::string& title,
                        const std::vector<std::string>& credits);

/// The files of series_page/, joined by the build.
std::string_view series_template();

}  // namespace firn
