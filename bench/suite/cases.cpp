#include "bench/suite/cases.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

#include "cuda/cast/cast.hpp"

namespace firn::bench {
namespace {

/// The inputs and every stage's latest result, on one backend.
struct Pipeline {
  Backend backend;
  Specimen in;
  Camera camera{in.pose};
  RingedTerrain rings{make_terrain(backend, in.grids), in.ring_outer_m};
  reference::RingedLand plain{rings, backend.threads};
  Buffer<CoverShares> mapped{backend, in.mapped_cover};
  Surface surface{.terrain = rings.terrain, .sun = in.light.sun};
  Buffer<float> shelter_deg{};
  Buffer<float> fallen_m{};
  Buffer<float> hold_m{};
  PreparedSnow prepared{};
  SnowPack pack{};
  Buffer<float> distance_m{};
  std::optional<GBuffer> gbuffer{};
  Buffer<Rgb> picture{};
  Buffer<Pixel> pixels{};
};
using Shared = std::shared_ptr<Pipeline>;

template <class Floats>
Values flatten(const std::vector<Floats>& items) {
  Values values(items.size() * (sizeof(Floats) / sizeof(float)));
  std::memcpy(values.data(), items.data(), values.size() * sizeof(float));
  return values;
}

Values flatten(const std::vector<Pixel>& pixels) {
  Values values;
  for (const Pixel pixel : pixels) {
    for (const float channel : {pixel.red, pixel.green, pixel.blue}) values.push_back(channel);
  }
  return values;
}

Values joined(Values first, const Values& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Agreement judge_horizons(const Values& kernel, const Values& expected) {
  const auto in_degrees = [](Values tangents) {
    for (float& value : tangents) value = std::atan(value) / rad_per_deg;
    return tangents;
  };
  // The sweep's lines pass up to half a cell beside a node, which matters where the horizon is the next cell.
  return compare(in_degrees(kernel), in_degrees(expected), {.absolute = 2, .share = 0.93});
}

void add_snow_cases(const Shared& p, std::vector<Case>& cases) {
  const reference::Land& land = p->plain.land;
  const Terrain& terrain = p->rings.terrain;
  const int bearings = static_cast<int>(p->in.snow.horizon_bearings);
  cases.push_back(
      {"cover",
       [p, &terrain] { p->surface.cover = complete_cover(p->backend, terrain, p->mapped, p->in.cover); },
       [p] { return flatten(p->surface.cover.read()); },
       [p, &land] { return flatten(reference::complete_cover(land, p->in.mapped_cover, p->in.cover)); },
       to_within({.absolute = 1e-4})});
  cases.push_back({"shelter",
                   [p, &terrain] { p->shelter_deg = wind_shelter(p->backend, terrain, p->in.snow); },
                   [p] { return p->shelter_deg.read(); },
                   [p, &land] { return reference::wind_shelter(land, p->in.snow); },
                   to_within({.absolute = 0.02, .share = 0.9999})});
  cases.push_back({"snowfall",
                   [p, &terrain] { p->fallen_m = snowfall(p->backend, terrain, p->shelter_deg, p->in.snow); },
                   [p] { return p->fallen_m.read(); },
                   [p, &land] { return reference::snowfall(land, p->shelter_deg.read(), p->in.snow); },
                   to_within({.absolute = 1e-4})});
  cases.push_back({"holding", [p, &terrain] { p->hold_m = holding_depth(p->backend, terrain, p->in.snow); },
                   [p] { return p->hold_m.read(); },
                   [p, &land] { return reference::holding_depth(land, p->in.snow); },
                   to_within({.relative = 1e-4})});
  cases.push_back(
      {"routing",
       [p, &terrain] {
         p->prepared.winter = route_snow(p->backend, terrain, p->fallen_m, p->hold_m, p->in.snow);
       },
       [p] { return p->prepared.winter.depth_m.read(); },
       [p, &land] {
         return reference::route_snow(land, p->fallen_m.read(), p->hold_m.read(), p->in.snow).depth_m;
       },
       to_within({.absolute = 1e-3})});
  cases.push_back(
      {"insolation",
       [p, &terrain, bearings] {
         p->prepared.exposure = expose_to_sky(p->backend, terrain, p->in.suns, bearings);
       },
       [p] { return joined(p->prepared.exposure.insolation.read(), p->prepared.exposure.sky_view.read()); },
       [p, &land, bearings] {
         const reference::Exposure exposure = reference::expose_to_sky(land, p->in.suns, bearings);
         return joined(exposure.insolation, exposure.sky_view);
       },
       to_within({.absolute = 0.02, .share = 0.98})});
  cases.push_back({"melt",
                   [p, &terrain] {
                     p->pack = apply_melt(p->backend, terrain, p->prepared, p->surface.cover, p->in.snow,
                                          p->in.melt);
                   },
                   [p] { return joined(p->pack.depth_m.read(), p->pack.cover.read()); },
                   [p, &land] {
                     const reference::Season season = reference::apply_melt(
                         land, p->prepared.winter.depth_m.read(), p->prepared.exposure.insolation.read(),
                         p->surface.cover.read(), p->in.snow, p->in.melt);
                     return joined(season.depth_m, season.cover);
                   },
                   to_within({.absolute = 1e-3})});
}

void add_view_cases(const Shared& p, std::vector<Case>& cases) {
  cases.push_back(
      {"shadows",
       [p] {
         p->surface.sun_horizon = horizon_tangents(p->backend, p->rings.terrain, p->in.sun_bearing_rad);
       },
       [p] { return p->surface.sun_horizon.read(); },
       [p] { return reference::horizon_tangents(p->plain.land, p->in.sun_bearing_rad); }, judge_horizons});
  cases.push_back({"cast", [p] { p->distance_m = cast_distances(p->backend, p->rings, p->camera); },
                   [p] { return p->distance_m.read(); },
                   [p] { return reference::march(p->plain, p->in.pose); },
                   [p](const Values& kernel, const Values& marched) {
                     const Values decided = arbitrate(kernel, marched, p->plain, p->in.pose);
                     const CastAgreement cast = compare_casts(kernel, decided, p->plain, p->in.pose);
                     return Agreement{cast.surface, compare(kernel, decided, {}).worst,
                                      cast.surface >= 0.9995 && cast.skyline >= 0.99};
                   }});
  cases.push_back({"gbuffer",
                   [p] {
                     p->surface.snow_cover = p->pack.cover;
                     p->surface.sky_view = p->prepared.exposure.sky_view;
                     p->gbuffer = fill_gbuffer(p->backend, p->rings, p->camera, p->distance_m, p->surface);
                   },
                   [p] { return p->gbuffer.value().bands.read(); },
                   [p] {
                     const Surface& surface = p->surface;
                     return reference::fill_gbuffer(
                         p->plain, p->in.pose, p->distance_m.read(),
                         {surface.terrain.grids, surface.cover.read(), surface.snow_cover.read(),
                          surface.sky_view.read(), surface.sun, surface.sun_horizon.read()});
                   },
                   to_within({.absolute = 2e-3, .relative = 1e-5, .share = 0.999})});
}

Values picture_from_heights(const Pipeline& p) {
  const reference::Land& land = p.plain.land;
  const std::vector<CoverShares> cover = reference::complete_cover(land, p.in.mapped_cover, p.in.cover);
  const reference::Prepared snow = reference::prepare_snow(land, p.in.snow, p.in.suns);
  const Values gbuffer = reference::fill_gbuffer(
      p.plain, p.in.pose, reference::march(p.plain, p.in.pose),
      {land.grids, cover,
       reference::apply_melt(land, snow.winter.depth_m, snow.exposure.insolation, cover, p.in.snow, p.in.melt)
           .cover,
       snow.exposure.sky_view, p.in.light.sun, reference::horizon_tangents(land, p.in.sun_bearing_rad)});
  return reference::develop(
      reference::shade_physical(gbuffer, p.in.pose, p.plain.refraction, p.in.light, {}, land.threads),
      land.threads);
}

void add_picture_cases(const Shared& p, std::vector<Case>& cases) {
  const int threads = p->backend.threads;
  const auto picture = [p] { return flatten(p->picture.read()); };
  const auto pixels = [p] { return flatten(p->pixels.read()); };
  cases.push_back(
      {"depth", [p] { p->picture = shade_depth(p->backend, p->distance_m, 100, 50'000); }, picture,
       [p, threads] { return reference::shade_depth(p->distance_m.read(), 100, 50'000, threads); },
       to_within({.absolute = 1e-5})});
  cases.push_back(
      {"relief", [p] { p->picture = shade_relief(p->backend, p->gbuffer.value()); }, picture,
       [p, threads] { return reference::shade_relief(p->gbuffer.value().bands.read(), p->in.pose, threads); },
       to_within({.absolute = 1e-5})});
  cases.push_back({"shade",
                   [p] { p->picture = shade_physical(p->backend, p->gbuffer.value(), p->in.light, {}); },
                   picture,
                   [p, threads] {
                     return reference::shade_physical(p->gbuffer.value().bands.read(), p->in.pose,
                                                      p->plain.refraction, p->in.light, {}, threads);
                   },
                   to_within({.absolute = 2e-3, .share = 0.999})});
  cases.push_back({"develop",
                   [p] {
                     Buffer<Rgb> sum;
                     for (const float share : {0.25F, 0.75F}) add_pass(p->backend, p->picture, share, sum);
                     p->pixels = develop(p->backend, sum);
                   },
                   pixels, [picture, threads] { return reference::develop(picture(), threads); },
                   to_within({.absolute = 1})});
  // Edges of snow and of shadows move by a fraction of a cell.
  cases.push_back({"end-to-end",
                   [earlier = cases] {
                     for (const Case& stage : earlier) stage.run_kernel();
                   },
                   pixels, [p] { return picture_from_heights(*p); },
                   to_within({.absolute = 8, .share = 0.95})});
}

}  // namespace

std::vector<Case> make_cases(const Backend& backend, const Specimen& specimen) {
  const Shared pipeline = std::make_shared<Pipeline>(backend, specimen);
  std::vector<Case> cases;
  add_snow_cases(pipeline, cases);
  add_view_cases(pipeline, cases);
  add_picture_cases(pipeline, cases);
  add_fit_cases(backend, specimen, cases);
  return cases;
}

}  // namespace firn::bench
