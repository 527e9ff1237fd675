#include "firn/firn.hpp"
#include "host/fit/fit_files.hpp"
#include "host/paint/render.hpp"

namespace firn {
namespace {

Settings settings_of(const Keys& keys) {
  Settings settings;
  for (const auto& [key, text] : keys) settings.add(key, text);
  return settings;
}

}  // namespace

struct Mountain::State {
  Settings common;
  Report report{};
  RunSettings run = common.scene().run;
  Context context{choose_backend(run.backend, run.threads), cache_for(run), report, {run.network}};
  Site site{common.scene(), context};
  TextTable winter_texts{};

  Settings with(const Keys& keys) {
    Settings settings = common.under(settings_of(keys));
    const auto ground_of = [](const Settings& all) {
      return site_settings(all).erase("subject").erase("credit").texts();
    };
    if (ground_of(settings) != ground_of(common))
      throw InputError("these keys change the terrain; give them to a new Mountain");
    const TextTable texts = winter_settings(settings).erase("subject").texts();
    if (std::exchange(winter_texts, texts) != texts) site.adopt(std::nullopt);
    return settings;
  }
};

Mountain::Mountain(const Keys& keys) : state_(std::make_unique<State>(settings_of(keys))) {}
Mountain::Mountain(Mountain&&) noexcept = default;
Mountain& Mountain::operator=(Mountain&&) noexcept = default;
Mountain::~Mountain() = default;

SnowCover Mountain::snow(const Keys& season) {
  const Scene scene = state_->with(season).scene();
  const Groundwork& ground = state_->site.ground(scene, state_->context);
  const double snowline_m = choose_snowline_m(scene, ground.origin, state_->report);
  const SnowPack pack =
      melt_to(snowline_m, scene, ground, state_->site.winter(scene, state_->context), state_->context);
  const Raster height_m = ground.terrain.read(ground.terrain.height_m, 0);
  const auto where_known = [&](const Buffer<float>& field) {
    std::vector<float> values = ground.terrain.read(field, 0).values;
    std::ranges::transform(values, height_m.values, values.begin(),
                           [](float value, float ground_m) { return is_known(ground_m) ? value : unknown; });
    return values;
  };
  return {height_m.grid.columns,     height_m.grid.rows,      height_m.grid.cell_m,
          where_known(pack.depth_m), where_known(pack.cover), snowline_m};
}

Picture Mountain::render(const Keys& view) {
  const Settings settings = state_->with(view);
  for (const std::string key : {"out", "pair", "gbuffer", "linear", "scale"}) {
    if (settings.has(key))
      throw InputError(key + " is for the files of `firn render`; leave it out, and use the Picture");
  }
  const Rendering result = firn::render(settings.scene(), state_->site, state_->context);
  Picture picture{result.image.width,
                  result.image.height,
                  {},
                  result.distance_m.read(),
                  settings.tags(state_->site.land().credits())};
  for (const Pixel pixel : result.image.pixels)
    picture.rgb.insert(picture.rgb.end(), {pixel.red, pixel.green, pixel.blue});
  return picture;
}

FittedCamera Mountain::fit(const std::filesystem::path& photo, const Keys& hints) {
  const Context& context = state_->context;
  const Landscape& land = state_->site.land();
  const Settings settings = state_->with(hints).add("photo", photo);
  const Photo loaded = load_photo(settings.scene());
  const Scene scene = placed_scene(settings.scene(), loaded.exif, context.report);
  const Evidence evidence = gather_evidence(
      scene, loaded, land, scene.view.at ? locate(*scene.view.at, land, "the camera") : Vec2{}, context);
  const Fit found = fit_photo(scene, loaded, land, evidence, context);
  const Json camera = describe_fit(found, land, evidence);
  FittedCamera fitted{camera["lat"],
                      camera["lon"],
                      camera["altitude"],
                      camera["heading"],
                      camera["pitch"],
                      camera["roll"],
                      camera["hfov"],
                      camera["k1"],
                      camera["verdict"],
                      camera["reason"],
                      {}};
  const Settings view = fitted_settings(settings, scene, found, land);
  for (const auto& [key, texts] : view.texts()) {
    for (const std::string& text : texts) fitted.view.emplace(key, text);
  }
  return fitted;
}

std::vector<std::string> Mountain::notes() const { return state_->report.notes(); }

void Picture::save(const std::filesystem::path& path) const {
  require_image_path(path);
  if (width < 1 || height < 1 || std::ssize(rgb) != 3LL * width * height)
    throw InputError("the picture is not width × height × 3 bytes; set its size to match");
  Image image{width, height, {}};
  for (std::size_t first = 0; first < rgb.size(); first += 3)
    image.pixels.push_back({rgb[first], rgb[first + 1], rgb[first + 2]});
  write_image(path, image, tags);
}

}  // namespace firn
