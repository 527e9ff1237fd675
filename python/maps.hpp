#pragma once

#include "python/answer.hpp"

namespace firn::python {

/// Of bands that are on the layout's pixels.
Answer map_answer(std::vector<NamedBand> bands, const MapLayout& layout, Tags tags);

}  // namespace firn::python
