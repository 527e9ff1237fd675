#include "host/measure/photo_model.hpp"

namespace firn {

LitGround PhotoModel::light(SunAndSnowline under) const {
  Report unsaid;
  const CastView& cast = photo.cast;
  const Snow snow = melt(winter, at_snowline(season, under.snowline_m), backend, unsaid, PackFields::patchy);
  return {under, fill_gbuffer(backend, cast.rings, cast.camera, cast.distance_m,
                              lit_surface(winter, snow, cast.view, under.sun, backend, unsaid))};
}

Buffer<Appearance> PhotoModel::terms(const LitGround& ground, const std::vector<Radiometry>& radiometries,
                                     const std::vector<int>& pixels) const {
  return shading_terms(
      backend, ground.gbuffer,
      daylights_for(radiometries, photo.cast, winter.grids, ground.under.sun, backend, air_tables),
      materials_for(radiometries.front().albedos, detail, land, ground.under.snowline_m), {backend, pixels});
}

}  // namespace firn
