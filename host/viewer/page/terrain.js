// The page's data, and its heights.

/**
 * @typedef {{columns: number, rows: number, x: number, y: number, cell: number, zero: number, step: number,
 *            heights: string, surface: string}} PackedLevel
 * @typedef {PackedLevel & {first: number}} Level
 * @typedef {{name: string, x: number, y: number, height: number}} Summit
 * @typedef {{title: string, credits: string, firn: string, flags: string, range: number, near: number,
 *            refraction: number, snowlines: {lowest: number, step: number, count: number}, start: State,
 *            summits: Summit[], levels: PackedLevel[], earth: Lattice}} PageData
 */

const TEXTURE_WIDTH = 4096;

/** @param {string} base64 of deflated bytes */
async function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; ++index) bytes[index] = text.charCodeAt(index);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

class Terrain {
  /** @param {PageData} data */
  constructor(data) {
    this.data = data;
    this.earth = new Earth(data.earth);
    this.drop = (1 - data.refraction) / (2 * 6371000);
    let nodes = 0;
    /** @type {Level[]} finest first */
    this.levels = data.levels.map((level) => {
      nodes += level.columns * level.rows;
      return { ...level, first: nodes - level.columns * level.rows };
    });
    this.textureRows = Math.ceil(nodes / TEXTURE_WIDTH);
    /** The steps at each cell's four corners; all 0 if one is unknown. */
    this.corners = new Uint16Array(4 * TEXTURE_WIDTH * this.textureRows);
    this.surfaces = new Uint8Array(2 * TEXTURE_WIDTH * this.textureRows);
  }

  async unpack() {
    for (const level of this.levels) {
      const { columns, rows, first } = level;
      const size = columns * rows;
      const [bytes, surface] = await Promise.all([inflate(level.heights), inflate(level.surface)]);
      const lead = columns + 1;
      const steps = new Uint16Array(lead + size);
      for (let node = 0; node < size; ++node) {
        const zigzag = bytes[node] + 256 * bytes[size + node];
        steps[lead + node] = ((zigzag >> 1) ^ -(zigzag & 1)) + steps[lead + node - 1] + steps[node + 1] - steps[node];
        this.surfaces[2 * (first + node)] = surface[node];
        this.surfaces[2 * (first + node) + 1] = surface[size + node];
      }
      for (let node = lead; node < size; ++node) {
        if (!(steps[node] && steps[node + 1] && steps[node + columns] && steps[node + lead])) continue;
        const cell = 4 * (first + node - lead);
        this.corners[cell] = steps[node];
        this.corners[cell + 1] = steps[node + 1];
        this.corners[cell + 2] = steps[node + columns];
        this.corners[cell + 3] = steps[node + lead];
      }
    }
  }

  /**
   * The finest that holds a point.
   * @param {number} x
   * @param {number} y
   */
  levelAt(x, y) {
    for (const level of this.levels) {
      const column = (x - level.x) / level.cell;
      const row = (y - level.y) / level.cell;
      if (column >= 0 && row >= 0 && column < level.columns - 1 && row < level.rows - 1) return level;
    }
    return null;
  }

  /**
   * NaN where it is unknown.
   * @param {number} x
   * @param {number} y
   */
  heightAt(x, y) {
    const level = this.levelAt(x, y);
    if (!level) return NaN;
    const column = (x - level.x) / level.cell;
    const row = (y - level.y) / level.cell;
    const cell = 4 * (level.first + Math.floor(row) * level.columns + Math.floor(column));
    const steps = this.corners;
    const lower = steps[cell] + (steps[cell + 1] - steps[cell]) * (column % 1);
    const upper = steps[cell + 2] + (steps[cell + 3] - steps[cell + 2]) * (column % 1);
    return steps[cell] ? level.zero + level.step * (lower + (upper - lower) * (row % 1)) : NaN;
  }

  /**
   * Where a ray first meets the ground.
   * @param {Camera} camera
   * @param {number} bearing in the frame
   * @param {number} tangent of its elevation
   * @param {number} farthest
   */
  hit(camera, bearing, tangent, farthest) {
    const [east, north] = [camera.scale * Math.sin(bearing), camera.scale * Math.cos(bearing)];
    let before = { range: 0, clearance: NaN };
    for (let range = Math.max(1, this.data.near); range < farthest;) {
      const [x, y] = [camera.x + east * range, camera.y + north * range];
      const clearance = range * (tangent + this.drop * range) - camera.exaggeration * (this.heightAt(x, y) - camera.z);
      if (clearance <= 0) {
        const met = range + ((range - before.range) * clearance) / (before.clearance - clearance);
        return Number.isNaN(met) ? null : { range: met, x: camera.x + east * met, y: camera.y + north * met };
      }
      before = { range, clearance };
      range += Math.min(1 + range / 20, (this.levelAt(x, y) || { cell: 500 }).cell);
    }
    return null;
  }
}
