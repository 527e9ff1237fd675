// The view, in WebGL 2. The rays of one bearing share a profile of the ground and its running horizon.

const SAMPLES_PER_BLOCK = 16;
const MOST_SAMPLES = 8192;

/** @param {string} id */
function element(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no ${id}`);
  return found;
}

/** @param {string} id */
const canvasNamed = (id) => /** @type {HTMLCanvasElement} */ (element(id));

/**
 * The ranges at which the ground is sampled: about a cell or a pixel apart, whichever is more.
 * @param {Terrain} terrain
 * @param {Camera} camera
 * @param {number} spread the tangent of the widest bearing
 * @param {number} coarseness
 * @returns {Float32Array}
 */
function sampleRanges(terrain, camera, spread, coarseness) {
  const bearings = [-1, -0.5, 0, 0.5, 1].map((side) => camera.bearing + Math.atan(side * spread));
  const ranges = [];
  for (let range = Math.max(0.5, terrain.data.near); range < terrain.data.range || ranges.length === 0;) {
    let cell = 2000;
    for (const bearing of bearings) {
      const level = terrain.levelAt(camera.x + range * Math.sin(bearing), camera.y + range * Math.cos(bearing));
      if (level) cell = Math.min(cell, level.cell);
    }
    ranges.push(range);
    range += coarseness * Math.min(0.3 + range / 40, Math.max(0.7 * cell, 2 * range * camera.tangentPerPx), 300);
    if (ranges.length === MOST_SAMPLES) return sampleRanges(terrain, camera, spread, 1.5 * coarseness);
  }
  while (ranges.length % SAMPLES_PER_BLOCK !== 0) ranges.push(terrain.data.range);
  return new Float32Array(ranges);
}

class Painter {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Terrain} terrain
   */
  constructor(gl, terrain) {
    this.gl = gl;
    this.terrain = terrain;
    this.widest = gl.getParameter(gl.MAX_TEXTURE_SIZE);
    if (this.widest < TEXTURE_WIDTH) throw new Error('This device’s textures are too small for the terrain.');
    this.programs = ['profile.frag', 'horizon.frag', 'picture.frag'].map((name) => this.link(name));
    this.target = gl.createFramebuffer();
    /** One for each unit: corners, surfaces, ranges, the profile, and two horizons. */
    this.textures = [0, 1, 2, 3, 4, 5].map((unit) => {
      const texture = gl.createTexture();
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, texture);
      for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
      return texture;
    });
    this.store(0, [gl.RGBA16UI, gl.RGBA_INTEGER, gl.UNSIGNED_SHORT], TEXTURE_WIDTH, terrain.textureRows, terrain.corners);
    this.store(1, [gl.RG8, gl.RG, gl.UNSIGNED_BYTE], TEXTURE_WIDTH, terrain.textureRows, terrain.surfaces);
  }

  /** @param {string} name of a fragment shader */
  link(name) {
    const { gl } = this;
    const program = /** @type {WebGLProgram} */ (gl.createProgram());
    const cannotDraw = (/** @type {string | null} */ log) => new Error(`This device cannot draw the view: ${log}`);
    [['screen.vert'], ['ground.glsl', name]].forEach((parts, index) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(index === 0 ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER));
      gl.shaderSource(shader, parts.map((part) => element(part).textContent).join('\n'));
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw cannotDraw(gl.getShaderInfoLog(shader));
      gl.attachShader(program, shader);
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw cannotDraw(gl.getProgramInfoLog(program));
    return program;
  }

  /**
   * @param {number} unit
   * @param {number[]} formats the internal one, the given one, and its type
   * @param {number} width
   * @param {number} height
   * @param {ArrayBufferView | null} values
   */
  store(unit, formats, width, height, values) {
    this.gl.activeTexture(this.gl.TEXTURE0 + unit);
    this.gl.texImage2D(this.gl.TEXTURE_2D, 0, formats[0], width, height, 0, formats[1], formats[2], values);
  }

  /**
   * @param {number} pass
   * @param {number | null} unit to draw into, or null for the canvas
   * @param {number[]} size
   * @param {Record<string, number | number[]>} uniforms
   */
  run(pass, unit, size, uniforms) {
    const { gl } = this;
    const program = this.programs[pass];
    gl.useProgram(program);
    for (let index = gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) - 1; index >= 0; --index) {
      const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, index));
      const setters = new Map([[gl.FLOAT, gl.uniform1fv], [gl.FLOAT_VEC2, gl.uniform2fv],
        [gl.FLOAT_VEC3, gl.uniform3fv], [gl.FLOAT_VEC4, gl.uniform4fv]]);
      const values = [uniforms[name.replace('[0]', '')]].flat();
      const setter = setters.get(type);
      if (setter) setter.call(gl, gl.getUniformLocation(program, name), values);
      else gl.uniform1i(gl.getUniformLocation(program, name), values[0]);
    }
    gl.bindFramebuffer(gl.FRAMEBUFFER, unit === null ? null : this.target);
    if (unit !== null) gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, this.textures[unit], 0);
    gl.viewport(0, 0, size[0], size[1]);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  /**
   * Returns when the picture is finished.
   * @param {State} state
   * @param {Camera} camera
   * @param {number} density the canvas's pixels for each of the camera's
   */
  draw(state, camera, density) {
    const { gl, terrain } = this;
    const size = [camera.width, camera.height].map((side) => clamp(Math.round(side * density), 1, this.widest));
    if (gl.canvas.width !== size[0] || gl.canvas.height !== size[1]) [gl.canvas.width, gl.canvas.height] = size;
    const pitch = [Math.sin(camera.pitch), Math.cos(camera.pitch)];
    const narrowest = pitch[1] - (Math.abs(pitch[0]) * camera.tangentPerPx * camera.height) / 2;
    const spread = (camera.tangentPerPx * camera.width) / 2 / narrowest;
    const bearings = Math.min(this.widest, Math.round(size[0] / narrowest));
    const ranges = sampleRanges(terrain, camera, spread, Math.max(1, 0.8 / density));
    const blocks = ranges.length / SAMPLES_PER_BLOCK;
    this.store(2, [gl.RGBA32F, gl.RGBA, gl.FLOAT], ranges.length / 4, 1, ranges);
    this.store(3, [gl.RGBA32UI, gl.RGBA_INTEGER, gl.UNSIGNED_INT], bearings, ranges.length / 4, null);
    for (const unit of [4, 5]) this.store(unit, [gl.R32UI, gl.RED_INTEGER, gl.UNSIGNED_INT], bearings, blocks, null);
    const ground = {
      corners: 0, surfaces: 1, ranges: 2, level_count: terrain.levels.length, spread, bearings, blocks,
      places: terrain.levels.flatMap(({ x, y, cell, step }) => [(camera.x - x) / cell, (camera.y - y) / cell, camera.scale / cell, step]),
      extents: terrain.levels.flatMap(({ columns, rows, first, zero }) => [columns, rows, first, zero - camera.z]),
      ahead: [Math.sin(camera.bearing), Math.cos(camera.bearing)], drop: terrain.drop, exaggeration: camera.exaggeration,
    };
    this.run(0, 3, [bearings, ranges.length / 4], ground);
    let latest = 3;
    for (let stride = 0; stride < blocks; stride = Math.max(1, 2 * stride)) {
      const next = latest === 4 ? 5 : 4;
      this.run(1, next, [bearings, blocks], { ...ground, source: latest, stride });
      latest = next;
    }
    const [east, north, up] = sunAt(state.day, state.hour, state.lat);
    const [sine, cosine] = [Math.sin(camera.north), Math.cos(camera.north)];
    const aloft = Math.max(0, camera.z - terrain.heightAt(camera.x, camera.y)) || 0;
    const lowestDip = Math.atan((camera.tangentPerPx * camera.height) / 2) - camera.pitch;
    this.run(2, null, size, {
      ...ground, profile: 3, horizon: latest, size, pitch, eye: camera.z, look: LOOKS.indexOf(state.look),
      tangent_per_px: (camera.tangentPerPx * camera.width) / size[0], visual_range: 1000 * state.haze,
      nearest: clamp(1500 / (camera.tangentPerPx * camera.width), 1500, 15000),
      foreground: Math.min(100 * state.haze, (0.7 * aloft) / Math.tan(Math.max(0.05, lowestDip))),
      palette: PALETTES[state.palette].flatMap((hex) => [16, 8, 0].map((shift) => ((hex >> shift) & 255) / 255)),
      sun: [east * cosine + north * sine, north * cosine - east * sine, up], shadow_steps: 18,
      snow_step: (state.snowline - terrain.data.snowlines.lowest) / terrain.data.snowlines.step,
    });
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  }
}
