#include "host/maps/legend.hpp"

#include <fmt/format.h>

#include "host/io/canvas.hpp"

namespace firn {

Pixel colour_on(ColourScale scale, float share) {
  // Viridis is van der Walt and Smith's, and the blues and the diverging scale are Brewer's.
  static const std::array<std::vector<unsigned>, 4> stops{
      {{0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C, 0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725},
       {0x000000, 0xFFFFFF},
       {0xF7FBFF, 0xC6DBEF, 0x6BAED6, 0x2171B5, 0x08306B},
       {0xB2182B, 0xEF8A62, 0xFDDBC7, 0xF7F7F7, 0xD1E5F0, 0x67A9CF, 0x2166AC}}};
  const std::vector<unsigned>& colours = stops.at(static_cast<std::size_t>(scale));
  const float place = saturate(share) * static_cast<float>(colours.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), colours.size() - 2);
  const auto channel = [&](unsigned shift) {
    return static_cast<std::uint8_t>(std::lround(mix(static_cast<float>(colours[below] >> shift & 255U),
                                                     static_cast<float>(colours[below + 1] >> shift & 255U),
                                                     place - static_cast<float>(below))));
  };
  return {channel(16), channel(8), channel(0)};
}

Image with_legend(const Image& picture, const Legend& legend) {
  constexpr Pixel white{255, 255, 255};
  constexpr float bar_lines = 14;
  const float line_px = std::max(9.0F, static_cast<float>(std::min(picture.width, 2 * picture.height)) / 70);
  const float lines = 1.3F * static_cast<float>(legend.classes.empty() ? 3 : legend.classes.size() + 1);
  const Vec2 corner_px{1.5F * line_px, static_cast<float>(picture.height) - (lines + 1.3F) * line_px};
  const auto at = [&](float across, float down) { return corner_px + Vec2{across, down} * line_px; };
  Canvas canvas(picture);
  canvas.line({at(-0.6F, lines / 2), at(bar_lines + 0.6F, lines / 2)}, {0, 0, 0}, (lines + 0.8F) * line_px,
              0.55F);
  canvas.text(legend.title, at(0, 0.9F), {line_px, white, 0, false, bar_lines * line_px});
  for (float down = 2; const auto& [name, colour] : legend.classes) {
    canvas.line({at(0, down), at(1.5F, down)}, colour, line_px);
    canvas.text(name, at(2, down + 0.35F), {line_px, white, 0, false, (bar_lines - 2) * line_px});
    down += 1.3F;
  }
  if (!legend.classes.empty()) return canvas.image();
  Image bar{static_cast<int>(bar_lines * line_px), static_cast<int>(line_px)};
  for (int pixel = 0; pixel < bar.width * bar.height; ++pixel)
    bar.pixels.push_back(
        colour_on(legend.scale, static_cast<float>(pixel % bar.width) / static_cast<float>(bar.width - 1)));
  if (const Vec2 start_px = at(0, 1.5F); start_px.y >= 0 && start_px.x < static_cast<float>(picture.width))
    canvas.paste(bar, static_cast<int>(start_px.x), static_cast<int>(start_px.y));
  for (const float share : {0.0F, 0.5F, 1.0F}) {
    canvas.text(fmt::format("{:.5g}", std::lerp(legend.range.low, legend.range.high, share)),
                at(share * bar_lines, 3.7F), {line_px, white, share});
  }
  return canvas.image();
}

}  // namespace firn
