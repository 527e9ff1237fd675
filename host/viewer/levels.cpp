#include "host/viewer/levels.hpp"

#include <cpl_conv.h>
#include <cpl_string.h>

#include "firn/errors.hpp"

namespace firn {
namespace {

using Bytes = std::vector<std::uint8_t>;

std::string deflated_in_base64(const Bytes& bytes) {
  std::size_t size = 0;
  const std::unique_ptr<void, decltype(&VSIFree)> deflated(
      CPLZLibDeflate(bytes.data(), bytes.size(), -1, nullptr, 0, &size), VSIFree);
  if (!deflated) throw std::bad_alloc();
  const std::unique_ptr<char, decltype(&VSIFree)> text(
      CPLBase64Encode(static_cast<int>(size), static_cast<const GByte*>(deflated.get())), VSIFree);
  return text.get();
}

Box region_m(const Scene& scene, const Landscape& land) {
  const Box box_m = bounds_in(land.frame(), scene.map.bbox.value()).within(land.bounds_m());
  if (box_m.empty())
    throw InputError(
        "--bbox lies outside the terrain; give degrees as W,S,E,N, with west and south negative");
  return box_m;
}

}  // namespace

float wanted_cell_m(const Scene& scene, const Landscape& land, Vec2 subject_m) {
  if (scene.map.cell_m) return static_cast<float>(*scene.map.cell_m);
  return land.cell_at(scene.map.bbox ? region_m(scene, land) : Box{subject_m, subject_m});
}

std::vector<Grid> plan_levels(const Scene& scene, const Landscape& land, Vec2 subject_m, Vec2 eye_m,
                              int side) {
  const auto cells = static_cast<float>(side);
  const float finest_m = wanted_cell_m(scene, land, subject_m);
  if (scene.map.bbox) {
    const Box box_m = region_m(scene, land);
    return {grid_over(box_m, std::max(finest_m, std::sqrt(box_m.size().x * box_m.size().y) / cells))};
  }
  const Box all_m =
      Box::around(subject_m, std::max(1000 * scene.reach.range_km, 1.1F * length(eye_m - subject_m)))
          .within(land.bounds_m());
  std::vector<Grid> grids;
  for (float cell_m = finest_m;; cell_m *= 2) {
    // A level holds only the files that are finer than the next one.
    Box detailed_m;
    for (const Tier& tier : land.tiers()) {
      if (tier.cell_m < 1.5F * cell_m || &tier == land.tiers().data())
        detailed_m = detailed_m.with(tier.bounds_m);
    }
    const Box wanted_m = detailed_m.within(all_m);
    const bool fits = nodes_over(wanted_m, cell_m) <= square(cells);
    const Box box_m = fits ? wanted_m : wanted_m.within(Box::around(subject_m, cells * cell_m / 2));
    const auto holds = [](const Box& outer_m, const Box& inner_m) {
      return length(outer_m.with(inner_m).size()) <= length(outer_m.size());
    };
    if (!box_m.empty() && (grids.empty() || !holds(Box::of(grids.back()), box_m)))
      grids.push_back(grid_over(box_m, cell_m));
    if (holds(box_m, all_m)) break;
  }
  const float near_cell_m = std::max(finest_m, land.cell_at({eye_m, eye_m}));
  const Box near_m = Box::around(eye_m, cells * near_cell_m / 6).within(land.bounds_m());
  const auto is_as_fine = [&](const Grid& grid) {
    return grid.cell_m < 1.3F * near_cell_m && Box::of(grid).nearest(eye_m) == 0;
  };
  if (!near_m.empty() && std::ranges::none_of(grids, is_as_fine))
    grids.push_back(grid_over(near_m, near_cell_m));
  std::ranges::stable_sort(grids, {}, &Grid::cell_m);
  return grids;
}

Json encode_heights(const Raster& height_m) {
  const Grid& grid = height_m.grid;
  float lowest_m = infinity;
  float highest_m = -infinity;
  for (const float value : height_m.values)
    std::tie(lowest_m, highest_m) = std::pair(smaller(lowest_m, value), larger(highest_m, value));
  const float step_m = std::max(std::min(grid.cell_m / 48, 3.0F), (highest_m - lowest_m) / 65'000);
  const float zero_m = lowest_m > highest_m ? 0 : (std::floor(lowest_m / step_m) - 1) * step_m;
  std::vector<std::uint16_t> steps;
  for (const float value : height_m.values)
    steps.push_back(is_known(value) ? std::lround((value - zero_m) / step_m) : 0);
  Bytes bytes(2 * steps.size());
  const auto at = [&](int node) { return node < 0 ? 0 : steps[node]; };
  for (int node = 0; node < grid.size(); ++node) {
    const auto off = static_cast<std::int16_t>(at(node) - at(node - 1) - at(node - grid.columns) +
                                               at(node - grid.columns - 1));
    const int zigzag = off < 0 ? -2 * off - 1 : 2 * off;
    bytes[node] = zigzag % 256;
    bytes[grid.size() + node] = zigzag / 256;
  }
  return {{"columns", grid.columns}, {"rows", grid.rows},
          {"x", grid.origin_m.x},    {"y", grid.origin_m.y},
          {"cell", grid.cell_m},     {"zero", zero_m},
          {"step", step_m},          {"heights", deflated_in_base64(bytes)}};
}

std::vector<std::string> encode_surfaces(const Scene& scene, const Groundwork& ground, SnowlineSteps steps,
                                         const Context& context) {
  Scene undated = scene;  // so that the season moves on with the snowline
  undated.time.reset();
  std::vector<Season> seasons;
  for (int step = 0; step < SnowlineSteps::count; ++step)
    seasons.push_back(season_of(steps.lowest_m + steps.step_m * static_cast<float>(step), undated, ground));
  const std::vector<float> melt_out_m =
      melt_out_snowlines(context.backend, ground.terrain, prepare_winter(scene, ground, context),
                         ground.cover, scene.snow, scene.melt, seasons)
          .read();
  const std::vector<CoverShares> cover = ground.cover.read();
  std::vector<std::string> encoded;
  for (const Grid& grid : ground.terrain.grids) {
    Bytes bytes(2 * static_cast<std::size_t>(grid.size()));
    for (int node = 0; node < grid.size(); ++node) {
      const CoverShares& here = cover[grid.first + node];
      const auto step = clamped<float>((melt_out_m[grid.first + node] - steps.lowest_m) / steps.step_m, 0,
                                       SnowlineSteps::count);
      bytes[node] = here.tree > 0.8F ? 0 : std::lround(step);  // the canopy hides it
      // Bare, meadow and forest in four steps, then ice and water.
      bytes[grid.size() + node] = here.water > 0.5F ? 6
                                  : here.ice > 0.5F ? 5
                                                    : std::lround(2 + 2 * here.tree - 2 * here.bare);
    }
    encoded.push_back(deflated_in_base64(bytes));
  }
  return encoded;
}

}  // namespace firn
