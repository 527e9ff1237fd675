"""Each call gives what its command gives."""

import os
import runpy
from pathlib import Path

import firn
import numpy as np
import pytest
import rasterio
import tomllib
from conftest import TIME, VIEW, bands, command
from numpy.testing import assert_allclose, assert_array_equal


def compare_study(site, terrain, photo, hints, flags):
    fit = site.fit(photo, **hints)
    stored = command(f"fit {photo} {terrain} {flags} --out fit")
    assert fit.verdict == stored["verdict"] == "confident"
    assert (fit.camera.heading, fit.camera.pitch, fit.camera.hfov) == (
        stored["heading"],
        stored["pitch"],
        stored["hfov"],
    )
    fit.camera.save("saved.toml")
    assert Path("saved.toml").read_text() == Path("fit/scene.toml").read_text()

    snow = site.snow(snowline=1700)
    assert snow.figures["budget"] == command(f"snow {terrain} --snowline 1700")["budget"]
    assert_array_equal([snow.nominal_depth_m, snow.cover], bands("snow.tif")[:2])
    with rasterio.open("snow.tif") as file:
        assert rasterio.Affine(*snow.transform) == file.transform
        assert rasterio.CRS.from_wkt(snow.crs) == file.crs

    view = site.render(fit.camera, snowline=1700, gbuffer=True)
    command("render fit/scene.toml --snowline 1700 --gbuffer bands.tif")
    assert_array_equal(view.rgb, bands("render.png").transpose(1, 2, 0))
    assert_array_equal(list(view.gbuffer.values()), bands("bands.tif")[: len(view.gbuffer)])
    assert_array_equal(np.where(np.isinf(view.distance_m), np.nan, view.distance_m), view.gbuffer["distance_m"])

    reading = site.measure(photo, fit.camera)
    stored = command("measure fit/scene.toml", 0 if reading.verdict == "confident" else 3)
    for key in ("verdict", "snowline_m", "mcc", "delta_e00", "by_height", "settings"):
        assert reading.figures[key] == stored[key]
    assert_array_equal(reading.classes, bands("measure/classes.png")[0])
    assert_array_equal(np.nan_to_num(reading.map["snow"], nan=255), bands("measure/snow.tif")[0])
    reading.calibrated.save("saved.toml")
    saved, written = (tomllib.loads(Path(name).read_text()) for name in ("saved.toml", "measure/scene.toml"))
    if "seen" in written:
        assert_array_equal(bands(saved.pop("seen")), bands(Path("measure", written.pop("seen"))))
    assert saved == written

    pixels = np.argwhere(reading.classes == 1)[::100, ::-1] + 0.5
    assert len(pixels) > 3
    Path("pixels.csv").write_text("col,row\n" + "".join(f"{col},{row}\n" for col, row in pixels))
    rows = command("locate fit/scene.toml --pixels pixels.csv")["rows"]
    xyz = site.locate(fit.camera, pixels)
    assert_array_equal(xyz, np.array([[row["x"], row["y"], row["z"]] for row in rows], dtype=float))
    assert [row["uncertainty_m"] for row in site.locate_rows(fit.camera, pixels)] == [
        row["uncertainty_m"] for row in rows
    ]
    inner = [row["near_silhouette"] is False for row in rows]
    assert_allclose(site.project(firn.Camera.read("fit/scene.toml"), xyz[inner]), pixels[inner], atol=0.05)

    command("rectify fit/scene.toml")
    assert_array_equal(site.rectify(photo, fit.camera)["rgba"], bands("ortho.tif").transpose(1, 2, 0))
    command("rectify fit/scene.toml --photo measure/classes.png")
    classes, alpha = bands("ortho.tif")
    assert_array_equal(site.rectify(reading.classes, fit.camera)["value"], np.where(alpha > 0, classes, np.nan))

    command(f"terrain {terrain} --layers slope,horizon --bearings 4")
    assert_array_equal(list(site.terrain(["slope", "horizon"], bearings=4).bands.values()), bands("terrain.tif"))


def test_a_study_of_a_made_photo(site):
    site.render(**VIEW, time=TIME, snowline=1600).save("photo.png")
    flags = f"--at 46.478,8.388,1500 --time {TIME}"
    compare_study(site, "--dem dem.tif --set treeline=900", "photo.png", {"at": VIEW["at"], "time": TIME}, flags)


@pytest.mark.skipif("FIRN_TEST_DATA" not in os.environ, reason="needs the real data")
def test_a_study_of_rainier_from_tacoma():
    Path("data").symlink_to(Path(os.environ["FIRN_TEST_DATA"], "rainier"))
    site = firn.Site(dem=["data/rainier_30m.tif", "data/puget_160m.tif"], glaciers="data/glaciers.shp")
    terrain = "--dem data/rainier_30m.tif --dem data/puget_160m.tif --glaciers data/glaciers.shp"
    hints = {"at": (47.2955, -122.4985), "region": (0, 0, 1, 0.43), "time": "1984-08-20T19:00-07:00"}
    flags = "--at 47.2955,-122.4985 --region 0,0,1,0.43 --time 1984-08-20T19:00-07:00"
    compare_study(site, terrain, "data/tacoma.jpg", hints, flags)


def test_the_tutorial_finds_the_snowline_that_it_drew():
    source = Path(__file__).parents[2]
    script = source / "examples/snow_by_height.py"
    names = runpy.run_path(str(script))
    assert names["fit"].verdict == names["reading"].verdict == "confident"
    assert names["reading"].figures["snowline_m"] == pytest.approx(2300, abs=100)
    assert names["snow"].snowline_m == pytest.approx(2300, abs=100)
    assert names["shares"][0] < 0.05 and names["shares"][-1] > 0.6
    assert Path("snow_by_height.png").exists() and Path("june.png").exists()
    assert 400 < names["winter"].figures["zones"][0]["peak_swe_mm"] < 1400  # the gauge caught 1,060 mm
    page = (source / "docs/tutorial.md").read_text()
    for line in script.read_text().splitlines()[1:]:
        assert line.startswith("#") or line in page
