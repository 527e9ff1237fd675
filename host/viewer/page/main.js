// Ties the state to the page.

/** While the view moves it is drawn coarsely enough to take about this long, and finely once it rests. */
const MOVING_FRAME_MS = 45;
const REST_MS = 180;
const OUTSIDE = 'There is no terrain there. Choose a place on the shaded part of the map.';

/** @param {string} text */
function say(text) {
  element('message').textContent = text;
}

class Viewer {
  /** @param {Terrain} terrain */
  constructor(terrain) {
    this.terrain = terrain;
    this.view = canvasNamed('view');
    this.state = tidied(terrain.data.start);
    this.camera = /** @type {Camera} */ (this.cameraFor(this.state));
    this.map = new ShadedMap(canvasNamed('map'), terrain);
    this.sliders = new Sliders(terrain.data, (change) => this.change(change));
    /** @type {Painter | null} */
    this.painter = null;
    this.movingDensity = 0.3;
    this.frame = 0;
    this.rest = 0;
  }

  /** @param {State} state */
  cameraFor(state) {
    return cameraOf(state, this.terrain, Math.max(1, this.view.clientWidth), Math.max(1, this.view.clientHeight));
  }

  startPainter() {
    const gl = this.view.getContext('webgl2', { antialias: false, depth: false, alpha: false, preserveDrawingBuffer: true });
    if (!gl) throw new Error('This browser has no WebGL 2, which the view needs. Turn on graphics acceleration, or try another browser.');
    this.painter = new Painter(gl, this.terrain);
    say('');
  }

  /**
   * Returns whether there is ground for it.
   * @param {Partial<State>} change
   */
  change(change) {
    const state = tidied({ ...this.state, ...change });
    const camera = this.cameraFor(state);
    if (this.painter) say(camera ? '' : OUTSIDE);
    if (!camera) return false;
    [this.state, this.camera] = [state, camera];
    const ground = this.terrain.heightAt(camera.x, camera.y);
    this.sliders.show({ ...state, eye: camera.z - (Number.isNaN(ground) ? 0 : ground) });
    element('standing').textContent = `${state.lat.toFixed(5)}, ${state.lon.toFixed(5)} at ${camera.z.toFixed(0)} m, `
      + `facing ${state.heading.toFixed(0)}°, ${state.hfov.toFixed(state.hfov < 10 ? 1 : 0)}° wide`;
    element('pointed').textContent = '';
    element('command').hidden = true;
    document.body.dataset.drawn = 'no';
    clearTimeout(this.rest);
    this.frame = this.frame || requestAnimationFrame(() => this.drawMoving());
    return true;
  }

  /**
   * Returns the milliseconds that it took.
   * @param {number} density
   */
  paint(density) {
    const start = performance.now();
    if (this.painter) this.painter.draw(this.state, this.camera, density);
    return performance.now() - start;
  }

  drawMoving() {
    this.frame = 0;
    this.map.draw(this.camera);
    freshContext(canvasNamed('labels'));
    const ms = this.paint(this.movingDensity);
    document.body.dataset.movingMs = ms.toFixed(0);
    this.movingDensity = clamp(this.movingDensity * clamp((MOVING_FRAME_MS / ms) ** 0.4, 0.7, 1.4), 0.15, 2);
    this.rest = window.setTimeout(() => this.drawResting(), REST_MS);
  }

  drawResting() {
    // A graphics card has time to smooth the edges. The software that stands in for one has not.
    const gl = this.painter && this.painter.gl;
    const card = gl && gl.getExtension('WEBGL_debug_renderer_info');
    const software = !gl || !card || /swiftshader|llvmpipe|software|basic/i.test(gl.getParameter(card.UNMASKED_RENDERER_WEBGL));
    document.body.dataset.restingMs = this.paint(software ? 1 : Math.max(2, devicePixelRatio)).toFixed(0);
    const labels = canvasNamed('labels');
    const pen = freshContext(labels);
    const named = this.painter && /** @type {HTMLInputElement} */ (element('names')).checked;
    labels.textContent = named ? drawLabels(pen, this.terrain, this.camera).join(', ') : '';
    history.replaceState(null, '', fragmentOf(this.state));
    document.body.dataset.drawn = 'yes';
  }

  /** @param {{x: number, y: number}} point */
  standAt(point) {
    if (Number.isNaN(this.terrain.heightAt(point.x, point.y))) say(OUTSIDE);
    else this.change({ ...this.terrain.earth.placeOf(point.x, point.y), altitude: null });
  }

  /**
   * @param {number} right pixels by which the view turns
   * @param {number} down
   */
  turn(right, down) {
    const degrees = RADIAN * this.camera.tangentPerPx;
    this.change({ heading: this.state.heading + right * degrees, pitch: this.state.pitch - down * degrees });
  }

