#include "tests/support/mirror.hpp"

#include <fmt/format.h>
#include <gdal_utils.h>
#include <httplib.h>

#include "host/io/gdal.hpp"

namespace firn {

Mirror::Mirror()
    : server_(std::make_shared<httplib::Server>()), port_(server_->bind_to_any_port("127.0.0.1")) {
  setenv("no_proxy", "127.0.0.1", 1);
  server_->set_keep_alive_timeout(1);
  server_->set_tcp_nodelay(true);
  server_->Get(".*", [this, root = std::filesystem::absolute("mirror").string()](
                         const httplib::Request& asked, httplib::Response& response) {
    const Request request{requests++,
                          asked.path,
                          {asked.params.begin(), asked.params.end()},
                          asked.get_header_value("User-Agent")};
    const int trouble = fault(request);
    if (trouble == stall) std::this_thread::sleep_for(std::chrono::milliseconds(2500));
    const std::string text = page(request);
    const Path file = root + asked.path;
    if (trouble > 0 || trouble == stall || (text.empty() && !is_regular_file(file))) {
      response.status = trouble > 0 ? trouble : trouble == stall ? 504 : 404;
      return;
    }
    const std::size_t size = text.empty() ? file_size(file) : text.size();
    // As real servers do, it ends a range that runs past the file.
    for (httplib::Range& range : const_cast<httplib::Request&>(asked).ranges)
      range.second = std::min<ssize_t>(range.second, static_cast<ssize_t>(size) - 1);
    response.set_content_provider(
        size, "application/octet-stream",
        [=, this](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
          const std::size_t count = trouble == cut ? length * (1 + request.number % 7) / 32 : length;
          std::string part = text.empty() ? std::string(count, '\0') : text.substr(offset, count);
          if (text.empty())
            std::ifstream(file, std::ios::binary)
                .seekg(static_cast<std::streamoff>(offset))
                .read(part.data(), std::ssize(part));
          bytes += count;
          return sink.write(part.data(), count) && trouble != cut;
        });
  });
  thread_ = std::thread([this] { server_->listen_after_bind(); });
  while (!server_->is_running()) std::this_thread::yield();
}

void Mirror::stop() {
  server_->stop();
  if (thread_.joinable()) thread_.join();
}

std::string Mirror::url(const std::string& path) const {
  return fmt::format("http://127.0.0.1:{}/{}", port_, path);
}

std::string Mirror::flags() const {
  std::string line = " --set network.backoff_s=0.01";
  for (const char* name : {"3dep", "lidar_catalogue", "copernicus", "copernicus_90", "worldcover", "commons"})
    line += fmt::format(" --set url.{}={}", name, url(name));
  return line;
}

Path Mirror::usgs_tile(const std::string& name) {
  return fmt::format("mirror/3dep/13/TIFF/current/{0}/USGS_13_{0}.tif", name);
}

Path Mirror::copernicus_tile(const std::string& name, bool coarse) {
  return fmt::format("mirror/copernicus{0}/Copernicus_DSM_COG_{1}_{2}_DEM/Copernicus_DSM_COG_{1}_{2}_DEM.tif",
                     coarse ? "_90" : "", coarse ? 30 : 10, name);
}

Path Mirror::worldcover_tile(const std::string& name) {
  return fmt::format("mirror/worldcover/ESA_WorldCover_10m_2021_v200_{}_Map.tif", name);
}

void Mirror::cut_tile(const std::vector<Path>& sources, const Path& tile, const std::string& options) {
  std::vector<Dataset> opened;
  std::vector<GDALDatasetH> handles;
  for (const Path& source : sources)
    handles.push_back(opened.emplace_back(open_dataset(source, "", GDAL_OF_RASTER)).get());
  const std::unique_ptr<GDALWarpAppOptions, decltype(&GDALWarpAppOptionsFree)> parsed(
      GDALWarpAppOptionsNew(
          CPLStringList(CSLTokenizeString(("-of MEM -wm 1500 -wo NUM_THREADS=ALL_CPUS " + options).c_str()))
              .List(),
          nullptr),
      GDALWarpAppOptionsFree);
  const Dataset warped(GDALDataset::FromHandle(
      GDALWarp("", nullptr, static_cast<int>(handles.size()), handles.data(), parsed.get(), nullptr)));
  require_gdal(warped ? CE_None : CE_Failure);
  const bool codes = warped->GetRasterBand(1)->GetRasterDataType() == GDT_Byte;
  save_dataset(*warped, tile, "COG",
               {"COMPRESS=DEFLATE", "LEVEL=1", "NUM_THREADS=ALL_CPUS", "PREDICTOR=YES",
                codes ? "RESAMPLING=MODE" : "RESAMPLING=AVERAGE"},
               {});
}

}  // namespace firn
