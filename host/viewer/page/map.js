// The shaded map. True north is up at the middle of the terrain.

/**
 * A canvas's context, cleared, in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
function freshContext(canvas) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = '12px system-ui, sans-serif';
  pen.lineJoin = 'round';
  return pen;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} x
 * @param {number} y
 */
function haloedText(pen, text, x, y) {
  pen.lineWidth = 3;
  pen.strokeStyle = '#f4f1e8cc';
  pen.strokeText(text, x, y);
  pen.fillStyle = '#1d2b2c';
  pen.fillText(text, x, y);
}

class ShadedMap {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Terrain} terrain
   */
  constructor(canvas, terrain) {
    this.canvas = canvas;
    this.terrain = terrain;
    this.spans = terrain.levels.map(({ columns, rows, cell }) => cell * Math.max(columns, rows));
    const { x, y, columns, rows, cell } = terrain.levels[0];
    this.middle = { x: x + (columns * cell) / 2, y: y + (rows * cell) / 2 };
    this.north = terrain.earth.axesAt(this.middle.x, this.middle.y).north;
    this.x = this.middle.x;
    this.y = this.middle.y;
    this.span = this.spans[0];
    this.relief = document.createElement('canvas');
    this.shaded = '';
  }

  /** @param {Camera} camera is shown, with the middle of the finest ground */
  frame(camera) {
    const { x, y } = this.middle;
    const away = this.spans.length > 1 ? 0.4 : 0;
    this.x = x + away * (camera.x - x);
    this.y = y + away * (camera.y - y);
    this.span = Math.max(1.04 * this.spans[0], 4 * away * Math.hypot(camera.x - x, camera.y - y));
  }

  metresPerPx() {
    return this.span / Math.min(this.canvas.clientWidth, this.canvas.clientHeight);
  }

  /**
   * @param {number} left
   * @param {number} top
   */
  pointAt(left, top) {
    const east = (left - this.canvas.clientWidth / 2) * this.metresPerPx();
    const north = (this.canvas.clientHeight / 2 - top) * this.metresPerPx();
    const [sine, cosine] = [Math.sin(this.north), Math.cos(this.north)];
    return { x: this.x + east * cosine + north * sine, y: this.y + north * cosine - east * sine };
  }

  /** @param {{x: number, y: number}} point */
  pixelOf(point) {
    const [x, y] = [(point.x - this.x) / this.metresPerPx(), (point.y - this.y) / this.metresPerPx()];
    const [sine, cosine] = [Math.sin(this.north), Math.cos(this.north)];
    return [this.canvas.clientWidth / 2 + x * cosine - y * sine, this.canvas.clientHeight / 2 - x * sine - y * cosine];
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    Object.assign(this, this.pointAt(this.canvas.clientWidth / 2 - right, this.canvas.clientHeight / 2 - down));
  }

  /**
   * @param {number} ratio of the new span to the old
   * @param {{x: number, y: number}} fixed
   */
  zoom(ratio, fixed) {
    const widest = Math.max(this.span, 1.5 * Math.max(...this.spans));
    const span = clamp(this.span * ratio, 60 * this.terrain.levels[0].cell, widest);
    this.x = fixed.x + ((this.x - fixed.x) * span) / this.span;
    this.y = fixed.y + ((this.y - fixed.y) * span) / this.span;
    this.span = span;
  }

  shade() {
    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight];
    const key = [this.x, this.y, this.span, width, height].join();
    if (key === this.shaded) return;
    this.shaded = key;
    const [corner, right, below] = [this.pointAt(0, 0), this.pointAt(1, 0), this.pointAt(0, 1)];
    const heights = Float32Array.from({ length: (width + 1) * (height + 1) }, (_, node) => {
      const [column, row] = [node % (width + 1), Math.floor(node / (width + 1))];
      return this.terrain.heightAt(corner.x + column * (right.x - corner.x) + row * (below.x - corner.x),
        corner.y + column * (right.y - corner.y) + row * (below.y - corner.y));
    });
    const lowest = heights.reduce((least, value) => (value < least ? value : least), Infinity);
    const highest = heights.reduce((most, value) => (value > most ? value : most), lowest + 1);
    const gain = (0.55 * Math.max(1, this.metresPerPx() / 60) ** 0.45) / this.metresPerPx();
    const image = new ImageData(width, height);
    for (let pixel = 0; pixel < width * height; ++pixel) {
      const node = pixel + Math.floor(pixel / width);
      const slope = heights[node + width + 2] - heights[node];
      const high = ((heights[node] - lowest) / (highest - lowest)) ** 0.7;
      const light = clamp(0.92 + gain * slope, 0.45, 1.15);
      const land = [light * (140 + 110 * high), light * (172 + 74 * high), light * (138 + 104 * high), 255];
      const known = slope === 0 && heights[node] < 2 ? [172, 199, 216, 255] : land;
      image.data.set(Number.isNaN(slope) ? [222, 220, 212, 255] : known, 4 * pixel);
    }
    [this.relief.width, this.relief.height] = [width, height];
    /** @type {CanvasRenderingContext2D} */ (this.relief.getContext('2d')).putImageData(image, 0, 0);
  }

  /** @param {Camera} camera */
  draw(camera) {
    this.shade();
    const pen = freshContext(this.canvas);
    pen.drawImage(this.relief, 0, 0);
    const [left, top] = this.pixelOf(camera);
    const facing = camera.bearing - this.north - Math.PI / 2;
    const half = Math.atan((camera.tangentPerPx * camera.width) / 2);
    pen.moveTo(left, top);
    pen.arc(left, top, this.terrain.data.range / this.metresPerPx(), facing - half, facing + half);
    pen.closePath();
    [pen.fillStyle, pen.strokeStyle] = ['#d9622b33', '#b84a1799'];
    pen.fill();
    pen.stroke();
    pen.beginPath();
    pen.arc(left, top, 4.5, 0, 2 * Math.PI);
    pen.fillStyle = '#b84a17';
    pen.fill();

    /** @type {number[][]} */
    const taken = [];
    for (const summit of this.terrain.data.summits.filter(({ name }) => name)) {
      const [x, y] = this.pixelOf(summit);
      if (taken.some((other) => Math.abs(other[0] - x) < 90 && Math.abs(other[1] - y) < 14)) continue;
      taken.push([x, y]);
      pen.textAlign = x > this.canvas.clientWidth - 100 ? 'right' : 'left';
      haloedText(pen, pen.textAlign === 'left' ? `▲ ${summit.name}` : `${summit.name} ▲`, x + (pen.textAlign === 'left' ? -5 : 5), y + 4);
    }
    const most = 90 * this.metresPerPx();
    const decade = 10 ** Math.floor(Math.log10(most));
    const metres = decade * (most >= 5 * decade ? 5 : most >= 2 * decade ? 2 : 1);
    pen.textAlign = 'left';
    haloedText(pen, metres >= 1000 ? `${metres / 1000} km` : `${metres} m`, 10, this.canvas.clientHeight - 16);
    haloedText(pen, '↑ N', 10, 20);
    pen.fillRect(10, this.canvas.clientHeight - 12, metres / this.metresPerPx(), 3);
  }
}
