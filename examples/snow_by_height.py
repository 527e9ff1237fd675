"""From a photo to its camera, its snow, a winter's water and a picture. docs/tutorial.md explains each step."""

from pathlib import Path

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
firn.fetch_weights()  # downloads 88 MB, the first time only
reading = site.measure(photo, fit.camera)
print(reading.verdict, "with the model's snowline at", reading.figures["snowline_m"], "m")
reading.map.save("seen.tif")

# Let the model fill in what the camera cannot see.
snow = site.snow(observed="seen.tif")
relief = site.terrain("hillshade")

# Follow the winter before the photo, from a made station's weather.
days = np.arange("2020-10-01", "2021-08-01", dtype="datetime64[D]")
rows = [f"{day},{4 - 8 * np.cos((n - 115) / 58):.1f},{14 * (n % 4 == 0)}\n" for n, day in enumerate(days)]
Path("hut.csv").write_text("date,temp,precip\n" + "".join(rows))
Path("stations.csv").write_text("id,lat,lon\nhut,46.935,-30.075\n")
basin = (-30.09, 46.93, -29.93, 47.05)
winter = site.snowpack(
    stations="stations.csv", time_zone="UTC", observed="seen.tif", bbox=basin, cell=200, out="winter"
)
print(winter.figures["zones"][0])

# Draw one of its days.
june = site.render(fit.camera, snow_map="winter/snowpack.nc", time="2021-06-15T20:30Z", out="june.png")

figure, axes = plt.subplot_mosaic("AAAEEE;BBCCDD", figsize=(12, 7.4), layout="constrained")
for panel, title, picture in (("A", "The photo, in July", photo), ("E", "The winter before it, on 15 June", june.rgb)):
    axes[panel].imshow(picture)
    axes[panel].set(title=title, xticks=[], yticks=[])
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
