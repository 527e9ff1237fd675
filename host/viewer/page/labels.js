// What the view shows, in words.

/**
 * The ground at a point of the view.
 * @param {Terrain} terrain
 * @param {Camera} camera
 * @param {number} left
 * @param {number} top
 */
function describePoint(terrain, camera, left, top) {
  const right = (left - camera.width / 2) * camera.tangentPerPx;
  const up = (camera.height / 2 - top) * camera.tangentPerPx;
  const forward = Math.cos(camera.pitch) - up * Math.sin(camera.pitch);
  const tangent = (Math.sin(camera.pitch) + up * Math.cos(camera.pitch)) / Math.hypot(forward, right);
  const hit = terrain.hit(camera, camera.bearing + Math.atan2(right, forward), tangent, terrain.data.range);
  if (!hit) return '';
  const { lat, lon } = terrain.earth.placeOf(hit.x, hit.y);
  const height = terrain.heightAt(hit.x, hit.y);
  const metres = Math.hypot(hit.range, height - camera.z);
  const distance = metres < 1000 ? `${metres.toFixed(0)} m` : `${(metres / 1000).toFixed(1)} km`;
  return `${distance} away · ${height.toFixed(0)} m high · ${lat.toFixed(5)}, ${lon.toFixed(5)}`;
}

/**
 * Those in the frame: the named ones first, then the highest in the picture.
 * @param {Terrain} terrain
 * @param {Camera} camera
 */
function summitsInFrame(terrain, camera) {
  return terrain.data.summits.map((summit) => {
    const range = Math.hypot(summit.x - camera.x, summit.y - camera.y) / camera.scale;
    const bearing = Math.atan2(summit.x - camera.x, summit.y - camera.y);
    const tangent = (camera.exaggeration * (terrain.heightAt(summit.x, summit.y) - camera.z)) / range - terrain.drop * range;
    const forward = Math.cos(bearing - camera.bearing);
    const depth = (forward * Math.cos(camera.pitch) + tangent * Math.sin(camera.pitch)) * camera.tangentPerPx;
    const left = depth > 0 ? camera.width / 2 + Math.sin(bearing - camera.bearing) / depth : NaN;
    const top = camera.height / 2 - (tangent * Math.cos(camera.pitch) - forward * Math.sin(camera.pitch)) / depth;
    return { ...summit, range, bearing, tangent, left, top };
  }).filter(({ left, top, range }) => left > 0 && left < camera.width && top > 0 && top < camera.height && range < terrain.data.range)
    .sort((a, b) => Number(!a.name) - Number(!b.name) || a.top - b.top);
}

/**
 * Returns the texts that it drew.
 * @param {CanvasRenderingContext2D} pen
 * @param {Terrain} terrain
 * @param {Camera} camera
 */
function drawLabels(pen, terrain, camera) {
  /** @type {{text: string, middle: number, half: number}[]} */
  const drawn = [];
  pen.textAlign = 'center';
  for (const { name, height, range, bearing, tangent, left, top } of summitsInFrame(terrain, camera)) {
    const text = `${name} ${height} m`.trim();
    const half = pen.measureText(text).width / 2 + 6;
    const middle = clamp(left, half, camera.width - half);
    if (drawn.some((other) => Math.abs(other.middle - middle) < other.half + half + (name ? 0 : camera.width / 14))) continue;
    // A summit's own shoulder does not hide it.
    if (terrain.hit(camera, bearing, tangent + 2 * camera.tangentPerPx, range - Math.min(1500, range / 8))) continue;
    drawn.push({ text, middle, half });
    haloedText(pen, text, middle, Math.max(14, top - 22));
    pen.fillRect(left - 0.5, top - 18, 1, 14);
  }
  return drawn.map(({ text }) => text);
}
