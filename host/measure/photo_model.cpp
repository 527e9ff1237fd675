#include "host/measure/photo_model.hpp"

#include "cuda/light/point_shadows.hpp"
#include "host/view/taught_share.hpp"

namespace firn {

namespace {

LitGround light_all(const PhotoModel& model, SunAndSnowline under, const std::vector<int>& only) {
  Report unsaid;
  const CastView& cast = model.photo.cast;
  const Backend& backend = model.backend;
  const Snow snow =
      melt(model.winter, at_snowline(model.season, under.snowline_m), backend, unsaid, PackFields::patchy);
  const Surface surface = lit_surface(model.winter, snow, cast.view, under.sun, backend, unsaid);
  GBuffer gbuffer = fill_gbuffer(backend, cast.rings, cast.camera, cast.distance_m, surface);
  show_known(backend, model.known, cast.rings, {}, gbuffer, {backend, only});
  return {under, gbuffer, surface.winter};
}

}  // namespace

LitGround PhotoModel::light(SunAndSnowline under, const std::vector<int>& only) const {
  return lit.get({static_cast<float>(under.sun.azimuth_deg), static_cast<float>(under.sun.elevation_deg),
                  static_cast<float>(under.snowline_m), static_cast<float>(only.size())},
                 1, [&] { return light_all(*this, under, only); });
}

LitGround PhotoModel::relight(SunAndSnowline under, const std::vector<int>& pixels) const {
  LitGround ground =
      relit.get({static_cast<float>(under.snowline_m)}, 1, [&] { return light_all(*this, under, pixels); });
  ground.under = under;
  shadow_pixels(backend, winter.grids.terrain, sun_in_frame(under.sun, photo.cast.view), {backend, pixels},
                ground.gbuffer);
  return ground;
}

void PhotoModel::know(KnownGround ground) {
  known = std::move(ground);
  lit = {};
  relit = {};
}

KnownGround PhotoModel::lessons(const PhotoSurface& surface, SunAndSnowline under) const {
  return {lessons_of(surface, light(under).gbuffer, land, backend), {surface}};
}

PhotoModel PhotoModel::with_modelled_snow() const {
  KnownGround cover = known;
  std::erase_if(cover.taught, [](const TaughtShare& own) { return own.band == Band::snow_cover; });
  for (PhotoSurface& own : cover.photos) own.gives_snow = false;
  PhotoModel model = *this;
  model.know(cover);
  return model;
}

Buffer<Appearance> PhotoModel::terms(const LitGround& ground, const std::vector<Radiometry>& radiometries,
                                     const std::vector<int>& pixels) const {
  return shading_terms(backend, ground.gbuffer,
                       daylights_for(radiometries, photo.cast, winter.grids, ground.under.sun, backend,
                                     air_tables, ground.has_rough_air),
                       materials_for(radiometries.front().albedos, detail, land, ground.winter),
                       {backend, pixels});
}

}  // namespace firn
