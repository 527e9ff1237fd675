// The ground and the air of a view, under one season and one sun.
#pragma once

#include "cuda/light/near_field.hpp"
#include "cuda/light/shade.hpp"
#include "cuda/maps/known_ground.hpp"
#include "cuda/weather/weather.hpp"
#include "host/snow/winter.hpp"
#include "host/view/cast_view.hpp"

namespace firn {

Vec3 sun_in_frame(SunPosition sun, const PlacedCamera& view);

/// The cover and the shadows alone. The snow and the sky view are left empty.
Surface sunlit_surface(const SnowGrids& grids, const PlacedCamera& view, SunPosition sun,
                       const Backend& backend, Report& report);

/// The snow, cover and shadows on the winter's grids.
Surface lit_surface(const Winter& winter, const Snow& snow, const PlacedCamera& view, SunPosition sun,
                    const Backend& backend, Report& report);

/// With no snow and no shadows.
Surface bare_surface(const SnowGrids& grids, const Backend& backend);

/// Each one's air under the sun, with its exposure and vignette. One call for many is one wait for the
/// backend. A caller that will ask for the same air again keeps its `tables`.
std::vector<Daylight> daylights_for(const std::vector<Radiometry>& radiometries, const CastView& cast,
                                    const SnowGrids& grids, SunPosition sun, const Backend& backend,
                                    const Recent<Daylight>& tables = {}, bool is_rough = false);

/// With invented detail from the size of the finest DEM's cells down.
Materials materials_for(const Albedos& albedos, const DetailOptions& detail, const Landscape& land,
                        const WinterLook& winter);

/// All that shading takes besides the cast. A style that needs no sun leaves most of it empty.
struct Lighting {
  Surface surface{};
  Daylight daylight{};
  Materials materials{};
  Film film{};
  std::optional<NearField> near{};  ///< on the finest grid, if the site has a detail map
  std::optional<Cloudscape> weather{};
  KnownGround known{};
};

Lighting light_view(const CastView& cast, const Landscape& land, const Winter& winter, const Snow& snow,
                    SunPosition sun, const Radiometry& radiometry, const DetailOptions& detail,
                    const Backend& backend, Report& report);

}  // namespace firn
