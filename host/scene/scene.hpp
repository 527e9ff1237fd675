// Everything that a user can set, read and checked. options.cpp names and describes each field.
#pragma once

#include "cuda/erosion/erosion.hpp"
#include "cuda/paint/paint.hpp"
#include "cuda/snow/snow.hpp"
#include "host/light/moment.hpp"
#include "host/scene/places.hpp"
#include "host/terrain/map_writer.hpp"
#include "host/terrain/rings.hpp"

namespace firn {

inline constexpr std::array<const char*, material_count> material_names{"ice",    "rock",  "scree", "meadow",
                                                                        "forest", "water", "snow"};

struct RunSettings {
  bool json = false;
  std::string backend = "auto";
  int threads = 0;
  std::string cache_dir;
  bool no_cache = false;
  NetworkSettings network;
  std::optional<double> keep_mb;
  bool dry_run = false;
  std::string out;
};

struct Interval {
  double low = 0;
  double high = 0;
};

struct Size {
  int width = 0;
  int height = 0;
};

struct ViewSettings {
  std::optional<Place> at;
  std::optional<Place> look_at;
  float eye_height_m = 1.7F;
  std::optional<double> heading_deg;
  std::optional<double> pitch_deg;
  std::optional<double> roll_deg;
  std::optional<Interval> hfov_deg;
  std::optional<Size> size;
  std::optional<double> k1;
  std::optional<double> centre_x;  ///< the principal point, as a share of the width
  std::optional<double> centre_y;
  bool panorama = false;
};

struct PictureSettings {
  std::string style = "physical";
  int supersample = 0;  ///< 0 leaves it to the style
  float exposure_stops = 0;
  Film film;
  float vignette = 0;
  float canopy_m = 0;
  std::optional<double> detail_m;
  PaintModel paint;
  std::string debug_view;
  int scale = 1;
  std::string pair;
  std::string linear;
  std::string gbuffer;
};

struct MapSettings {
  std::optional<GeoBox> bbox;
  std::optional<double> cell_m;
  std::string observed;
};

/// Shares of an image's width and height.
struct Region {
  double left = 0;
  double top = 0;
  double right = 1;
  double bottom = 1;

  [[nodiscard]] bool holds(double x, double y) const {
    return x >= left && x < right && y >= top && y < bottom;
  }
};

struct FitSettings {
  std::string photo;
  std::vector<std::string> points;
  std::string points_file;
  std::string points_crs;
  Region region;
  std::string mask;
  float snap_m = 0;
  bool crop = false;
  bool free_centre = false;
  bool ignore_exif = false;
  std::string score = "combined";
  float radius_km = 3;
  float step_m = 300;
};

struct NamedBox {
  std::string name;
  Region region;
};

struct MeasureSettings {
  std::vector<NamedBox> boxes;
};

struct SheetSettings {
  std::string title;
  std::vector<std::string> peaks;
  std::vector<double> distances_km;
  std::vector<std::string> seasons;
  std::vector<std::string> lights;
  std::optional<Place> seen_from;
};

struct SwaleModel {
  float area_m2 = 500;
  float depth_m = 0.5F;
  float width_m = 5;
};

struct StrataModel {
  float thickness_m = 0;
  float ledge_share = 0.55F;
  float dip_deg = 4;
};

struct LandformSettings {
  std::string check;
  float size_m = 260;
  int nodes = 513;
  float base_m = 1200;
  float tilt_deg = 0;
  float falls_to_deg = 180;
  float variety = 0.2F;
  float hills_m = 0;
  float smoothing = 1;
  bool drained = true;
  Vec2 eye_m{unknown, unknown};
  NoiseModel noise;
  StrataModel strata;
  ThermalModel thermal;
  DropletModel droplets;
  SwaleModel swales;
};

struct ViewerSettings {
  std::string look = "ridges";
  std::string palette = "print";
  float exaggeration = 1;
  float budget_mb = 10;
};

struct Scene {
  RunSettings run;
  TerrainSources terrain;
  std::optional<Place> subject;
  Reach reach;
  ViewSettings view;
  std::optional<CivilTime> time;
  std::optional<Moment> moment;
  std::optional<SunPosition> sun;
  AirModel air;
  Materials materials;
  std::optional<double> snowline_m;
  std::optional<double> summer;
  std::optional<double> treeline_m;
  SnowModel snow;  ///< its wind is from true north here
  MeltModel melt;
  CoverModel cover;
  PictureSettings picture;
  MapSettings map;
  FitSettings fit;
  MeasureSettings measure;
  SheetSettings sheet;
  LandformSettings landform;
  ViewerSettings viewer;
};

}  // namespace firn
