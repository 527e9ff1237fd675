// firn as a library. With errors.hpp, this is all of its public interface.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "firn/errors.hpp"

namespace firn {

/// The keys and values of a scene file, as text; `firn help settings` lists them. `dem` and the like may
/// repeat.
using Keys = std::multimap<std::string, std::string>;

struct FIRN_API SnowCover {
  int columns = 0;
  int rows = 0;
  double cell_m = 0;
  /// On the finest grid, with the southern row first. NaN where the ground is unknown.
  std::vector<float> depth_m;
  std::vector<float> cover;  ///< from 0 to 1
  double snowline_m = 0;
};

struct FIRN_API Picture {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgb;            ///< sRGB, top row first
  std::vector<float> distance_m;            ///< infinity for sky, and NaN for unknown ground
  std::map<std::string, std::string> tags;  ///< the version, settings and credits, which `save` stores

  /// As PNG, JPEG or TIFF, by its extension.
  void save(const std::filesystem::path& path) const;
};

/// Degrees and metres, as in camera.json.
struct FIRN_API FittedCamera {
  double lat = 0;
  double lon = 0;
  double altitude = 0;
  double heading = 0;
  double pitch = 0;
  double roll = 0;
  double hfov = 0;
  double k1 = 0;
  std::string verdict;  ///< confident, ambiguous or failed
  std::string reason;
  Keys view;  ///< renders what the photo shows
};

/// Terrain, with the snow that all its views share. Use one from one thread at a time. Bad input throws
/// InputError. A call's keys lie over those of the constructor, and may not change the terrain.
class FIRN_API Mountain {
 public:
  explicit Mountain(const Keys& keys);
  Mountain(Mountain&&) noexcept;
  Mountain& operator=(Mountain&&) noexcept;
  ~Mountain();

  /// The winter is prepared when it is first needed, and again only if its keys change. Each season is cheap.
  SnowCover snow(const Keys& season = {});
  Picture render(const Keys& view);
  FittedCamera fit(const std::filesystem::path& photo, const Keys& hints = {});

  /// What has been assumed or repaired so far.
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace firn
