// A recipe: a scene file with tables of features, such as [knoll.north].
#pragma once

#include "host/scene/settings.hpp"

namespace firn {

/// Positions are metres east and north of the tile's middle. Each kind uses a few of the fields.
struct Feature {
  enum class Kind : std::uint8_t { knoll, ridge, valley, glacier, channel, pool, trail, wood, landmark };

  Kind kind;
  std::string name;
  Vec2 at_m{};
  std::vector<Vec3> path_m{};
  Vec2 radii_m{};
  Vec2 slopes_deg{35, 35};
  float height_m = 0;
  float depth_m = 0.5F;
  float width_m = 1;
  float turn_deg = 0;
  float crest = 1.25F;
  float moraine_m = 0;
  float crevasse_m = 0;
};

struct Recipe {
  Scene scene;
  std::vector<Feature> features;

  [[nodiscard]] std::vector<Feature> all(Feature::Kind kind) const;
};

/// Whether a `--dem` names a recipe.
bool is_recipe(const Path& path);

/// All but its features.
Settings recipe_settings(const Path& file);

/// `scene` is from those settings, and any flags. A value that is impossible is refused by its key.
Recipe read_recipe(const Path& file, const Scene& scene);

/// The keys of each kind of feature, in Markdown.
std::string feature_reference();

}  // namespace firn
