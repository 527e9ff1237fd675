#version 300 es
// What the three passes share. Positions are metres from the eye, along the frame's axes.
precision highp float;
precision highp int;
precision highp usampler2D;
precision highp sampler2D;

const int most_levels = 16;
const int block = 16;  // samples along a bearing
const float unknown = -1e9;

uniform usampler2D corners;  // of each cell, in rows of 4096 cells
uniform sampler2D ranges;    // of the samples, four to a texel
uniform int level_count;
uniform vec4 places[most_levels];  // the eye in cells, cells for a metre, and the size of a step
uniform vec4 extents[most_levels]; // columns, rows, the first node, and the height of step 0 above the eye
uniform vec2 ahead;
uniform float spread;  // the tangent of the widest bearing
uniform int bearings;
uniform int blocks;
uniform float drop;
uniform float exaggeration;

struct Spot {
  int level;
  int node;
  vec2 within;
};

ivec2 texel_of(int node) { return ivec2(node & 4095, node >> 12); }

// In the finest level that holds a point; the level is negative if none does.
Spot spot_at(vec2 at) {
  for (int level = 0; level < level_count; ++level) {
    vec2 cells = places[level].xy + at * places[level].z;
    if (all(greaterThanEqual(cells, vec2(0.0))) && all(lessThan(cells, extents[level].xy - 1.0))) {
      return Spot(level, int(extents[level].z) + int(cells.y) * int(extents[level].x) + int(cells.x), fract(cells));
    }
  }
  return Spot(-1, 0, vec2(0.0));
}

// Above the eye, before curvature.
float height_at(vec2 at) {
  Spot spot = spot_at(at);
  if (spot.level < 0) return unknown;
  vec4 steps = vec4(texelFetch(corners, texel_of(spot.node), 0));
  vec2 lines = mix(steps.xz, steps.yw, spot.within.x);
  float height = extents[spot.level].w + places[spot.level].w * mix(lines.x, lines.y, spot.within.y);
  return steps.x == 0.0 ? unknown : exaggeration * height;
}
