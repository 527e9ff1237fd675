"""From a photo to a snow map, and a plot of snow by height. docs/tutorial.md explains each step."""

import firn
import matplotlib.pyplot as plt
import numpy as np

# The made peak, and a picture of it that stands in for a photo.
site = firn.Site(dem="demo", time="2021-07-10T15:00Z")
position = (46.935, -30.075, 2300)
photo = site.render(at=position, look_at="demo", hfov=38, size=(1200, 700), snowline=2300).rgb

# Find the camera from the position alone.
fit = site.fit(photo, at=position)
print(fit.verdict, fit.camera)

# Read the photo's snow, and put it on the map.
reading = site.measure(photo, fit.camera)
print(reading.verdict, "with the model's snowline at", reading.figures["snowline_m"], "m")
reading.map.save("seen.tif")

# Let the model fill in what the camera cannot see.
snow = site.snow(observed="seen.tif")
relief = site.terrain("hillshade")

figure, axes = plt.subplot_mosaic("AAA;BCD", figsize=(11, 8), height_ratios=(3, 2), layout="constrained")
axes["A"].imshow(photo)
axes["A"].set_axis_off()
x, y, _ = site.locate(fit.camera, (600, 480))
for panel, title, values in (("B", "Seen in the photo", reading.map["snow"] / 100), ("C", "Modelled", snow.cover)):
    axes[panel].imshow(relief["hillshade"], cmap="gray", extent=relief.extent)
    axes[panel].imshow(values, cmap="BrBG", vmin=-0.7, vmax=1.3, alpha=0.7, extent=snow.extent)
    axes[panel].set(title=title, xticks=[], yticks=[], xlim=(x - 3500, x + 3500), ylim=(y - 3500, y + 3500))

bands = [band for band in reading.by_height if band["snow_share"] is not None]
heights_m = np.array([(band["from_m"] + band["to_m"]) / 2 for band in bands])
shares = np.array([band["snow_share"] for band in bands])
axes["D"].errorbar(100 * shares, heights_m, xerr=[100 * band["snow_share_uncertainty"] for band in bands], fmt="o-")
axes["D"].set(xlabel="Snow in the photo (%)", ylabel="Height (m)", xlim=(0, 100))
figure.savefig("snow_by_height.png", dpi=100)
