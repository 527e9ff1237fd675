#include "sheets/studio.hpp"

#include <fmt/format.h>

#include "sheets/task_keys.hpp"

namespace firn {
namespace {

Json describe(const Outlook& outlook) {
  return {{"lat", outlook.eye.place.lat_deg},
          {"lon", outlook.eye.place.lon_deg},
          {"altitude", outlook.eye.altitude_m.value()},
          {"viewpoint", outlook.viewpoint},
          {"distance_m", outlook.distance_m},
          {"heading", outlook.heading_deg},
          {"elevation", outlook.elevation_deg},
          {"summit_m", outlook.summit_m},
          {"hfov", outlook.hfov_deg}};
}

Outlook outlook_in(const Json& json) {
  return {{{json["lat"], json["lon"]}, json["altitude"].get<double>()},
          json["viewpoint"],
          json["distance_m"],
          json["heading"],
          json["elevation"],
          json["summit_m"],
          json["hfov"]};
}

/// Koschmieder's: what is left of a dark summit's contrast with the sky is the air's transmittance at 550 nm.
double summit_contrast(const Scene& scene, const Outlook& outlook) {
  const Extinction air = extinction_of(scene.air);
  const auto path_m = [&](float scale_height_m) {
    const auto eye_m = static_cast<float>(outlook.eye.altitude_m.value());
    const auto summit_m = static_cast<float>(outlook.summit_m);
    return weighted_path_m(eye_m, summit_m,
                           std::hypot(static_cast<float>(outlook.distance_m), summit_m - eye_m),
                           scale_height_m, drop_per_m2(scene.reach.refraction));
  };
  return std::exp(-air.molecular_per_m.y * path_m(molecular_height_m) -
                  air.aerosol_per_m.y * path_m(scene.air.aerosol_height_m));
}

}  // namespace

std::vector<Task> sheet_tasks(const SheetPlan& plan, const std::string& backend) {
  TaskKeys keys(backend);
  std::vector<Task> tasks;
  std::vector<Task> cells;
  std::map<std::string, int> shared;
  for (const Cell& cell : plan.cells) {
    const std::string site = keys.of(site_settings(cell.settings)).hex();
    const auto task_for = [&](const std::string& kind, const Settings& settings, double distance_km) {
      return Task{kind + "-" + keys.of(settings).add_text(fmt::format("{}", distance_km)).hex(), kind,
                  packed(Json::array({settings.texts(), distance_km})), site};
    };
    const auto share = [&](const Task& task) {
      const auto [entry, is_new] = shared.emplace(task.key, tasks.size());
      if (is_new) tasks.push_back(task);
      return entry->second;
    };
    Task& task = cells.emplace_back(task_for("cell", cell.settings, cell.distance_km));
    if (needs_light(
            cell.settings.only([](const Option& option) { return option.key == "style"; }).scene().picture)) {
      task.cargo = share(task_for("winter", winter_settings(cell.settings), 0));
    }
    task.after = share(task_for("standpoint", standpoint_settings(cell.settings), cell.distance_km));
  }
  tasks.insert(tasks.end(), cells.begin(), cells.end());
  return tasks;
}

Settings framed(const Settings& cell, const Outlook& outlook) {
  Settings scene = cell;
  const auto suggest = [&](const char* key, double value) {
    if (!scene.has(key)) scene.add(key, fmt::format("{:.4f}", value));
  };
  if (!scene.has("at")) scene.add("at", format_position(outlook.eye));
  suggest("heading", outlook.heading_deg);
  suggest("hfov", outlook.hfov_deg);
  const ViewSettings view =
      scene.only([](const Option& option) { return option.key == "hfov" || option.key == "size"; })
          .scene()
          .view;
  suggest("pitch", outlook.pitch_deg(std::min(90.0, view.hfov_deg.value().low), view.size.value()));
  return scene.erase("seen_from");
}

Painted Painted::from(const std::string& result) {
  const Json parts = Json::from_cbor(result);
  return {parts[0], outlook_in(parts[1]), parts[2]};
}

std::string Studio::work(const Order& order) {
  const Json input = Json::from_cbor(order.input);
  const Settings settings(input[0].get<TextTable>());
  const Scene scene = settings.scene();
  if (order.site != site_key_ || !site_) {
    site_key_ = order.site;
    site_.emplace(site_settings(settings).scene(), context_);
  }
  if (order.kind == "standpoint")
    return packed(describe(find_outlook(scene, 1000 * input[1].get<double>(), site_->land(), context_)));
  if (order.kind == "winter") {
    site_->adopt(std::nullopt);
    return encode_snow(site_->winter(scene, context_));
  }
  if (!order.cargo.empty())
    site_->adopt(decode_snow(order.cargo, site_->ground(scene, context_).terrain, context_.backend));
  return paint(settings, outlook_in(Json::from_cbor(order.after)));
}

std::string Studio::paint(const Settings& cell, const Outlook& outlook) {
  const Settings settings = framed(cell, outlook);
  const Scene scene = settings.scene();
  const Rendering rendering = render(scene, *site_, context_);
  Json facts = describe_rendering(rendering);
  facts["summit_contrast"] = rounded(summit_contrast(scene, outlook), 5);
  facts["credits"] = site_->land().credits();
  return packed(Json::array(
      {png_bytes(enlarged(rendering.image, scene.picture.scale), settings.tags(site_->land().credits())),
       describe(outlook), facts}));
}

}  // namespace firn