  readFragment() {
    const { state, unread } = stateIn(location.hash, this.terrain.data.start);
    const placed = this.change(state);
    if (!placed) this.change({});
    this.map.frame(this.camera);
    if (!placed) say('The place in the address is outside this page’s terrain.');
    else if (unread.length > 0) say(`Part of the address could not be read, and was left out: ${unread.join(', ')}.`);
  }

  save() {
    this.drawResting();
    const picture = document.createElement('canvas');
    [picture.width, picture.height] = [this.view.width, this.view.height];
    const pen = /** @type {CanvasRenderingContext2D} */ (picture.getContext('2d'));
    for (const layer of [this.view, canvasNamed('labels')]) pen.drawImage(layer, 0, 0, picture.width, picture.height);
    Object.assign(document.createElement('a'), { href: picture.toDataURL('image/png'), download: 'ridges.png' }).click();
  }

  async copy() {
    const box = /** @type {HTMLTextAreaElement} */ (element('command'));
    box.value = commandFor(this.state, this.camera, this.terrain.data.flags);
    box.hidden = false;
    box.select();
    const caveat = this.state.exaggeration === 1 ? '' : ' It draws true heights, without the exaggeration.';
    try {
      await navigator.clipboard.writeText(box.value);
      say(`The command is copied.${caveat}`);
    } catch (error) {
      say(`Copy the command from the box.${caveat}`);
    }
  }

  listen() {
    const { view, map } = this;
    /** @type {(left: number, top: number) => void} */
    const point = (left, top) => {
      element('pointed').textContent = describePoint(this.terrain, this.camera, left, top);
    };
    watchGestures(view, {
      drag: (right, down) => this.turn(-right, -down),
      arrow: (right, down) => this.turn(40 * right, 40 * down),
      zoom: (ratio) => this.change({ hfov: this.state.hfov * ratio }),
      tap: point,
    });
    view.addEventListener('pointermove', (event) => event.buttons === 0 && point(event.offsetX, event.offsetY));
    view.addEventListener('keydown', (event) => {
      const quarter = ['w', 'd', 's', 'a'].indexOf(event.key.toLowerCase());
      if (quarter < 0 || event.ctrlKey || event.metaKey || event.altKey) return;
      const { x, y, bearing } = this.camera;
      const [way, metres] = [bearing + (quarter * Math.PI) / 2, 2 * map.metresPerPx()];
      this.standAt({ x: x + metres * Math.sin(way), y: y + metres * Math.cos(way) });
    });
    /** @type {(ratio: number, fixed: {x: number, y: number}) => void} */
    const zoomMap = (ratio, fixed) => {
      map.zoom(ratio, fixed);
      map.draw(this.camera);
    };
    watchGestures(map.canvas, {
      drag: (right, down) => {
        map.pan(right, down);
        map.draw(this.camera);
      },
      arrow: (right, down) => {
        const [left, top] = map.pixelOf(this.camera);
        this.standAt(map.pointAt(left + 4 * right, top + 4 * down));
      },
      zoom: (ratio, left, top) => zoomMap(ratio, map.pointAt(left, top)),
      tap: (left, top) => this.standAt(map.pointAt(left, top)),
    });
    element('map-in').addEventListener('click', () => zoomMap(0.5, this.camera));
    element('map-out').addEventListener('click', () => zoomMap(2, this.camera));
    element('names').addEventListener('change', () => this.change({}));
    element('save').addEventListener('click', () => this.save());
    element('copy').addEventListener('click', () => this.copy());
    element('reset').addEventListener('click', () => {
      this.change(this.terrain.data.start);
      map.frame(this.camera);
    });
    view.addEventListener('webglcontextlost', (event) => {
      event.preventDefault(); // so that the browser may restore it
      this.painter = null;
      say('The graphics context was lost. If the view does not come back, reload the page: the address holds it.');
    });
    view.addEventListener('webglcontextrestored', () => {
      this.startPainter();
      this.change({});
    });
    window.addEventListener('hashchange', () => this.readFragment());
    window.addEventListener('resize', () => this.change({}));
  }
}

async function openPage() {
  /** @type {PageData} */
  const data = JSON.parse(element('data').textContent || '');
  document.title = data.title;
  element('title').textContent = document.title;
  element('credits').textContent = `Made with firn ${data.firn}. ${data.credits}`;
  const terrain = new Terrain(data);
  await terrain.unpack();
  const viewer = new Viewer(terrain);
  viewer.listen();
  try {
    viewer.startPainter();
  } finally {
    viewer.readFragment();
  }
  viewer.view.focus({ preventScroll: true });
}

openPage().catch((error) => say(error.message));
