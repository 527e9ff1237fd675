#include "bench/reference/geometry.hpp"

namespace firn::reference {

Triple cielab(Triple rgb) {
  const auto root = [](double share) {
    return share > 0.008856 ? std::cbrt(share) : 7.787 * share + 4.0 / 29;
  };
  const double x = root(rgb.dot({0.4124, 0.3576, 0.1805}) / 0.9505);
  const double y = root(rgb.dot({0.2126, 0.7152, 0.0722}));
  const double z = root(rgb.dot({0.0193, 0.1192, 0.9505}) / 1.089);
  return {116 * y - 16, 500 * (x - y), 200 * (y - z)};
}

Values model_colours(const std::vector<Appearance>& looks, const Materials& materials, const Film& film,
                     double exposure, int threads) {
  Values colours(3 * looks.size());
  for_each_item(threads, static_cast<int>(looks.size()), [&](int pixel) {
    const Appearance& look = looks[pixel];
    Triple albedo =
        Triple(materials.albedos.by_material[ground_materials]) * (1.0 * look.snow * look.snow_tone);
    for (int material = 0; material < ground_materials; ++material)
      albedo = albedo +
               Triple(materials.albedos.by_material[material]) * ((1.0 - look.snow) * look.ground[material]);
    const Triple lab = cielab(
        exposed(film, (albedo * (Triple(look.beam) * look.direct + look.ambient) + look.glow) * exposure));
    for (int channel = 0; const double value : {lab.x, lab.y, lab.z})
      colours[3 * pixel + channel++] = static_cast<float>(value);
  });
  return colours;
}

}  // namespace firn::reference
