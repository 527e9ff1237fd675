// A web server on the loopback address that stands in for every service, with range requests and faults to
// order.
#pragma once

#include <atomic>
#include <thread>

#include "tests/support/workspace.hpp"

namespace httplib {
class Server;
}

namespace firn {

class Mirror {
 public:
  /// Any other fault is an HTTP status.
  enum Fault : std::int8_t { none = 0, stall = -1, cut = -2 };
  struct Request {
    int number;
    std::string path;
    std::map<std::string, std::string> query;
    std::string agent;
  };

  /// It serves the folder mirror/. `fault` is asked about each request, and `page` may answer one in place of
  /// a file.
  Mirror();
  ~Mirror() { stop(); }
  Mirror(const Mirror&) = delete;
  Mirror& operator=(const Mirror&) = delete;
  void stop();

  [[nodiscard]] std::string url(const std::string& path) const;
  /// Points every service here, and makes retries quick.
  [[nodiscard]] std::string flags() const;

  static Path usgs_tile(const std::string& name);
  static Path copernicus_tile(const std::string& name, bool coarse = false);
  static Path worldcover_tile(const std::string& name);
  /// Warps files, coarsest first, into a cloud-optimised GeoTIFF as gdalwarp does.
  static void cut_tile(const std::vector<Path>& sources, const Path& tile, const std::string& options);

  std::function<int(const Request&)> fault = [](const Request&) { return none; };
  std::function<std::string(const Request&)> page = [](const Request&) { return ""; };
  std::atomic<int> requests = 0;
  std::atomic<std::size_t> bytes = 0;

 private:
  std::shared_ptr<httplib::Server> server_;
  int port_;
  std::thread thread_;
};

}  // namespace firn
