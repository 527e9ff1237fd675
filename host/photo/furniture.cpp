#include "host/photo/furniture.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/io/statistics.hpp"
#include "host/io/text.hpp"

namespace firn {
namespace {

constexpr int places_along = 96;
constexpr float same_colour_levels = 12;  // of 255, in any channel
constexpr float least_tint_levels = 6;
constexpr float deepest_band_share = 0.25F;
/// Plain sky over a level horizon looks like a deep bar, so only a dark one or part of a mount may be deeper.
constexpr float deepest_bar_share = 0.12F;
constexpr float dark_level = 50;
constexpr float steepest_edge = 0.03F;  // of a print that lay askew on the scanner

constexpr std::array side_names{"top", "bottom", "left", "right"};
using Depths = std::array<int, side_names.size()>;

float colour_gap(Rgb one, Rgb other) {
  return std::max({std::abs(one.x - other.x), std::abs(one.y - other.y), std::abs(one.z - other.z)});
}

/// The image as seen from one side, within the bands that are already known.
class Margin {
 public:
  Margin(const Image& image, const Depths& known_px, std::size_t side)
      : image_(image),
        upright_(side < 2),
        reversed_(side % 2 == 1),
        outer_px_(known_px.at(side)),
        first_px_(known_px[upright_ ? 2 : 0]),
        length_px_((upright_ ? image.width : image.height) - first_px_ - known_px[upright_ ? 3 : 1]),
        breadth_px_(upright_ ? image.height : image.width),
        blur_px_(1 + std::max(image.width, image.height) / 1200) {}

  struct Band {
    int middle_px = 0;   ///< its depth halfway along, or 0 if there is none
    int deepest_px = 0;  ///< with its blurred edge
    bool is_bar = true;  ///< or else it counts only as part of a mount
    bool is_tint = false;
  };

  [[nodiscard]] Band band() const {
    const Band plain = plain_band();
    return plain.middle_px > 0 ? plain : tinted_band();
  }

 private:
  [[nodiscard]] Rgb at(int place, int depth_px) const {
    const int along = first_px_ + (2 * place + 1) * length_px_ / (2 * places_along);
    const int inward = std::clamp(outer_px_ + std::max(0, depth_px), 0, breadth_px_ - 1);
    const int across = reversed_ ? breadth_px_ - 1 - inward : inward;
    const Pixel pixel =
        image_.pixels[upright_ ? across * image_.width + along : along * image_.width + across];
    return {static_cast<float>(pixel.red), static_cast<float>(pixel.green), static_cast<float>(pixel.blue)};
  }

  template <class Test>
  [[nodiscard]] static float share_of(const Test& holds) {
    int count = 0;
    for (int place = 0; place < places_along; ++place) count += holds(place) ? 1 : 0;
    return static_cast<float>(count) / places_along;
  }

  [[nodiscard]] int depth_of(float share) const {
    return static_cast<int>(share * static_cast<float>(breadth_px_)) - outer_px_;
  }

  [[nodiscard]] Rgb outer_colour() const {
    Rgb colour;
    for (float Rgb::* const channel : {&Rgb::x, &Rgb::y, &Rgb::z}) {
      std::vector<float> levels;
      for (int place = 0; place < places_along; ++place) levels.push_back(at(place, blur_px_).*channel);
      colour.*channel = quantile(levels, 0.5F);
    }
    return colour;
  }

  /// Its colour, but for any lettering, lasts up to a straight line and there ends abruptly.
  [[nodiscard]] Band plain_band() const {
    const Rgb colour = outer_colour();
    const auto is_plain = [&](int place, int depth_px) {
      return colour_gap(at(place, depth_px), colour) < same_colour_levels;
    };
    const int most_skew_px = static_cast<int>(steepest_edge * static_cast<float>(length_px_) / 2);
    Band best;
    float most_ended = 0.55F;
    for (int depth_px = 2 * blur_px_; depth_px < depth_of(deepest_band_share); depth_px += blur_px_) {
      const int outside_px = std::max(0, depth_px - most_skew_px - 2 * blur_px_);
      if (share_of([&](int place) { return is_plain(place, outside_px); }) < 0.35F) break;
      for (int skew_px = 0; std::abs(skew_px) <= std::min(most_skew_px, depth_px);
           skew_px = skew_px > 0 ? -skew_px : blur_px_ - skew_px) {
        const auto edge_px = [&](int place) {
          return depth_px + skew_px * (2 * place + 1 - places_along) / places_along;
        };
        if (share_of([&](int place) { return is_plain(place, edge_px(place) - 2 * blur_px_); }) < 0.85F)
          continue;
        const float ended = share_of([&](int place) {
          return colour_gap(at(place, edge_px(place) + blur_px_), at(place, edge_px(place) - 2 * blur_px_)) >
                 1.5F * same_colour_levels;
        });
        if (ended <= most_ended) continue;
        most_ended = ended;
        const bool is_shallow = depth_px < depth_of(deepest_bar_share) || luminance(colour) < dark_level;
        best = {depth_px + blur_px_ / 2, depth_px + std::abs(skew_px) + 2 * blur_px_,
                is_shallow && skew_px == 0 && ended > 0.7F};
      }
    }
    return best;
  }

