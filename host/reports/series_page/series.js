'use strict';

/**
 * @typedef {object} Frame
 * @property {string} file
 * @property {string} time
 * @property {'ok' | 'partial' | 'unusable'} status
 * @property {?string} reason
 * @property {?number} snow_share
 * @property {?number} snow_share_uncertainty
 * @property {?number} snowline_m
 * @property {?number} snowline_uncertainty_m
 * @property {?boolean} snowline_meets_forest
 * @property {?number} [model_snowline_m]
 * @property {string} [picture]
 * @property {string} [tints]
 */

/** @param {string} id */
const byId = id => /** @type {HTMLInputElement} */ (document.getElementById(id));
/** @type {{title: string, credits: string, frames: Frame[]}} */
const data = JSON.parse(byId('data').textContent ?? '');
const dated = data.frames.filter(frame => frame.time);
const dayMs = 86400000;
// Times are shown as the camera's clock had them, whatever the reader's zone.
const clocks = dated.map(frame => Date.parse(`${frame.time}T12:00:00`.slice(0, 19) + 'Z'));
const statuses = ['ok', 'partial', 'unusable'];
let chosen = 0;
/** @type {(() => void)[]} */
let cursors = [];

/**
 * @param {Element} parent
 * @param {string} kind
 * @param {Record<string, string | number>} attributes
 * @param {string} text
 */
function draw(parent, kind, attributes, text = '') {
  const shape = parent.appendChild(document.createElementNS('http://www.w3.org/2000/svg', kind));
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, String(value));
  shape.textContent = text;
  return shape;
}

/**
 * @param {string} id
 * @param {number} height
 */
function cleared(id, height) {
  const svg = byId(id);
  svg.textContent = '';
  svg.setAttribute('height', String(height));
  return svg;
}

/** @param {Frame} frame */
function describe(frame) {
  const parts = [`${frame.time.replace('T', ' ')} · ${frame.file} · ${frame.status}${frame.reason ? ` (${frame.reason})` : ''}`];
  if (frame.snow_share !== null) {
    parts.push(`Snow ${(100 * frame.snow_share).toFixed(0)} ± ${(100 * (frame.snow_share_uncertainty ?? 0)).toFixed(0)}%`);
    const caveat = frame.snowline_meets_forest ? ', or lower under the forest' : '';
    parts.push(frame.snowline_m === null ? 'no snowline is determined' :
      `snowline ${frame.snowline_m} ± ${frame.snowline_uncertainty_m} m${caveat}`);
  }
  return parts.join(' · ');
}

/** @param {number} index */
function choose(index) {
  const step = index < chosen ? -1 : 1;
  while (byId('usable').checked && dated[index]?.status === 'unusable') index += step;
  if (dated[index]) chosen = index;
  const frame = dated[chosen];
  byId('slider').value = String(chosen);
  byId('caption').textContent = describe(frame);
  byId('picture').style.visibility = frame.picture ? 'visible' : 'hidden';
  if (frame.picture) byId('picture').src = frame.picture;
  byId('tints').hidden = !frame.tints || !byId('tinted').checked;
  if (frame.tints) byId('tints').src = frame.tints;
  for (const move of cursors) move();
}

/**
 * @param {number} first
 * @param {number} last
 * @param {number} most
 * @returns {[number, string][]} times and their labels
 */
function timeTicks(first, last, most) {
  const days = [1, 2, 7, 14].find(step => last - first <= most * step * dayMs);
  const months = [1, 2, 3, 6, 12, 24].find(step => last - first <= most * step * 30 * dayMs) ?? 120;
  /** @type {[number, string][]} */
  const ticks = [];
  for (let day = Math.ceil(first / dayMs); day * dayMs <= last; ++day) {
    const date = new Date(day * dayMs);
    if (days ? day % days === 0 : date.getUTCDate() === 1 && (12 * date.getUTCFullYear() + date.getUTCMonth()) % months === 0) {
      ticks.push([day * dayMs, date.toISOString().slice(0, days ? 10 : 7)]);
    }
  }
  return ticks;
}

/**
 * @param {string} id
 * @param {(frame: Frame) => (number | null | undefined)[]} figures a value, its uncertainty, and the model's value
 * @param {number} scale
 */
