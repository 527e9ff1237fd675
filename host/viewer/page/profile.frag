// For each bearing, the tangent of the ground's elevation at four ranges.
out uvec4 tangents;

void main() {
  float side = spread * (2.0 * gl_FragCoord.x / float(bearings) - 1.0);
  vec2 direction = normalize(ahead + side * vec2(ahead.y, -ahead.x));
  vec4 range = texelFetch(ranges, ivec2(gl_FragCoord.y, 0), 0);
  vec4 height = vec4(height_at(direction * range.x), height_at(direction * range.y),
                     height_at(direction * range.z), height_at(direction * range.w));
  tangents = floatBitsToUint(height / range - drop * range);
}
