// GRASS runs as its own programs, on a grid laid on the central meridian of a UTM zone at 47° N.
#include <filesystem>
#include <fstream>
#include <sstream>

#include "bench/peers/peers.hpp"
#include "bench/peers/scratch_folder.hpp"
#include "bench/reference/geometry.hpp"
#include "bench/suite/pipeline.hpp"
#include "bench/suite/timing.hpp"
#include "cuda/core/algorithms.hpp"

namespace firn::bench {
namespace {

constexpr double latitude_deg = 47;
constexpr double northing_m = 5'205'164;
constexpr int directions = 8;

/// A location in a folder of its own.
class Grass {
 public:
  explicit Grass(const Grid& grid) : grid_(grid) {}

  [[nodiscard]] bool is_installed() const { return scratch_.has("grass"); }

  void import(const std::string& name, const Values& values) {
    std::ofstream file(folder_ + "/" + name, std::ios::binary);
    for (int row = grid_.rows - 1; row >= 0; --row)
      file.write(reinterpret_cast<const char*>(&values[row * grid_.columns]), row_bytes());
    const double half_width_m = 0.5 * grid_.columns * grid_.cell_m;
    const double half_height_m = 0.5 * grid_.rows * grid_.cell_m;
    imports_ << std::fixed << "r.in.bin -f bytes=4 input=" << name << " output=" << name
             << " rows=" << grid_.rows << " cols=" << grid_.columns << " west=" << 500'000 - half_width_m
             << " east=" << 500'000 + half_width_m << " south=" << northing_m - half_height_m
             << " north=" << northing_m + half_height_m << "\ng.region raster=" << name << "\n";
  }

  /// Only `timed` counts as the peer's work. Returns the maps one after another.
  Values run(const std::string& timed, const std::string& after, const std::vector<std::string>& maps,
             Peer& peer) const {
    std::string job = imports_.str() + ScratchFolder::timer + timed + "\n" + after + "\n";
    for (const std::string& map : maps)
      job += "r.out.bin -f bytes=4 null=nan input=" + map + " output=" + map + ".out\n";
    std::ofstream(folder_ + "/job") << job;
    const double seconds =
        median_seconds(1, [&] { scratch_.run("grass --tmp-location EPSG:32610 --exec sh -e job", peer); });
    peer.setup_s = seconds - peer.seconds;
    Values all;
    for (const std::string& map : maps) {
      Values values(grid_.size(), unknown);
      std::ifstream file(folder_ + "/" + map + ".out", std::ios::binary);
      for (int row = grid_.rows - 1; row >= 0; --row)
        file.read(reinterpret_cast<char*>(&values[row * grid_.columns]), row_bytes());
      all = joined(std::move(all), values);
    }
    return all;
  }

 private:
  [[nodiscard]] std::streamsize row_bytes() const { return std::streamsize{sizeof(float)} * grid_.columns; }