function plot(id, figures, scale) {
  const [left, top, bottom] = [44, 8, 150];
  const svg = cleared(id, bottom + 22);
  const right = svg.clientWidth - 8;
  const values = dated.flatMap(frame => [figures(frame)[0], figures(frame)[2]])
    .flatMap(value => typeof value === 'number' ? [scale * value] : []);
  if (values.length === 0) {
    draw(svg, 'text', { x: left, y: 40 }, 'No frame determines it.');
    return;
  }
  const [least, most] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  const step = [1, 2, 5, 10, 20, 50, 100, 200, 500].find(size => most - least <= 5 * size) ?? 1000;
  const [low, high] = [Math.floor(least / step) * step, Math.max(Math.ceil(most / step), Math.floor(least / step) + 1) * step];
  const [first, last] = [clocks[0] - dayMs / 2, clocks[clocks.length - 1] + dayMs / 2];
  /** @param {number} clock */
  const x = clock => left + (right - left) * (clock - first) / (last - first);
  /** @param {number} value */
  const y = value => bottom - (bottom - top) * Math.min(1, Math.max(0, (value - low) / (high - low)));
  for (let value = low; value <= high; value += step) {
    draw(svg, 'line', { class: 'grid', x1: left, x2: right, y1: y(value), y2: y(value) });
    draw(svg, 'text', { x: left - 6, y: y(value) + 4, 'text-anchor': 'end' }, String(value));
  }
  for (const [clock, label] of timeTicks(first, last, (right - left) / 75)) {
    draw(svg, 'line', { class: 'grid', x1: x(clock), x2: x(clock), y1: top, y2: bottom + 4 });
    if (x(clock) < right - 24) draw(svg, 'text', { x: x(clock), y: bottom + 18, 'text-anchor': 'middle' }, label);
  }
  const bounds = draw(svg, 'g', { class: 'bounds' });
  const r = dated.length > 400 ? 1.5 : 3;
  dated.forEach((frame, index) => {
    const [value, uncertainty, modelled] = figures(frame);
    if (id === 'snowline' && frame.snowline_meets_forest) {
      draw(bounds, 'line', { x1: x(clocks[index]), x2: x(clocks[index]), y1: y(value ?? low), y2: bottom, 'stroke-dasharray': '2 3' });
    }
    const cx = x(clocks[index]);
    if (typeof modelled === 'number') draw(svg, 'circle', { class: 'model', cx, cy: y(scale * modelled), r });
    if (typeof value !== 'number') return;
    draw(bounds, 'line', { x1: cx, x2: cx, y1: y(scale * (value - (uncertainty ?? 0))), y2: y(scale * (value + (uncertainty ?? 0))) });
    draw(svg, 'circle', { class: frame.status, cx, cy: y(scale * value), r });
  });
  const cursor = draw(svg, 'line', { class: 'cursor', y1: top, y2: bottom });
  cursors.push(() => cursor.setAttribute('transform', `translate(${x(clocks[chosen])})`));
  svg.onclick = event => {
    /** @param {number} index */
    const gap = index => Math.abs(x(clocks[index]) - event.clientX + svg.getBoundingClientRect().left);
    choose(clocks.reduce((best, _, index) => gap(index) < gap(best) ? index : best, 0));
  };
}

/** A row for each year, with a column for each week. */
function drawCalendar() {
  /** @type {Map<number, number>} */
  const bestOfDay = new Map();
  clocks.forEach((clock, index) => {
    const rival = dated[bestOfDay.get(Math.floor(clock / dayMs)) ?? -1];
    if (!rival || statuses.indexOf(dated[index].status) < statuses.indexOf(rival.status)) bestOfDay.set(Math.floor(clock / dayMs), index);
  });
  const years = [...new Set(clocks.map(clock => new Date(clock).getUTCFullYear()))];
  const left = 44;
  const side = (byId('share').clientWidth - left) / 54;
  const rowHeight = 7 * side + 22;
  const svg = cleared('calendar', years.length * rowHeight);
  /** @param {number} day */
  const square = day => {
    const year = new Date(day * dayMs).getUTCFullYear();
    /** @param {number} any 1970 began on a Thursday. */
    const week = any => Math.floor((any + 3) / 7);
    return {
      x: left + side * (week(day) - week(Date.UTC(year, 0, 1) / dayMs)),
      y: years.indexOf(year) * rowHeight + 16 + side * (day + 3 - 7 * week(day)),
      width: 0.87 * side,
      height: 0.87 * side,
    };
  };
  years.forEach((year, row) => {
    draw(svg, 'text', { x: 0, y: row * rowHeight + 20 + 3.5 * side }, String(year));
    for (let day = Date.UTC(year, 0, 1) / dayMs; day < Date.UTC(year + 1, 0, 1) / dayMs; ++day) {
      const date = new Date(day * dayMs);
      const index = bestOfDay.get(day);
      const month = date.toUTCString().slice(8, side > 8 ? 11 : 9);
      if (date.getUTCDate() === 1) draw(svg, 'text', { x: square(day).x, y: row * rowHeight + 11 }, month);
      const box = draw(svg, 'rect', { class: index === undefined ? 'none' : dated[index].status, ...square(day) });
      if (index === undefined) continue;
      draw(box, 'title', {}, describe(dated[index]));
      box.onclick = () => choose(index);
    }
  });
  const cursor = draw(svg, 'rect', { class: 'cursor', 'stroke-width': 2 });
  cursors.push(() => {
    for (const [name, value] of Object.entries(square(Math.floor(clocks[chosen] / dayMs)))) cursor.setAttribute(name, String(value));
  });
}

function drawAll() {
  cursors = [];
  plot('snowline', frame => [frame.snowline_m, frame.snowline_uncertainty_m, frame.model_snowline_m], 1);
  plot('share', frame => [frame.snow_share, frame.snow_share_uncertainty], 100);
  drawCalendar();
  choose(chosen);
}

document.title = byId('title').textContent = data.title;
byId('credits').textContent = data.credits;
const span = `${dated[0].time.slice(0, 10)} to ${dated[dated.length - 1].time.slice(0, 10)}`;
byId('summary').textContent = `${data.frames.length} frames from ${span}: ` +
  statuses.map(status => `${data.frames.filter(frame => frame.status === status).length} ${status}`).join(', ') + '.';
byId('model-key').hidden = !('model_snowline_m' in dated[0]);
byId('forest-key').hidden = !dated.some(frame => frame.snowline_meets_forest);
byId('slider').max = String(dated.length - 1);
byId('slider').oninput = () => choose(Number(byId('slider').value));
byId('tinted').onchange = byId('usable').onchange = () => choose(chosen);
chosen = Math.max(0, dated.findIndex(frame => frame.status === 'ok'));
window.onresize = drawAll;
drawAll();
