// Each pixel searches its bearing's running horizon for its first ground, and colours it.
uniform usampler2D profile;
uniform usampler2D horizon;
uniform sampler2D surfaces;  // the step at which the snow goes, and the cover
uniform vec2 size;
uniform float tangent_per_px;
uniform vec2 pitch;  // its sine and cosine
uniform int look;
uniform vec3 palette[5];  // near, middle, far, the horizon and the zenith
uniform float visual_range;
uniform float eye;
uniform float nearest;
uniform float foreground;  // about where the frame first meets ground, and the fade begins
uniform vec3 sun;
uniform float snow_step;
uniform int shadow_steps;
out vec4 colour;

float range_of(int index) { return texelFetch(ranges, ivec2(index >> 2, 0), 0)[index & 3]; }

// The range, or 0 for none.
float first_ground(int bearing, float tangent) {
  int low = 0;
  int high = blocks;
  while (low < high) {
    int middle = (low + high) >> 1;
    if (uintBitsToFloat(texelFetch(horizon, ivec2(bearing, middle), 0).x) < tangent) low = middle + 1;
    else high = middle;
  }
  if (low == blocks) return 0.0;
  float before = uintBitsToFloat(texelFetch(profile, ivec2(bearing, max(0, 4 * low - 1)), 0).w);
  for (int index = block * low; index < block * (low + 1); index += 4) {
    vec4 here = uintBitsToFloat(texelFetch(profile, ivec2(bearing, index >> 2), 0));
    if (max(max(here.x, here.y), max(here.z, here.w)) >= tangent) {
      int lane = here.x >= tangent ? 0 : here.y >= tangent ? 1 : here.z >= tangent ? 2 : 3;
      before = lane == 0 ? before : here[lane - 1];
      float share = index + lane == 0 ? 1.0 : (tangent - before) / max(1e-9, here[lane] - before);
      // Ground that rises out of the unknown is the edge of the data, not a slope.
      if (before < -1e3 && here[lane] - tangent > 4.0 * tangent_per_px) return 0.0;
      return mix(range_of(max(0, index + lane - 1)), range_of(index + lane), share);
    }
    before = here.w;
  }
  return 0.0;
}

// The share of the light that haze lets through. It thins by e in 1,500 m.
float clearness(float range, float height) {
  float low = max(0.0, min(eye, height)) / 1500.0;
  float rise = max(1e-3, abs(height - eye) / 1500.0);
  return exp(-3.912 * range / visual_range * (0.3 + 0.7 * exp(-low) * (1.0 - exp(-rise)) / rise));
}

vec3 ridge_colour(float range, float height) {
  vec2 depths = log((nearest + vec2(range, 0.55 * visual_range)) / (nearest + foreground));
  float far = clamp(depths.x / depths.y, 0.0, 1.0);
  // Mist gathers in the valleys, so that each ridge is darkest at its crest.
  float fade = pow(1.0 - 0.93 * far, 0.95) * (1.0 - 0.5 * far * smoothstep(900.0, -1100.0, height - eye));
  return fade > 0.5 ? mix(palette[1], palette[0], 2.0 * fade - 1.0) : mix(palette[2], palette[1], 2.0 * fade);
}

float sunlit(vec2 at, float height, float cell) {
  float lit = 1.0;
  float reach = 1.5 * cell;
  float climb = exaggeration * sun.z / length(sun.xy);
  for (int probe = 0; probe < shadow_steps && lit > 0.0 && reach * climb < 5000.0; ++probe) {
    float over = (height_at(at + normalize(sun.xy) * reach) - height) / reach - drop * reach - climb;
    lit = min(lit, smoothstep(0.015, -0.015, over));
    reach *= 1.4;
  }
  return lit;
}