  Grid grid_;
  ScratchFolder scratch_;
  std::string folder_ = scratch_.path();
  std::ostringstream imports_;
};

/// Cells for which GRASS has no result count as agreeing only if their ground is unknown.
Values where_known(Values values, const Raster& heights_m) {
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (!is_known(heights_m.values[index % heights_m.values.size()])) values[index] = unknown;
  }
  return values;
}

Case horizon_case(const Backend& backend, const Terrain& terrain, const Raster& heights_m,
                  const std::shared_ptr<Grass>& grass) {
  const auto peer = std::make_shared<Peer>("r.horizon");
  const auto swept = std::make_shared<std::array<Buffer<float>, directions>>();
  // r.horizon turns anticlockwise from east, and gives no angle below level.
  return {"horizons",
          [=] {
            for (int step = 0; step < directions; ++step)
              swept->at(step) =
                  horizon_tangents(backend, terrain, pi / 2 - 2 * pi * static_cast<float>(step) / directions);
          },
          [=] {
            Values angles_deg;
            for (const Buffer<float>& tangents : *swept)
              angles_deg = joined(std::move(angles_deg), tangents.read());
            for (float& value : angles_deg) value = std::atan(larger(0.0F, value)) / rad_per_deg;
            return where_known(angles_deg, heights_m);
          },
          [=] {
            Values angles_deg =
                grass->run("r.horizon -d elevation=height step=45 output=h", "",
                           {"h_000", "h_045", "h_090", "h_135", "h_180", "h_225", "h_270", "h_315"}, *peer);
            for (float& value : angles_deg) value = larger(value, 0.0F);
            return where_known(angles_deg, heights_m);
          },
          to_within({.absolute = 0.5, .share = 0.95, .unit = "deg"}),
          {1.0 * heights_m.grid.size(), "cells"},
          false,
          peer};
}

/// The middle of each hour of the June solstice, weighted as r.sun's manual gives the beam for a Linke
/// turbidity of 3.
std::vector<SunSample> hourly_suns(double height_m) {
  const double latitude = radians(latitude_deg);
  const double declination = radians(23.44);
  std::vector<SunSample> suns;
  for (int hour = 0; hour < 24; ++hour) {
    const double angle = radians(15 * (hour - 11.5));
    const double up = std::sin(latitude) * std::sin(declination) +
                      std::cos(latitude) * std::cos(declination) * std::cos(angle);
    if (up <= 0) continue;
    const double north = std::cos(latitude) * std::sin(declination) -
                         std::sin(latitude) * std::cos(declination) * std::cos(angle);
    const double mass =
        std::exp(-height_m / 8434.5) / (up + 0.50572 * std::pow(degrees(std::asin(up)) + 6.07995, -1.6364));
    const double rayleigh =
        1 / (6.6296 + mass * (1.7513 + mass * (-0.1202 + mass * (0.0065 - mass * 0.00013))));
    suns.push_back({static_cast<float>(std::atan2(-std::cos(declination) * std::sin(angle), north)),
                    static_cast<float>(std::asin(up)),
                    static_cast<float>(std::exp(-0.8662 * 3 * mass * rayleigh))});
  }
  return suns;
}

/// Both are given the same slopes, and both results are shares of the light on flat open ground.
Case sun_case(const Backend& backend, const Terrain& terrain, const Raster& heights_m,
              const std::shared_ptr<Grass>& grass) {
  const reference::Land land(terrain, backend.threads);
  Values slope_deg(land.height_m.size());
  Values aspect_deg(slope_deg.size());
  reference::for_each_node(land, [&](const Grid& grid, int column, int row, int index) {
    const reference::Triple normal = reference::normal_at(land, grid, column, row);
    slope_deg[index] = static_cast<float>(degrees(std::acos(normal.z)));
    aspect_deg[index] = static_cast<float>(180 + degrees(std::atan2(-normal.y - 1e-12, -normal.x)));
  });
  grass->import("slope", slope_deg);
  grass->import("aspect", aspect_deg);
  const Census census = take_census(backend, terrain.height_m);
  const auto peer = std::make_shared<Peer>("r.sun", backend.threads);
  const auto exposure = std::make_shared<SkyExposure>();
  const std::string sun =
      "r.sun elevation=height day=172 step=1 linke_value=3 nprocs=" + std::to_string(backend.threads);
  return {"insolation",
          [=, suns = hourly_suns((census.lowest + census.highest) / 2)] {
            *exposure = expose_to_sky(backend, terrain, suns, static_cast<int>(SnowModel().horizon_bearings));
          },
          [=] { return where_known(exposure->insolation.read(), heights_m); },
          [=] {
            return where_known(
                grass->run(sun + " slope=slope aspect=aspect beam_rad=beam",
                           sun + " -p beam_rad=flat\nr.mapcalc 'share = beam / flat'", {"share"}, *peer),
                heights_m);
          },
          to_within({.relative = 0.03, .share = 0.95}),
          {1.0 * heights_m.grid.size(), "cells"},
          false,
          peer};
}

}  // namespace

std::vector<Case> grass_cases(const Backend& backend, const Raster& heights_m) {
  const auto grass = std::make_shared<Grass>(heights_m.grid);
  if (!grass->is_installed()) return {};
  grass->import("height", heights_m.values);
  const Terrain terrain = make_terrain(backend, {heights_m});
  return {horizon_case(backend, terrain, heights_m, grass), sun_case(backend, terrain, heights_m, grass)};
}

}  // namespace firn::bench
