// The public datasets that firn reads by name.
#pragma once

#include "host/terrain/remote_tile.hpp"
#include "host/terrain/service_names.hpp"

namespace firn {

/// A dataset's tiles, each opened when it is first needed.
class Service {
 public:
  /// `origin` is the place that matters most.
  Service(const ServiceFacts& facts, LatLon origin, Context context)
      : facts_(facts), origin_(origin), context_(std::move(context)) {}
  virtual ~Service() = default;
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;

  [[nodiscard]] const ServiceFacts& facts() const { return facts_; }
  /// Those that a box may touch, the ones that should win first. A note names any gap.
  virtual std::vector<MapFile> tiles_over(const Frame& frame, const Box& box_m) = 0;

 protected:
  const std::optional<MapFile>& open(const Remote& remote);

  const ServiceFacts& facts_;
  LatLon origin_;
  Context context_;

 private:
  std::map<std::string, std::optional<MapFile>> opened_;
};

std::shared_ptr<Service> open_service(const ServiceFacts& facts, LatLon origin, const Context& context);
std::shared_ptr<Service> open_lidar(const ServiceFacts& facts, LatLon origin, const Context& context);

}  // namespace firn
