// From a G-buffer to a picture.
#pragma once

#include <cstdint>

#include "cuda/air/daylight.hpp"
#include "cuda/cast/gbuffer.hpp"
#include "cuda/light/appearance.hpp"
#include "cuda/light/film.hpp"

namespace firn {

/// Radiance for each pixel, exposed so that about 1 is white: sun, sky light and haze on the materials.
FIRN_STAGE(shade_physical, Buffer<Rgb>(const Backend&, const GBuffer&, const Daylight&, const Materials&));

/// The parts of that radiance for some of the pixels, under each of the lights in turn.
FIRN_STAGE(shading_terms, Buffer<Appearance>(const Backend&, const GBuffer&, const std::vector<Daylight>&,
                                             const Materials&, const Buffer<int>& pixels));

/// Grey relief, lit from the upper left of the view, with ice tinted blue.
FIRN_STAGE(shade_relief, Buffer<Rgb>(const Backend&, const GBuffer&));

/// Distance as lightness on a logarithmic scale: the nearest ground is white, and the sky black.
FIRN_STAGE(shade_depth,
           Buffer<Rgb>(const Backend&, const Buffer<float>& distance_m, float nearest_m, float farthest_m));

/// Adds `share` of a pass to a picture. An empty picture starts from black, and becomes the pass itself if
/// that is all of it.
FIRN_STAGE(add_pass, void(const Backend&, const Buffer<Rgb>& pass, float share, Buffer<Rgb>& picture));

/// sRGB bytes, through a film or straight.
FIRN_STAGE(develop, Buffer<Pixel>(const Backend&, const Buffer<Rgb>& picture, const Film&));
FIRN_STAGE(encode_srgb, Buffer<Pixel>(const Backend&, const Buffer<Rgb>& picture));

/// Through a film, with a dither of up to half a level, so that a smooth sky shows no bands. The picture is
/// `width` pixels wide, and this part of it starts at `first_row`.
FIRN_STAGE(develop_dithered,
           Buffer<Pixel>(const Backend&, const Buffer<Rgb>& picture, const Film&, int width, int first_row));

/// Through a film, as sRGB levels from 0 to 65,535.
FIRN_STAGE(develop_deep, Buffer<Rgb>(const Backend&, const Buffer<Rgb>& picture, const Film&));

/// The colour that a picture would give each look, with its radiance times `exposure`.
FIRN_STAGE(model_colours, Buffer<Lab>(const Backend&, const Buffer<Appearance>& looks, const Materials&,
                                      const Film&, float exposure));

}  // namespace firn
