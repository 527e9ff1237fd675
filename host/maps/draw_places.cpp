#include "host/io/canvas.hpp"
#include "host/maps/project_places.hpp"

namespace firn {

Image draw_places(const Image& picture, const CameraModel& camera, const FeatureTable& places,
                  const std::vector<LocatedRow>& rows, Pixel colour, bool shows_hidden) {
  constexpr std::size_t most_labels = 200;
  constexpr Pixel dark{0, 0, 0};
  constexpr Pixel faint{200, 200, 200};
  const float scale = static_cast<float>(picture.width) / static_cast<float>(camera.width);
  const float pen_px = std::max(1.0F, static_cast<float>(std::min(picture.width, 2 * picture.height)) / 900);
  Canvas canvas(picture);
  std::vector<Vec2> lines_px;
  std::vector<std::pair<std::size_t, Vec2>> marks;
  for (std::size_t index = 0; const LocatedRow& row : rows) {
    if (shows_hidden && row.status == RowStatus::hidden && is_known(row.at_px.x))
      marks.emplace_back(index, row.at_px * scale);
    for (const OGRGeometry* part :
         row.in_photo ? simple_parts(*row.in_photo) : std::vector<const OGRGeometry*>()) {
      const auto placed = [&](const OGRPoint& vertex) {
        return Vec2{static_cast<float>(vertex.getX()), static_cast<float>(vertex.getY())} * scale;
      };
      if (part->getDimension() == 0) marks.emplace_back(index, placed(*part->toPoint()));
      for (const OGRSimpleCurve* curve : curves_of(*part)) {
        for (const OGRPoint& vertex : *curve) lines_px.push_back(placed(vertex));
        lines_px.push_back({unknown, unknown});
      }
    }
    ++index;
  }
  canvas.line(lines_px, dark, 2.6F * pen_px, 0.35F);
  canvas.line(lines_px, colour, 1.3F * pen_px);
  for (const auto& [index, at_px] : marks) {
    const bool is_hidden = rows[index].status == RowStatus::hidden;
    canvas.ring(at_px, 4 * pen_px, dark, (is_hidden ? 1.5F : 2.8F) * pen_px);
    canvas.ring(at_px, 4 * pen_px, is_hidden ? faint : colour, (is_hidden ? 0.7F : 1.6F) * pen_px);
    const std::string& title = places.features[index].title;
    if (title.empty() || marks.size() > most_labels) continue;
    canvas.text(is_hidden ? "(" + title + ")" : title, at_px + Vec2{0, -9 * pen_px},
                {12 * pen_px, is_hidden ? faint : colour, 0.5F, true, 300 * pen_px});
  }
  return canvas.image();
}

}  // namespace firn
