#include "host/io/gdal.hpp"

#include <fmt/format.h>
#include <ogr_srs_api.h>

#include <atomic>
#include <cmath>
#include <mutex>
#include <span>

#include "firn/errors.hpp"
#include "host/io/bundle.hpp"
#include "host/io/text.hpp"

namespace firn {
namespace {

void copy_dataset(GDALDataset& dataset, const std::string& name, const std::string& driver,
                  const std::vector<std::string>& options, const std::map<std::string, std::string>& tags) {
  for (const auto& [tag, text] : tags) dataset.SetMetadataItem(tag.c_str(), text.c_str());
  CPLStringList option_list;
  for (const std::string& option : options) option_list.AddString(option.c_str());
  GDALDriver* writer = GetGDALDriverManager()->GetDriverByName(driver.c_str());
  if (writer == nullptr) throw std::runtime_error(fmt::format("this GDAL has no {} driver", driver));
  const CPLConfigOptionSetter no_side_files("GDAL_PAM_ENABLED", "NO", false);
  CPLErrorReset();
  Dataset copy(writer->CreateCopy(name.c_str(), &dataset, FALSE, option_list.List(), nullptr, nullptr));
  const bool created = copy != nullptr;
  copy.reset();
  require_gdal(created ? CPLGetLastErrorType() : CE_Failure);
}

/// As it is downloaded, a zip holds one map among its side files and its licence.
std::string map_in_zip(const std::string& path, const std::string& role) {
  const std::string root = "/vsizip/{" + path + "}/";
  const CPLStringList members(VSIReadDirRecursive(root.c_str()));
  std::vector<std::string> maps;
  for (const Path member : std::span(members.List(), members.size())) {
    if (!member.filename().string().starts_with('.') &&
        std::ranges::count(std::array{".shp", ".gpkg", ".geojson", ".kml", ".tif", ".tiff", ".asc"},
                           lower_case(member.extension().string())) > 0)
      maps.push_back(member);
  }
  if (maps.size() > 1)
    throw InputError(fmt::format("{} {} holds {}; unpack it, and give the one that is meant", role, path,
                                 joined(maps, ", ")));
  return maps.empty() ? path : root + maps.front();
}

}  // namespace

void start_gdal() {
  static std::once_flag started;
  std::call_once(started, [] {
    CPLSetErrorHandler(CPLQuietErrorHandler);
    // These reach only firn's own copies of the libraries. The environment may describe another package's.
    if (const std::optional<Path> proj = bundled("proj")) {
      OSRSetPROJSearchPaths(std::array<const char*, 2>{proj->c_str(), nullptr}.data());
      CPLSetConfigOption("GDAL_DATA", bundled("gdal").value().c_str());
      CPLSetConfigOption("GDAL_DRIVER_PATH", bundled("gdalplugins").value().c_str());
      if (CPLGetConfigOption("SSL_CERT_FILE", nullptr) == nullptr)
        CPLSetConfigOption("SSL_CERT_FILE", bundled("cacert.pem").value().c_str());
    }
    GDALAllRegister();
    // Conda turns on PROJ's download of datum grids, without which a node offline could then place no point.
    OSRSetPROJEnableNetwork(FALSE);
    // The default is a twentieth of the machine's memory, for each rank.
    constexpr int block_cache_bytes = 256 << 20;
    if (CPLGetConfigOption("GDAL_CACHEMAX", nullptr) == nullptr) GDALSetCacheMax(block_cache_bytes);
  });
}

Dataset open_dataset(const std::string& path, const std::string& role, unsigned kinds) {
  start_gdal();
  const std::string name =
      lower_case(path).ends_with(".zip") && !path.starts_with("/vsi") ? map_in_zip(path, role) : path;
  CPLErrorReset();
  Dataset dataset(GDALDataset::Open(name.c_str(), kinds | GDAL_OF_VERBOSE_ERROR));
  if (dataset) return dataset;
  const std::string reason = CPLGetLastErrorMsg();
  if (VSIStatBufL status; VSIStatL(path.c_str(), &status) != 0) {
    throw InputError(fmt::format("{} {} does not exist; check the path", role, path));
  }
  throw InputError(
      fmt::format("{} {} cannot be opened ({}); it may be cut off or of another kind, so fetch or "
                  "export it again",
                  role, path, reason));
}

Dataset memory_dataset(int columns, int rows, int bands, GDALDataType type) {
  start_gdal();
  Dataset dataset(
      GetGDALDriverManager()->GetDriverByName("MEM")->Create("", columns, rows, bands, type, nullptr));
  if (!dataset) throw std::bad_alloc();
  return dataset;
}

void add_float_band(GDALDataset& dataset, const std::string& name, const std::vector<float>& values) {
  CPLStringList options;
  options.SetNameValue("DATAPOINTER", fmt::format("{}", static_cast<const void*>(values.data())).c_str());
  require_gdal(dataset.AddBand(GDT_Float32, options.List()));
  GDALRasterBand* band = dataset.GetRasterBand(dataset.GetRasterCount());
  band->SetDescription(name.c_str());
  band->SetNoDataValue(std::nan(""));
}

void require_gdal(CPLErr status) {
  if (status >= CE_Failure) throw std::runtime_error(CPLGetLastErrorMsg());
}

void save_dataset(GDALDataset& dataset, const Path& path, const std::string& driver,
                  const std::vector<std::string>& options, const std::map<std::string, std::string>& tags) {
  write_atomically(path,
                   [&](const Path& temporary) { copy_dataset(dataset, temporary, driver, options, tags); });
}

MemoryFile::MemoryFile(const std::string& file_name, const std::string& bytes) {
  static std::atomic<int> made = 0;
  name = fmt::format("/vsimem/file-{}/{}", ++made, file_name);
  auto* copy = static_cast<GByte*>(CPLMalloc(bytes.size()));
  std::ranges::copy(bytes, copy);
  VSIFCloseL(VSIFileFromMemBuffer(name.c_str(), copy, bytes.size(), TRUE));
}

std::string read_memory_file(const std::string& name) {
  vsi_l_offset size = 0;
  const GByte* bytes = VSIGetMemFileBuffer(name.c_str(), &size, FALSE);
  return {bytes, bytes + size};
}

std::string encode_dataset(GDALDataset& dataset, const std::string& driver,
                           const std::vector<std::string>& options,
                           const std::map<std::string, std::string>& tags) {
  const std::string name = fmt::format("/vsimem/{}", static_cast<const void*>(&dataset));
  copy_dataset(dataset, name, driver, options, tags);
  vsi_l_offset size = 0;
  const std::unique_ptr<GByte, decltype(&VSIFree)> bytes(VSIGetMemFileBuffer(name.c_str(), &size, TRUE),
                                                         VSIFree);
  return {bytes.get(), bytes.get() + size};
}

std::string base64_text(std::string_view bytes) {
  const std::unique_ptr<char, decltype(&VSIFree)> text(
      CPLBase64Encode(static_cast<int>(bytes.size()), reinterpret_cast<const GByte*>(bytes.data())), VSIFree);
  return text.get();
}

std::string deflated(std::string_view bytes, int level) {
  std::size_t size = 0;
  const std::unique_ptr<void, decltype(&VSIFree)> packed(
      CPLZLibDeflate(bytes.data(), bytes.size(), level, nullptr, 0, &size), VSIFree);
  if (!packed) throw std::bad_alloc();
  return {static_cast<const char*>(packed.get()), size};
}

void inflate_into(std::string_view packed, std::span<std::byte> bytes) {
  if (CPLZLibInflate(packed.data(), packed.size(), bytes.data(), bytes.size(), nullptr) == nullptr)
    throw std::runtime_error("packed bytes are damaged");
}

}  // namespace firn
