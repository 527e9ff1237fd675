#include "host/settings/places.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "firn/errors.hpp"
#include "host/io/text.hpp"
#include "host/io/toml.hpp"

namespace firn {
namespace {

void add_places(const Path& file, std::vector<Place>& places) {
  TextTable table = read_toml(file, 1);
  const std::string peak = as_name(file.stem().string());
  for (const auto& [key, texts] : TextTable(table)) {
    const std::vector<std::string> path = split(key, ".");
    const bool nested = path.size() == 3 && (path[0] == "viewpoints" || path[0] == "summits");
    if ((!nested && path.size() != 1) || (path.back() != "at" && path.back() != "title")) {
      throw InputError(
          fmt::format("{} has the key {}; a peak, each of its [viewpoints.NAME] and each of its "
                      "[summits.NAME] takes only title and at",
                      file.string(), key));
    }
    if (path.back() != "at") continue;
    Place place{.kind = path[0] == "viewpoints" ? Place::Kind::viewpoint : Place::Kind::summit,
                .name = nested ? as_name(path[1]) : peak,
                .title = joined(table[key.substr(0, key.size() - 2) + "title"], " "),
                .peak = peak};
    if (place.title.empty()) place.title = place.name;
    try {
      place.position = parse_coordinates(joined(texts, ","));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{} in {}: {}", key, file.string(), error.what()));
    }
    places.push_back(place);
  }
}

/// Coordinates hold no two letters together.
bool looks_like_name(std::string_view text) {
  const auto letters = [](unsigned char first, unsigned char second) {
    return std::isalpha(first) != 0 && std::isalpha(second) != 0;
  };
  return std::ranges::adjacent_find(text, letters) != text.end();
}

}  // namespace

std::vector<Place> known_places() {
  const std::set<Path> files(std::filesystem::directory_iterator(configs_folder() / "peaks"), {});
  std::vector<Place> places;
  for (const Path& file : files) {
    if (file.extension() == ".toml") add_places(file, places);
  }
  return places;
}

std::vector<Place> viewpoints_of(const std::optional<Place>& summit) {
  std::vector<Place> places = known_places();
  std::erase_if(places, [&](const Place& place) {
    return place.kind != Place::Kind::viewpoint || !summit || place.peak != summit->peak;
  });
  return places;
}

Place parse_place(std::string_view text, const std::string& crs) {
  const std::optional<Position> on_map = parse_map_coordinates(text, crs);
  return on_map ? Place{*on_map} : parse_place(text);
}

Place parse_place(std::string_view text) {
  const std::vector<std::string> parts = split(text, ",");
  const std::string name = as_name(parts.front());
  if (parts.size() > 1 && !looks_like_name(name)) return {parse_coordinates(text)};
  std::vector<std::string> names;
  for (Place& place : known_places()) {
    names.push_back(place.name);
    if (place.name != name && as_name(place.title) != name) continue;
    if (parts.size() == 1) return place;
    if (parts.size() > 2) throw InputError("write it as NAME or NAME,ALT");
    place.position.altitude_m = parse_number(parts[1], -500, 50'000);
    place.kind = Place::Kind::typed;
    return place;
  }
  if (!looks_like_name(name)) return {parse_coordinates(text)};
  throw InputError(
      fmt::format("no place has that name; did you mean {}? `firn info` lists them, and LAT,LON serves too",
                  nearest_spelling(name, names)));
}

}  // namespace firn
