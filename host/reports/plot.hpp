// Line plots for pages.
#pragma once

#include <string>
#include <vector>

#include "cuda/core/maths.hpp"

namespace firn {

struct Series {
  std::string name;
  std::string colour;  ///< as CSS has it
  bool dotted = false;
  std::vector<Vec2> points{};
  bool scattered = false;  ///< its points are not joined
};

/// An svg element with axes and a key. With no points it is empty.
std::string plot_svg(const std::vector<Series>& series, const std::string& x_label,
                     const std::string& y_label);

}  // namespace firn
