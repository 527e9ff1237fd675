// The viewer: one page that holds its terrain.
#pragma once

#include "host/camera/view.hpp"
#include "host/io/json.hpp"
#include "host/scene/settings.hpp"

namespace firn {

/// The files of page/, joined, with <!--DATA--> where the data goes.
std::string_view page_template();

struct Page {
  std::string html;
  std::vector<Grid> grids;
  float coarsening = 1;  ///< of the finest cells, to fit the budget
};

/// With a box in the scene, its terrain reaches across a country.
Landscape open_page_landscape(Scene scene, const Context& context);

/// The highest ground of the scene's box, or else of its finest DEM.
Vec3 highest_summit_m(const Scene& scene, const Landscape& land);

/// The page opens on `view`, and its finest ground is round `subject_m`.
Page make_page(const Settings& settings, const Landscape& land, const View& view, Vec2 subject_m,
               const Context& context);

}  // namespace firn
