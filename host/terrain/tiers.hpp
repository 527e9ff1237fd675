// A site's files and services, grouped by resolution.
#pragma once

#include "host/geo/frame.hpp"
#include "host/io/downloads.hpp"

namespace firn {

class Dem;
class DatumWatch;
class Service;
struct ServiceFacts;

/// Files of about one resolution, which are joined edge to edge; or one service.
struct Tier {
  float cell_m = 0;
  Box bounds_m;
  std::vector<std::shared_ptr<Dem>> dems;  ///< single files and mosaics
  std::vector<Box> dem_bounds_m;
  std::shared_ptr<Service> service;
  double largest_void_m2 = infinity;  ///< that is filled; a larger one is left to a coarser tier

  /// Whether it goes on as far as any view.
  [[nodiscard]] bool boundless() const { return service && bounds_m.high.x >= Frame::reach_m; }
  /// Its bounds; or for a service, the square round the subject.
  [[nodiscard]] Box core_m() const;
  /// In its own vertical datum.
  [[nodiscard]] Raster heights_m(const Frame& frame, const Grid& grid, int threads, DatumWatch& datums,
                                 Report& report) const;
};

/// Finest first. Lidar brings the 10 m grid, for its gaps.
std::vector<const ServiceFacts*> services_in(const SiteOptions& sources);

/// It follows the finest file's pixels, unless a service is finer.
Frame choose_frame(const std::vector<std::shared_ptr<Dem>>& dems, const SiteOptions& sources);

/// Finest first. There is at least one.
std::vector<Tier> form_tiers(const std::vector<std::shared_ptr<Dem>>& dems, const SiteOptions& sources,
                             const Frame& frame, float reach_m, const Downloads& downloads);

}  // namespace firn