vec3 albedo_at(vec2 at, float upright) {
  Spot spot = spot_at(at);
  if (spot.level < 0) return vec3(0.1);
  vec3 ground = vec3(0.0);
  float snow = 0.0;
  for (int corner = 0; corner < 4; ++corner) {
    int node = spot.node + (corner & 1) + (corner >> 1) * int(extents[spot.level].x);
    vec2 bytes = 255.0 * texelFetch(surfaces, texel_of(node), 0).rg;
    vec2 shares = mix(1.0 - spot.within, spot.within, vec2(corner & 1, corner >> 1));
    vec3 land = mix(mix(vec3(0.17, 0.15, 0.135), vec3(0.07, 0.095, 0.036), min(1.0, bytes.y / 2.0)),
                    vec3(0.016, 0.034, 0.018), clamp(bytes.y / 2.0 - 1.0, 0.0, 1.0));
    ground += shares.x * shares.y * (bytes.y > 5.5 ? vec3(0.04, 0.08, 0.13) : bytes.y > 4.5 ? vec3(0.4, 0.47, 0.53) : land);
    snow += shares.x * shares.y * smoothstep(-3.0, 3.0, bytes.x - snow_step - 0.5) * min(1.0, bytes.x);
  }
  return mix(ground * mix(0.7, 1.0, smoothstep(0.7, 0.85, upright)), vec3(0.9), smoothstep(0.35, 0.65, snow));
}

vec3 daylight() { return smoothstep(-0.03, 0.02, sun.z) * exp(-vec3(0.035, 0.085, 0.17) / (max(0.0, sun.z) + 0.05)); }

vec3 sky_colour(vec3 ray) {
  float low = smoothstep(0.35, 0.0, sun.z);
  float sunward = 0.5 + 0.5 * dot(normalize(ray.xy), normalize(sun.xy));
  vec3 rim = mix(vec3(0.56, 0.68, 0.82), mix(vec3(0.5, 0.42, 0.5), vec3(0.95, 0.6, 0.33), sunward * sunward), low);
  vec3 top = mix(vec3(0.13, 0.28, 0.62), vec3(0.09, 0.17, 0.38), low);
  return mix(rim, top, 1.0 - exp(-5.5 * max(0.0, ray.z))) * mix(0.02, 1.0, smoothstep(-0.16, 0.06, sun.z));
}

vec3 snowy_colour(vec3 ray, float range, float rise) {
  vec2 at = normalize(ray.xy) * range;
  Spot spot = spot_at(at);
  float cell = max(1.0 / places[max(0, spot.level)].z, range * tangent_per_px);
  vec4 around = vec4(height_at(at + vec2(cell, 0.0)), height_at(at - vec2(cell, 0.0)),
                     height_at(at + vec2(0.0, cell)), height_at(at - vec2(0.0, cell)));
  around = mix(around, vec4(rise), lessThan(around, vec4(-1e8)));
  vec3 normal = normalize(vec3(around.yw - around.xz, 2.0 * cell));
  float direct = max(0.0, dot(normal, sun));
  if (direct > 0.0) direct *= sunlit(at, rise + 0.15 * cell, cell);
  float hollow = clamp((dot(around, vec4(0.25)) - rise) / cell, -0.3, 0.3);
  vec3 light = daylight() * direct * mix(2.3, 1.15, smoothstep(0.0, 0.7, sun.z)) + sky_colour(vec3(ray.xy, 0.22)) * (0.35 + 0.35 * normal.z - hollow);
  vec3 clear = pow(vec3(clearness(range, eye + rise / exaggeration)), vec3(0.55, 0.75, 1.1));
  return mix(sky_colour(vec3(ray.xy, 0.03)) * 0.85, albedo_at(at, normal.z) * light, clear);
}

void main() {
  vec2 offset = (gl_FragCoord.xy - 0.5 * size) * tangent_per_px;
  float forward = pitch.y - offset.y * pitch.x;
  vec3 ray = normalize(vec3(ahead * forward + vec2(ahead.y, -ahead.x) * offset.x, pitch.x + offset.y * pitch.y));
  float tangent = ray.z / length(ray.xy);
  int bearing = clamp(int((0.5 + 0.5 * offset.x / forward / spread) * float(bearings)), 0, bearings - 1);
  float range = first_ground(bearing, tangent);
  float rise = range * (tangent + drop * range);
  if (look == 2) {
    colour = vec4(vec3(range > 0.0 ? 0.0 : 1.0), 1.0);
  } else if (look == 0) {
    vec3 sky = mix(palette[3], palette[4], smoothstep(0.0, 0.3, ray.z));
    colour = vec4(range > 0.0 ? ridge_colour(range, eye + rise / exaggeration) : sky, 1.0);
  } else {
    vec3 light = range > 0.0 ? snowy_colour(ray, range, rise) : sky_colour(ray);
    colour = vec4(pow(mix(light, 1.0 - 0.4 * exp((0.6 - light) / 0.4), step(0.6, light)), vec3(1.0 / 2.2)), 1.0);
  }
}
