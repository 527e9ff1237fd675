// All the ground that a scene's files describe, in one frame.
#pragma once

#include <optional>

#include "cuda/erosion/erosion.hpp"
#include "cuda/terrain/cover.hpp"
#include "host/io/context.hpp"
#include "host/terrain/frame.hpp"

namespace firn {

class Dem;
class CoverMap;
class MadeFiles;
class Service;

struct TerrainSources {
  std::vector<std::string> dems;  ///< files, services, or "demo"
  std::string fallback_crs;       ///< for every input that has none
  std::string z_unit;
  std::vector<std::string> covers;
  std::vector<std::string> glaciers;
  std::vector<std::string> credits;
  std::string detail;
  float reach_m = Frame::reach_m;  ///< more serves only a reader that corrects the frame's scale
};

/// Files of about one resolution, which are joined edge to edge; or one service.
struct Tier {
  float cell_m = 0;
  Box bounds_m;
  std::vector<std::shared_ptr<Dem>> dems;
  std::vector<Box> dem_bounds_m;
  std::shared_ptr<Service> service;
  double largest_void_m2 = infinity;  ///< that is filled; a larger one is left to a coarser tier

  /// Whether it goes on as far as any view.
  [[nodiscard]] bool boundless() const { return service && bounds_m.high.x >= Frame::reach_m; }
  /// Its bounds; or for a service, the square round the subject.
  [[nodiscard]] Box core_m() const;
};

class Landscape {
 public:
  /// `focus` is where detail matters most, if the finest file is too large to treat whole.
  Landscape(const TerrainSources& sources, std::optional<LatLon> focus, const Context& context);

  [[nodiscard]] const Frame& frame() const { return frame_; }
  /// Finest first.
  [[nodiscard]] const std::vector<Tier>& tiers() const { return tiers_; }
  [[nodiscard]] Box bounds_m() const;
  [[nodiscard]] const std::vector<std::string>& credits() const { return credits_; }

  /// The finest tier with data wins, and is blended into the next at its edge.
  [[nodiscard]] Raster heights_m(const Grid& grid) const;
  /// As a cast from there finds it; unknown if no file covers it.
  [[nodiscard]] float ground_m(Vec2 position_m) const;
  /// The highest known node within `reach_m`; its height is unknown if there is none.
  [[nodiscard]] Vec3 highest_near(Vec2 position_m, float reach_m) const;
  /// The spacing of the finest tier that a box touches.
  [[nodiscard]] float cell_at(const Box& box_m) const;
  /// The highest point of the finest tier's core.
  [[nodiscard]] Vec3 summit() const;

  /// As `complete_cover` takes it.
  [[nodiscard]] std::vector<CoverShares> mapped_cover(const Grid& grid) const;

  /// Empty if the scene has no detail map.
  [[nodiscard]] std::vector<GroundDetail> mapped_detail(const Grid& grid) const;

 private:
  Landscape(const std::shared_ptr<MadeFiles>& made, std::optional<LatLon> focus, const Context& context);
  Landscape(const std::vector<std::shared_ptr<Dem>>& dems, const std::shared_ptr<MadeFiles>& made,
            std::optional<LatLon> focus, const Context& context);

  std::shared_ptr<MadeFiles> made_;
  Context context_;
  Frame frame_;
  std::vector<Tier> tiers_;
  std::shared_ptr<CoverMap> cover_;
  std::vector<std::string> credits_;
};

}  // namespace firn
