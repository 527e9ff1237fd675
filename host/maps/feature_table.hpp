#pragma once

#include "host/geo/features.hpp"

namespace firn {

/// Text with a header, as a spreadsheet saves it. Its shapes are places if `on_map`, and else pixels. They
/// come from two columns and perhaps a height, or from a column called wkt.
FeatureTable parse_feature_table(const std::string& text, bool on_map);

}  // namespace firn
