// A scene's part for maps of the terrain.
#pragma once

#include "host/settings/settings.hpp"

namespace firn {

/// Files are mapped whole, so their frame starts from their own middle.
SiteOptions site_for_layers(const Scene& scene);

/// A position among the `latest` settings is seen from all round, even where the scene has a camera.
LayerOptions layer_options(const Scene& scene, const Settings& latest, const Landscape& land, Report& report);

}  // namespace firn
