// A landscape, and the costly things that all views of it share.
#pragma once

#include "host/snow/winter.hpp"

namespace firn {

/// Each part is made when it is first asked for, and then kept.
class PreparedSite {
 public:
  PreparedSite(Landscape land, const CoverModel& cover, Backend backend, Cache cache, Report& report)
      : land_(std::move(land)),
        cover_(cover),
        backend_(std::move(backend)),
        cache_(std::move(cache)),
        report_(&report) {}

  [[nodiscard]] const Landscape& land() const { return land_; }
  [[nodiscard]] PreparedSite with_treeline(double treeline_m) const {
    CoverModel cover = cover_;
    cover.treeline_m = static_cast<float>(treeline_m);
    return {land_, cover, backend_, cache_, *report_};
  }
  const SnowGrids& grids();
  /// The same or a part of them, with cover that is not mapped estimated from another treeline. It is not
  /// kept.
  [[nodiscard]] SnowGrids with_treeline(const SnowGrids& grids, double treeline_m) const;
  /// Only the last winter is kept, so asking for another model's ends the life of the one before.
  const Winter& winter(const SnowModel& model);
  /// One that holds at least these places. If it is not the whole site's, only the cache keeps it.
  Winter winter_around(const std::vector<Vec2>& places_m, const SnowModel& model);
  /// Takes a winter that another rank has prepared.
  void adopt(const SnowModel& model, PreparedSnow snow) { winter_ = {grids(), model, std::move(snow)}; }

 private:
  Landscape land_;
  CoverModel cover_;
  Backend backend_;
  Cache cache_;
  Report* report_;
  std::optional<SnowGrids> grids_;
  std::optional<Winter> winter_;
};

}  // namespace firn