  /// The picture shows through it, but is darker or lighter all along one row.
  [[nodiscard]] Band tinted_band() const {
    for (int depth_px = depth_of(deepest_bar_share); depth_px > 4 * blur_px_; --depth_px) {
      const auto step = [&](int place, int to_px) {
        return luminance(at(place, to_px) - at(place, to_px - 2 * blur_px_));
      };
      for (const float sign : {-1.0F, 1.0F}) {
        // A sky's gradient goes on below the row, and a bar's edge does not.
        if (share_of([&](int place) {
              return sign * step(place, depth_px) >
                     least_tint_levels + std::abs(step(place, depth_px + 3 * blur_px_));
            }) > 0.9F)
          return {depth_px, depth_px + blur_px_, true, true};
      }
    }
    return {};
  }

  const Image& image_;
  bool upright_;
  bool reversed_;
  int outer_px_;
  int first_px_;
  int length_px_;
  int breadth_px_;
  int blur_px_;  ///< over which an edge is spread
};

Region within(const Depths& depths_px, const Image& image) {
  return {1.0 * depths_px[2] / image.width, 1.0 * depths_px[0] / image.height,
          1 - 1.0 * depths_px[3] / image.width, 1 - 1.0 * depths_px[1] / image.height};
}

/// How far a part's shape is from the camera's own, or from the nearest that cameras have.
double oddness_of(const Region& part, const Photo& photo) {
  const double shape =
      std::abs(std::log((part.right - part.left) * photo.width / ((part.bottom - part.top) * photo.height)));
  double least = infinity;
  for (const double usual : {1.0, 5.0 / 4, 4.0 / 3, 3.0 / 2, 16.0 / 9, photo.exif.frame_aspect.value_or(1)})
    least = std::min(least, std::abs(shape - std::log(usual)));
  return least;
}

}  // namespace

Furniture find_furniture(const Photo& photo) {
  constexpr int most_layers = 3;
  constexpr double most_oddness = 0.01;
  const Image& image = photo.image;
  if (std::min(image.width, image.height) < places_along) return {};
  Depths hidden_px{};
  Depths added_px{};
  for (int layer = 0; layer < most_layers; ++layer) {
    std::array<Margin::Band, side_names.size()> bands;
    for (std::size_t side = 0; side < bands.size(); ++side)
      bands.at(side) = Margin(image, hidden_px, side).band();
    const auto has = [&](int side) { return bands.at(side).middle_px > 0 || hidden_px.at(side) > 0; };
    const bool is_mount = has(2) && has(3);
    for (std::size_t side = 0; side < bands.size(); ++side) {
      const Margin::Band band = bands.at(side);
      // Within a mount that is already known, a deep band is the picture's own sky.
      const bool joins_mount =
          is_mount && (hidden_px.at(side) == 0 || (bands[2].middle_px > 0 && bands[3].middle_px > 0));
      if (band.middle_px == 0 || !(band.is_bar || joins_mount)) continue;
      if (!band.is_tint) added_px.at(side) = hidden_px.at(side) + band.middle_px;
      hidden_px.at(side) += band.deepest_px;
    }
  }
  std::vector<std::string> found;
  for (std::size_t side = 0; side < side_names.size(); ++side) {
    if (hidden_px.at(side) > 0)
      found.push_back(fmt::format("{} px at the {}", hidden_px.at(side) * photo.width / image.width,
                                  side_names.at(side)));
  }
  if (found.empty()) return {};
  const Region inner = within(added_px, image);
  const bool was_added = (added_px[2] > 0 && added_px[3] > 0) ||
                         oddness_of(inner, photo) < std::min(most_oddness, oddness_of({}, photo));
  return {within(hidden_px, image), was_added ? inner : Region(),
          fmt::format("a border or caption bar is left out ({}); it is taken to {}", joined(found, ", "),
                      was_added ? "lie outside the picture, whose own middle is the principal point"
                                : "cover part of the picture, so the principal point is the file's middle")};
}

Region clear_part(const Region& asked, const Region& clear) {
  const Region both{std::max(asked.left, clear.left), std::max(asked.top, clear.top),
                    std::min(asked.right, clear.right), std::min(asked.bottom, clear.bottom)};
  return 2 * (both.right - both.left) > asked.right - asked.left &&
                 2 * (both.bottom - both.top) > asked.bottom - asked.top
             ? both
             : asked;
}

}  // namespace firn
