// Between the terrain's flat frame and the earth.

/** @typedef {{x: number, y: number, stepX: number, stepY: number, points: number, ups: number[][]}} Lattice */

const RADIAN = 180 / Math.PI;

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

class Earth {
  /** @param {Lattice} lattice of upward unit vectors */
  constructor(lattice) {
    this.lattice = lattice;
  }

  /**
   * By cubics through the nearest four points each way.
   * @param {number} x
   * @param {number} y
   */
  placeOf(x, y) {
    const { points, ups } = this.lattice;
    /** @param {number} at */
    const cubic = (at) => {
      const first = clamp(Math.floor(at) - 1, 0, points - 4);
      const [a, b, c, d] = [0, 1, 2, 3].map((point) => at - first - point);
      return { first, weights: [(-b * c * d) / 6, (a * c * d) / 2, (-a * b * d) / 2, (a * b * c) / 6] };
    };
    const across = cubic((x - this.lattice.x) / this.lattice.stepX);
    const along = cubic((y - this.lattice.y) / this.lattice.stepY);
    const up = [0, 0, 0];
    for (let point = 0; point < 16; ++point) {
      const node = ups[(along.first + (point >> 2)) * points + across.first + (point & 3)];
      for (let axis = 0; axis < 3; ++axis) up[axis] += along.weights[point >> 2] * across.weights[point & 3] * node[axis];
    }
    return { lat: RADIAN * Math.atan2(up[2], Math.hypot(up[0], up[1])), lon: RADIAN * Math.atan2(up[1], up[0]) };
  }

  /**
   * Metres east and north from a point of the frame to a place nearby, on the WGS 84 ellipsoid.
   * @param {number} x
   * @param {number} y
   * @param {{lat: number, lon: number}} to
   */
  offsetTo(x, y, to) {
    const from = this.placeOf(x, y);
    const squash = 1 - 0.00669438 * Math.sin(from.lat / RADIAN) ** 2;
    const turn = ((to.lon - from.lon + 540) % 360) - 180;
    return {
      east: ((turn / RADIAN) * Math.cos(from.lat / RADIAN) * 6378137) / Math.sqrt(squash),
      north: (((to.lat - from.lat) / RADIAN) * 6335439) / squash ** 1.5,
    };
  }

  /**
   * The frame's bearing of true north, in radians, and its metres for each true one.
   * @param {number} x
   * @param {number} y
   */
  axesAt(x, y) {
    const step = this.offsetTo(x, y, this.placeOf(x, y + 10));
    return { north: -Math.atan2(step.east, step.north), scale: 10 / Math.hypot(step.east, step.north) };
  }

  /**
   * By Newton's method. A place that is far from the lattice gives null.
   * @param {{lat: number, lon: number}} place
   */
  pointOf(place) {
    const { stepX, stepY, points } = this.lattice;
    let x = this.lattice.x + (stepX * points) / 2;
    let y = this.lattice.y + (stepY * points) / 2;
    for (let step = 0; step < 20; ++step) {
      const { east, north } = this.offsetTo(x, y, place);
      if (Math.hypot(east, north) < 1e-3) return { x, y };
      const turn = this.axesAt(x, y).north;
      x = clamp(x + east * Math.cos(turn) + north * Math.sin(turn), this.lattice.x, this.lattice.x + stepX * points);
      y = clamp(y - east * Math.sin(turn) + north * Math.cos(turn), this.lattice.y, this.lattice.y + stepY * points);
    }
    return null;
  }
}

/**
 * East, north and up, to about half a degree.
 * @param {number} day since 1970
 * @param {number} hour of mean solar time
 * @param {number} lat
 */
function sunAt(day, hour, lat) {
  const days = day - 10957;
  const anomaly = (357.529 + 0.98560028 * days) / RADIAN;
  const mean = (280.459 + 0.98564736 * days) / RADIAN;
  const ecliptic = mean + 0.03342 * Math.sin(anomaly);
  const declination = Math.asin(0.39777 * Math.sin(ecliptic));
  const angle = (15 * (hour - 12)) / RADIAN + mean - Math.atan2(0.91748 * Math.sin(ecliptic), Math.cos(ecliptic));
  const meridian = Math.cos(declination) * Math.cos(angle);
  return [
    -Math.cos(declination) * Math.sin(angle),
    Math.cos(lat / RADIAN) * Math.sin(declination) - Math.sin(lat / RADIAN) * meridian,
    Math.sin(lat / RADIAN) * Math.sin(declination) + Math.cos(lat / RADIAN) * meridian,
  ];
}
