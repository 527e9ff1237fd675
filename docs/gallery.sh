#!/usr/bin/env bash
# Remakes docs/images. Usage: gallery.sh FIRN DATA
set -euo pipefail
firn=$1
data=$2
images=$(dirname "$0")/images
configs=$(dirname "$0")/../configs
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

rainier=(--dem "$data/rainier/rainier_30m.tif" --dem "$data/rainier/puget_160m.tif" --glaciers "$data/rainier/glaciers.shp")
west=("${rainier[@]}" --at "46.985,-121.95,2100" --look-at rainier --pitch 2.2 --hfov 32 --canopy 25)
picture() {
  local name=$1
  shift
  "$firn" render --size 1500x860 "$@" --out "$images/$name"
}
keep() { gdal_translate -q -of JPEG -b 1 -b 2 -b 3 -co QUALITY=88 --config GDAL_PAM_ENABLED NO "$work/$1" "$images/$2"; }

picture alpenglow.jpg "${west[@]}" --time 2020-07-15 --moment "setting 0.6" --visual-range 240 --snowline 2000
picture evening.jpg "${west[@]}" --time 2020-08-20 --moment "setting 14" --visual-range 140 --snowline 2200
picture painted.png "${west[@]}" --time 2020-08-20 --moment "setting 14" --visual-range 140 --snowline 2200 \
  --style paint --size 375x215 --scale 4
picture far.jpg "${rainier[@]}" --at "47.35,-121.35,2200" --look-at rainier --pitch 0.2 --hfov 18 --time 2020-06-20 \
  --moment "rising 3" --visual-range 260 --snowline 1900
picture ridges.jpg "${rainier[@]}" --at "47.35,-121.35,2200" --look-at rainier --pitch -0.5 --hfov 35 --style ridges
picture made-peak.jpg "$configs/scenes/demo.toml"
"$firn" sheet "$configs/sheets/rainier.toml" "${rainier[@]}" --size 420x280 --out "$work"
keep sheet.png rainier-sheet.jpg
"$firn" sheet "$configs/sheets/vocabulary.toml" --scale 1 --out "$work"
cp "$work/sheet.png" "$images/vocabulary.png"

"$firn" snow "${rainier[@]}" --snowline 1700 --out "$work/snow.tif"
picture draped.jpg "${rainier[@]}" --at "46.94,-121.87,6000" --look-at rainier --pitch -14 --hfov 50 --size 1100x630 --sun 250,40 \
  --style hillshade --drape "$work/snow.tif" --drape-scale blues --overlay "$data/rainier/glaciers.shp"
"$firn" terrain "${rainier[@]:0:4}" --layers sun_hours --from 2020-12-21 --out "$work/hours.tif"
picture sun-hours.jpg "${rainier[@]}" --at "46.853,-121.76,45000" --heading 0 --pitch -90 --hfov 26 --size 1100x630 --style ridges \
  --drape "$work/hours.tif"

engabreen=$data/engabreen
"$firn" fit "$engabreen/engabreen.jpg" --dem "$engabreen/engabreen_3m.tif" --points "$engabreen/control_points.csv" \
  --crs EPSG:32633 --at 446722,7396671,770 --out "$work/fit"
"$firn" rectify "$work/fit/scene.toml" --cell 1.6 --bbox 445300,7395400,446820,7396600 --out "$work/ortho.tif"
gdalwarp -q -nosrcalpha -dstnodata None -srcnodata "0 0 0 0" -wo INIT_DEST=255 "$work/ortho.tif" "$work/on-white.tif"
keep on-white.tif orthophoto.jpg
gdal_contour -q -i 50 "$engabreen/engabreen_3m.tif" "$work/contours.gpkg"
gdal_translate -q -outsize 1100 0 -r average "$engabreen/engabreen.jpg" "$work/small.png"
"$firn" locate "$work/fit/scene.toml" --photo "$work/small.png" --places "$work/contours.gpkg" --out "$work/located.csv"
keep located.png located.jpg

"$firn" landform "$configs/landforms/meadow.toml" --seed 1 --out "$work"
keep before-above.png meadow-before.jpg
keep after-above.png meadow-after.jpg
picture meadow.jpg "$work/scene.toml"

FIRN_TEST_DATA=$data FIRN_SCREENSHOTS=$work "$firn-tests" --gtest_filter='RealDataInBrowser.*'
keep viewer-wide.png viewer-wide.jpg
keep viewer-phone.png viewer-phone.jpg
