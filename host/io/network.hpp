// Where remote data comes from, and a run's account of it.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

namespace firn {

struct Urls {
  std::string usgs = "https://prd-tnm.s3.amazonaws.com/StagedProducts/Elevation";
  std::string lidar_catalogue = "https://tnmaccess.nationalmap.gov/api/v1/products";
  std::string copernicus = "https://copernicus-dem-30m.s3.amazonaws.com";
  std::string copernicus_90 = "https://copernicus-dem-90m.s3.amazonaws.com";
  std::string worldcover = "https://esa-worldcover.s3.eu-central-1.amazonaws.com/v200/2021/map";
  std::string commons = "https://commons.wikimedia.org/w/api.php";
};

struct NetworkSettings {
  Urls urls;
  bool offline = false;
  bool recheck = false;  ///< ask again for what a server did not have
  int timeout_s = 15;
  int retries = 3;
  float backoff_s = 1;
  std::string contact;
};

/// Sizes are those of tiles' blocks, without their headers.
struct Ledger {
  bool pretending = false;  ///< blocks that the cache lacks are counted, and read as level ground
  std::set<std::string> wanted;
  double wanted_bytes = 0;
  double fetched_bytes = 0;
  std::map<std::string, std::string> unkept;  ///< downloads that no cache could take
};

struct Network {
  NetworkSettings settings;
  std::string fetch_command = "firn fetch";  ///< that gets all that this run needs
  std::shared_ptr<Ledger> ledger = std::make_shared<Ledger>();
};

}  // namespace firn
