#include "host/viewer/page.hpp"

#include <fmt/format.h>

#include "firn/errors.hpp"
#include "host/io/text.hpp"
#include "host/paint/lighting.hpp"
#include "host/terrain/service_names.hpp"
#include "host/viewer/levels.hpp"

namespace firn {
namespace {

constexpr float widest_region_m = 3'400'000;
/// The page's textures hold 4096² nodes.
constexpr double most_nodes = 12e6;

/// The upward unit vector on a lattice, from which the page works out places, north and the frame's scale.
Json describe_earth(const Frame& frame, Box box_m) {
  constexpr int points = 17;
  box_m = box_m.grown(20'000);
  const Vec2 step_m = box_m.size() * (1.0F / (points - 1));
  Json ups = Json::array();
  for (int point = 0; point < points * points; ++point) {
    const int row = point / points;
    const LatLon place = frame.to_earth(
        box_m.low + Vec2{step_m.x * static_cast<float>(point % points), step_m.y * static_cast<float>(row)});
    const double level = std::cos(radians(place.lat_deg));
    ups.push_back({level * std::cos(radians(place.lon_deg)), level * std::sin(radians(place.lon_deg)),
                   std::sin(radians(place.lat_deg))});
  }
  return {{"x", box_m.low.x},  {"y", box_m.low.y}, {"stepX", step_m.x},
          {"stepY", step_m.y}, {"points", points}, {"ups", ups}};
}

/// The known summits, and then the highest ground of each level that has nothing higher nearby.
Json describe_summits(const Landscape& land, const Terrain& terrain) {
  constexpr int block = 24;
  Json summits = Json::array();
  std::vector<Vec2> taken_m;
  const auto add = [&](Vec3 top_m, const std::string& name, float clearance_m) {
    const auto is_near = [&](Vec2 other_m) { return length(other_m - horizontal(top_m)) < clearance_m; };
    if (!is_known(top_m.z) || std::ranges::any_of(taken_m, is_near)) return;
    taken_m.push_back(horizontal(top_m));
    summits.push_back({{"name", name},
                       {"x", rounded(top_m.x, 1)},
                       {"y", rounded(top_m.y, 1)},
                       {"height", std::round(top_m.z)}});
  };
  for (const Place& place : known_places()) {
    if (place.kind != Place::Kind::summit ||
        distance_m(place.position.place, land.frame().origin()) > widest_region_m)
      continue;
    const Vec2 at_m = land.frame().to_frame(place.position.place);
    const auto covers = [&](const Grid& grid) { return Box::of(grid).nearest(at_m) == 0; };
    const auto level = std::ranges::find_if(terrain.grids, covers);
    if (level == terrain.grids.end()) continue;
    const float ground_m = terrain.read(terrain.height_m, level - terrain.grids.begin()).sample(at_m);
    if (is_known(ground_m))
      add({at_m.x, at_m.y, static_cast<float>(place.position.altitude_m.value_or(ground_m))}, place.title, 0);
  }
  for (std::size_t level = 0; level < terrain.grids.size(); ++level) {
    const Raster height_m = terrain.read(terrain.height_m, level);
    const Grid& grid = height_m.grid;
    const Grid blocks{divide_up(grid.columns, block), divide_up(grid.rows, block)};
    std::vector<Vec3> tops_m(blocks.size(), {0, 0, 0});
    for (int node = 0; node < grid.size(); ++node) {
      Vec3& top_m = tops_m[blocks.index(node % grid.columns / block, node / grid.columns / block)];
      const Vec2 at_m = grid.position_m(node % grid.columns, node / grid.columns);
      if (height_m.values[node] > top_m.z) top_m = {at_m.x, at_m.y, height_m.values[node]};
    }
    for (int index = blocks.columns + 1; index < blocks.size() - blocks.columns - 1; ++index) {
      int lower = 0;
      for (int around = 0; around < 9; ++around)
        lower +=
            tops_m[index + around % 3 - 1 + (around / 3 - 1) * blocks.columns].z < tops_m[index].z ? 1 : 0;
      if (lower == 8 && grid.inset(grid.to_cells(horizontal(tops_m[index]))) > block)
        add(tops_m[index], "", block * grid.cell_m);
    }
  }
  return summits;
}

Json describe_start(const Scene& scene, const Landscape& land, const View& view,
                    const Conditions& conditions) {
  const float ground_m = land.ground_m(horizontal(view.pose.position_m));
  const double lon_s = 240 * view.place.lon_deg;
  const double solar_s = instant_of(conditions.time.value()).unix_s + lon_s;
  const bool stands = is_known(ground_m) && !(scene.view.at && scene.view.at->position.altitude_m);
  return {{"lat", view.place.lat_deg},
          {"lon", view.place.lon_deg},
          {"altitude", stands ? Json() : Json(view.pose.position_m.z)},
          {"eye", scene.view.eye_height_m},
          {"heading", view.true_heading_deg()},
          {"pitch", view.pose.pitch_deg},
          {"hfov", view.pose.hfov_deg},
          {"haze", scene.air.visual_range_km},
          {"exaggeration", scene.viewer.exaggeration},
          {"palette", scene.viewer.palette},
          {"look", scene.viewer.look},
          {"day", std::floor(solar_s / 86'400)},
          {"hour", (solar_s - 86'400 * std::floor(solar_s / 86'400)) / 3600},
          {"snowline", conditions.snowline_m}};
}

/// What the page has no control for, as flags of `firn render`.
std::string fixed_flags(const Settings& settings) {
  constexpr std::array changed{"at",     "eye_height", "heading",  "pitch",        "look_at", "hfov", "time",
                               "moment", "sun",        "snowline", "visual_range", "roll",    "k1"};
  return settings.without_run()
      .only([&](const Option& option) {
        const bool renders =
            option.group == "Terrain" || option.group == "Season" || option.group == model_group;
        return renders && std::ranges::count(changed, option.key) == 0;
      })
      .as_flags();
}

/// Inside a script element only "<" could end the text, and JSON has another way to write it.
std::string page_with(const Json& data) {
  return replaced(std::string(page_template()), "<!--DATA-->",
                  replaced(data.dump(-1, ' ', false, Json::error_handler_t::replace), "<", "\\u003c"));
}

}  // namespace

Landscape open_page_landscape(Scene scene, const Context& context) {
  if (const auto& box = scene.map.bbox) {
    const double across_m = distance_m({box->south, box->west}, {box->north, box->east});
    if (across_m > widest_region_m) {
      throw InputError(
          fmt::format("--bbox is {:.0f} km from corner to corner, and a page holds {:.0f}; split it",
                      across_m / 1000, widest_region_m / 1000));
    }
    scene.terrain.reach_m = std::max(Frame::reach_m, static_cast<float>(0.7 * across_m));
    if (scene.terrain.covers.empty() && across_m > 500'000) scene.terrain.covers = {std::string(no_cover)};
  }
  return open_landscape(scene, context);
}

Vec3 highest_summit_m(const Scene& scene, const Landscape& land) {
  if (!scene.map.bbox) return land.summit();
  const Raster height_m = land.heights_m(plan_levels(scene, land, {}, {}, 1500).front());
  const Grid& grid = height_m.grid;
  const auto top = static_cast<int>(
      std::ranges::max_element(height_m.values, {}, [](float value) { return larger(-infinity, value); }) -
      height_m.values.begin());
  if (!is_known(height_m.values[top]))
    throw InputError("no DEM has heights inside --bbox; give degrees as W,S,E,N");
  return land.highest_near(grid.position_m(top % grid.columns, top / grid.columns), 2 * grid.cell_m);
}

Page make_page(const Settings& settings, const Landscape& land, const View& view, Vec2 subject_m,
               const Context& context) {
  Scene scene = settings.scene();
  scene.sun.reset();
  const Vec2 eye_m = horizontal(view.pose.position_m);
  const double budget_bytes = 1e6 * scene.viewer.budget_mb - 100'000;
  // A first guess of 1.1 bytes a node, then as the last try weighed.
  double nodes = std::min(most_nodes, budget_bytes / 1.1);
  for (int side = 3400;;) {
    const auto count_nodes = [](const std::vector<Grid>& grids) {
      double sum = 0;
      for (const Grid& grid : grids) sum += 1.0 * grid.columns * grid.rows;
      return sum;
    };
    while (side > 32 && count_nodes(plan_levels(scene, land, subject_m, eye_m, side)) > nodes)
      side = side * 19 / 20;
    Page page{.grids = plan_levels(scene, land, subject_m, eye_m, side)};
    const Groundwork ground = lay_ground(scene, land, page.grids, context);
    const float lowest_m =
        std::floor(std::max(0.0F, std::min(ground.mean_height_m - 1500, ground.highest_m - 3000)) / 100) *
        100;
    const SnowlineSteps steps{lowest_m,
                              5 * std::ceil((ground.highest_m + 600 - lowest_m) / SnowlineSteps::count / 5)};
    const std::vector<std::string> surfaces = encode_surfaces(scene, ground, steps, context);
    Json data{
        {"title", scene.sheet.title},
        {"credits", joined(land.credits(), "; ")},
        {"firn", FIRN_VERSION},
        {"flags", fixed_flags(settings)},
        {"range", 1000 * scene.reach.range_km},
        {"near", scene.reach.near_m},
        {"refraction", scene.reach.refraction},
        {"snowlines", {{"lowest", steps.lowest_m}, {"step", steps.step_m}, {"count", SnowlineSteps::count}}},
        {"start", describe_start(scene, land, view, choose_conditions(scene, view, ground, context.report))},
        {"summits", describe_summits(land, ground.terrain)}};
    Box all_m{eye_m, eye_m};
    page.html = context.timed("encode", [&] {
      for (std::size_t level = 0; level < page.grids.size(); ++level) {
        data["levels"][level] = encode_heights(ground.terrain.read(ground.terrain.height_m, level));
        data["levels"][level]["surface"] = surfaces[level];
        all_m = all_m.with(Box::of(page.grids[level]));
      }
      data["earth"] = describe_earth(land.frame(), all_m);
      return page_with(data);
    });
    const auto bytes = static_cast<double>(page.html.size());
    if (bytes < 1e6 * scene.viewer.budget_mb) {
      page.coarsening = page.grids.front().cell_m / wanted_cell_m(scene, land, subject_m);
      return page;
    }
    if (side <= 32) throw InputError("this terrain does not fit in --budget; raise that, or shorten --range");
    nodes = 0.94 * count_nodes(page.grids) * budget_bytes / bytes;
  }
}

}  // namespace firn
