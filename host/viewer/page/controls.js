// Pointers, wheels, keys and sliders.

/**
 * @typedef {{drag: (right: number, down: number) => void, zoom: (ratio: number, left: number, top: number) => void,
 *            tap: (left: number, top: number) => void, arrow: (right: number, down: number) => void}} Gestures
 * @typedef {'hour' | 'snowline' | 'eye' | 'haze' | 'exaggeration'} SliderKey
 */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {HTMLElement} target
 * @param {Gestures} on
 */
function watchGestures(target, on) {
  /** @type {Map<number, number[]>} */
  const held = new Map();
  let travelled = 0;
  target.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    target.setPointerCapture(event.pointerId);
    travelled = held.size === 0 ? 0 : Infinity;
    held.set(event.pointerId, [event.offsetX, event.offsetY]);
  });
  target.addEventListener('pointermove', (event) => {
    const from = held.get(event.pointerId);
    if (!from) return;
    const to = [event.offsetX, event.offsetY];
    const other = [...held.values()].find((point) => point !== from);
    travelled += Math.hypot(to[0] - from[0], to[1] - from[1]);
    if (travelled < 5) return;
    held.set(event.pointerId, to);
    /** @type {(point: number[], fixed: number[]) => number} */
    const gap = (point, fixed) => Math.max(1, Math.hypot(point[0] - fixed[0], point[1] - fixed[1]));
    if (other) on.zoom(gap(from, other) / gap(to, other), other[0], other[1]);
    else on.drag(to[0] - from[0], to[1] - from[1]);
  });
  target.addEventListener('pointerup', (event) => {
    if (held.delete(event.pointerId) && travelled < 5) on.tap(event.offsetX, event.offsetY);
  });
  target.addEventListener('pointercancel', (event) => held.delete(event.pointerId));
  target.addEventListener('wheel', (event) => {
    event.preventDefault();
    on.zoom(Math.exp(clamp(event.deltaY * (event.deltaMode === 0 ? 0.002 : 0.06), -0.5, 0.5)), event.offsetX, event.offsetY);
  }, { passive: false });
  target.addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) on.arrow(ARROWS[event.key][0], ARROWS[event.key][1]);
    else if ('+=-'.includes(event.key)) on.zoom(event.key === '-' ? 1.25 : 0.8, target.clientWidth / 2, target.clientHeight / 2);
    else return;
    event.preventDefault();
  });
}

class Sliders {
  /**
   * @param {PageData} data
   * @param {(change: Partial<State>) => void} change
   */
  constructor(data, change) {
    const { lowest, step, count } = data.snowlines;
    const twoDigits = (/** @type {number} */ value) => String(Math.floor(value)).padStart(2, '0');
    /** @type {{key: SliderKey, least: number, most: number, steep?: boolean, text: (value: number) => string}[]} */
    this.all = [
      { key: 'hour', least: 3, most: 21, text: (hour) => `${twoDigits(hour)}:${twoDigits((60 * hour) % 60)}` },
      { key: 'snowline', least: lowest, most: lowest + step * (count - 1), text: (metres) => `${metres} m` },
      { key: 'eye', least: 1, most: 10000, steep: true, text: (metres) => `${metres.toFixed(metres < 10 ? 1 : 0)} m` },
      { key: 'haze', least: 10, most: 1000, steep: true, text: (km) => `${km} km` },
      { key: 'exaggeration', least: 0.5, most: 5, text: (ratio) => `× ${ratio}` },
    ];
    for (const { key, least, most, steep } of this.all) {
      const input = /** @type {HTMLInputElement} */ (element(key));
      [input.min, input.max] = [least, most].map((value) => String(steep ? Math.log(value) : value));
      if (key === 'exaggeration') input.step = '0.1';
      input.addEventListener('input', () => {
        change({ [key]: steep ? Math.exp(input.valueAsNumber) : input.valueAsNumber, ...(key === 'eye' ? { altitude: null } : {}) });
      });
    }
    for (const key of ['look', 'palette']) {
      element(key).addEventListener('change', () => change({ [key]: /** @type {HTMLSelectElement} */ (element(key)).value }));
    }
  }

  /** @param {State} state */
  show(state) {
    for (const { key, steep, text } of this.all) {
      const input = /** @type {HTMLInputElement} */ (element(key));
      if (document.activeElement !== input) input.valueAsNumber = steep ? Math.log(state[key]) : state[key];
      /** @type {Element} */ (input.nextElementSibling).textContent = text(state[key]);
      input.setAttribute('aria-valuetext', text(state[key]));
    }
    /** @type {HTMLSelectElement} */ (element('look')).value = state.look;
    /** @type {HTMLSelectElement} */ (element('palette')).value = state.palette;
    for (const label of document.querySelectorAll('label')) label.hidden = Boolean(label.dataset.look) && label.dataset.look !== state.look;
  }
}
