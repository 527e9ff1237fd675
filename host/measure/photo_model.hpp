// What the models of snow and light say that a photo's pixels should show.
#pragma once

#include "cuda/measure/ground_reading.hpp"
#include "host/measure/photo_view.hpp"
#include "host/view/lighting.hpp"

namespace firn {

/// What calibration tries besides the radiometry.
struct SunAndSnowline {
  SunPosition sun;
  double snowline_m = 0;
};

struct LitGround {
  SunAndSnowline under;
  GBuffer gbuffer;
  WinterLook winter;
  bool has_rough_air = false;
};

/// All that stays the same while a photo is calibrated. Its trials make no notes.
struct PhotoModel {
  const PhotoView& photo;
  const std::vector<PixelReading>& readings;
  const Landscape& land;
  Winter winter;
  SeasonOptions season;
  DetailOptions detail;
  Backend backend;
  KnownGround known{};  ///< what the photo shows, in place of the models' guesses
  Recent<Daylight> air_tables{};
  Recent<LitGround> lit{};
  Recent<LitGround> relit{};

  /// If `only` lists pixels, no others are right.
  [[nodiscard]] LitGround light(SunAndSnowline under, const std::vector<int>& only = {}) const;
  /// The same, but much faster for a new sun, and always of the same pixels. It lasts until the next such
  /// call.
  [[nodiscard]] LitGround relight(SunAndSnowline under, const std::vector<int>& pixels) const;

  void know(KnownGround ground);
  /// A photo's surface, with what it teaches this model.
  [[nodiscard]] KnownGround lessons(const PhotoSurface& surface, SunAndSnowline under) const;
  /// With none of the photo's snow, for a test of the model's.
  [[nodiscard]] PhotoModel with_modelled_snow() const;

  /// The pixels under each one's air in turn, with the first one's albedos.
  [[nodiscard]] Buffer<Appearance> terms(const LitGround& ground, const std::vector<Radiometry>& radiometries,
                                         const std::vector<int>& pixels) const;
};

}  // namespace firn
