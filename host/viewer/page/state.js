// The view as it stands in the address, and the camera that follows from it.

/**
 * An altitude, if there is one, stands in for the eye's height above the ground. Haze is the visual range in km.
 * @typedef {{lat: number, lon: number, altitude: number | null, eye: number, heading: number, pitch: number,
 *            hfov: number, haze: number, exaggeration: number, day: number, hour: number, snowline: number,
 *            palette: string, look: string}} State
 * @typedef {{x: number, y: number, z: number, north: number, scale: number, bearing: number, pitch: number,
 *            tangentPerPx: number, width: number, height: number, exaggeration: number}} Camera
 * @typedef {Exclude<keyof State, 'palette' | 'look'>} NumberKey
 */

/** @type {Record<NumberKey, number[]>} the least, the most, and the decimals that are kept */
const LIMITS = {
  lat: [-90, 90, 7], lon: [-180, 180, 7], altitude: [-500, 50000, 2], eye: [0.1, 20000, 1],
  heading: [-360, 360, 4], pitch: [-30, 30, 4], hfov: [0.5, 100, 3], haze: [1, 100000, 0],
  exaggeration: [0.5, 5, 2], day: [-70000, 90000, 0], hour: [0, 24, 2], snowline: [-500, 9000, 0],
};
const NUMBER_KEYS = /** @type {NumberKey[]} */ (Object.keys(LIMITS));
const LOOKS = ['ridges', 'snow', 'silhouette'];

/** @type {Record<string, number[]>} near, middle and far ground, the horizon and the zenith */
const PALETTES = {
  print: [0x0f2b24, 0x35668c, 0xc3d6e2, 0xeeeadb, 0x9dbbd3],
  dawn: [0x1f1a33, 0x7a5885, 0xefc4ae, 0xfbe3bc, 0xb3a9cf],
  ink: [0x141414, 0x6b6d6e, 0xd9d7cf, 0xf3efe3, 0xe4e0d3],
};

/**
 * Within its limits, and rounded as the address will hold it.
 * @param {State} state
 */
function tidied(state) {
  const tidy = { ...state, heading: ((state.heading % 360) + 360) % 360 };
  for (const key of NUMBER_KEYS) {
    const value = tidy[key];
    if (value !== null) tidy[key] = Number(clamp(value, LIMITS[key][0], LIMITS[key][1]).toFixed(LIMITS[key][2]));
  }
  return tidy;
}

/** @param {State} state */
function fragmentOf(state) {
  return `#${Object.entries(state).filter(([, value]) => value !== null).map((entry) => entry.join('=')).join('&')}`;
}

/**
 * @param {string} fragment
 * @param {State} start gives what the fragment leaves out
 */
function stateIn(fragment, start) {
  const given = new URLSearchParams(fragment.slice(1));
  const state = { ...start, altitude: given.has('lat') || given.has('eye') ? null : start.altitude };
  const unread = [];
  for (const [key, text] of given) {
    const numeric = NUMBER_KEYS.find((name) => name === key);
    if (numeric && text.trim() && Number.isFinite(Number(text))) state[numeric] = Number(text);
    else if (key === 'look' && LOOKS.includes(text)) state.look = text;
    else if (key === 'palette' && Object.keys(PALETTES).includes(text)) state.palette = text;
    else unread.push(key);
  }
  return { state: tidied(state), unread };
}

/**
 * Null if the state has nowhere to stand.
 * @param {State} state
 * @param {Terrain} terrain
 * @param {number} width
 * @param {number} height
 * @returns {Camera | null}
 */
function cameraOf(state, terrain, width, height) {
  const point = terrain.earth.pointOf(state);
  if (!point) return null;
  const ground = terrain.heightAt(point.x, point.y);
  // The page's ground may be coarser than that on which an altitude was chosen.
  const z = state.altitude === null ? ground + state.eye : ground > state.altitude ? ground + 1.7 : state.altitude;
  if (Number.isNaN(z)) return null;
  const axes = terrain.earth.axesAt(point.x, point.y);
  // A tall window would reach too far up and down for the columns of bearing.
  const tangentPerPx = Math.min((2 * Math.tan(state.hfov / RADIAN / 2)) / width, 2 / height);
  return { ...point, ...axes, z, bearing: state.heading / RADIAN + axes.north, pitch: state.pitch / RADIAN,
    tangentPerPx, width, height, exaggeration: state.exaggeration };
}

/**
 * @param {State} state
 * @param {Camera} camera
 * @param {string} flags already quoted for a shell
 */
function commandFor(state, camera, flags) {
  const time = new Date(1000 * Math.round(86400 * state.day + 3600 * state.hour - 240 * state.lon));
  const hfov = 2 * RADIAN * Math.atan((camera.tangentPerPx * camera.width) / 2);
  const eye = state.altitude === null ? ` --eye-height ${state.eye}` : `,${camera.z.toFixed(2)}`;
  const light = state.look === 'snow'
    ? `--time ${time.toISOString().replace('.000', '')} --snowline ${state.snowline} --visual-range ${state.haze}`
    : `--style ${state.look === 'ridges' ? 'ridges' : 'depth'}`;
  return `firn render${flags} --at ${state.lat},${state.lon}${eye} --heading ${state.heading} --pitch ${state.pitch}`
    + ` --hfov ${Number(hfov.toFixed(3))} --size ${camera.width}x${camera.height} ${light} --out view.png`;
}
