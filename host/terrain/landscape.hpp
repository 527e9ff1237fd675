// All the ground that a site's maps describe, in one frame.
#pragma once

#include <optional>

#include "cuda/erosion/erosion.hpp"
#include "cuda/terrain/cover.hpp"
#include "host/terrain/tiers.hpp"

namespace firn {

class CoverMap;

class Landscape {
 public:
  /// Opens the maps, and reads no heights yet. The DEMs may not be recipes. `storage` keeps any maps that are
  /// in memory alive. A longer reach serves only a reader that corrects the frame's scale.
  Landscape(const SiteOptions& sources, int threads, const Downloads& downloads,
            std::shared_ptr<const void> storage = nullptr, float reach_m = Frame::reach_m);

  [[nodiscard]] const SiteOptions& sources() const { return sources_; }
  [[nodiscard]] const Frame& frame() const { return frame_; }
  /// Finest first.
  [[nodiscard]] const std::vector<Tier>& tiers() const { return tiers_; }
  [[nodiscard]] Box bounds_m() const;
  [[nodiscard]] const std::vector<std::string>& credits() const { return credits_; }

  /// The finest tier with data wins, and is blended into the next at its edge.
  [[nodiscard]] Raster heights_m(const Grid& grid) const;
  /// As a cast from there finds it; unknown if no file covers it.
  [[nodiscard]] float ground_m(Vec2 position_m) const;
  /// Whether it is within a file's extent, even if in a void.
  [[nodiscard]] bool has_file_at(Vec2 position_m) const;
  /// The highest known node within `reach_m`; its height is unknown if there is none.
  [[nodiscard]] Vec3 highest_near(Vec2 position_m, float reach_m) const;
  /// The spacing of the finest tier that a box touches.
  [[nodiscard]] float cell_at(const Box& box_m) const;
  /// The highest point of the finest tier's core.
  [[nodiscard]] Vec3 summit() const;

  /// As `complete_cover` takes it.
  [[nodiscard]] std::vector<CoverShares> mapped_cover(const Grid& grid) const;
  void map_cover(const Grid& grid, std::span<CoverShares> shares) const;

  /// Of all that its heights and cover depend on. There is none unless they come from local files alone.
  [[nodiscard]] std::optional<std::string> content_digest(const Cache& cache) const;

  [[nodiscard]] bool has_cover_map() const;
  /// Empty if the site has no detail map.
  [[nodiscard]] std::vector<GroundDetail> mapped_detail(const Grid& grid) const;

 private:
  struct OpenFiles {
    std::vector<std::shared_ptr<Dem>> dems;
    std::shared_ptr<DatumWatch> datums;
  };
  static OpenFiles open_files(const SiteOptions& sources, int threads, Report& report);
  Landscape(const OpenFiles& files, const SiteOptions& sources, int threads, const Downloads& downloads,
            std::shared_ptr<const void> storage, float reach_m);

  /// How far the next finer tier lies above this one, if that is one clear offset; and else 0.
  [[nodiscard]] float offset_from_finer_m(std::size_t level) const;
  [[nodiscard]] Raster tier_heights_m(std::size_t level, const Grid& grid) const;

  mutable std::map<std::size_t, float> offsets_m_;
  std::chrono::system_clock::time_point opened_ = std::chrono::system_clock::now();
  std::shared_ptr<const void> storage_;
  SiteOptions sources_;
  int threads_;
  Report* report_;
  std::shared_ptr<DatumWatch> datums_;
  Frame frame_;
  std::vector<Tier> tiers_;
  std::shared_ptr<CoverMap> cover_;
  std::vector<std::string> credits_;
};

}  // namespace firn
