// A step of the running horizon along each bearing. With no stride it is the maximum of each block of the profile;
// later passes take in the block `stride` before, and double it.
uniform usampler2D source;
uniform int stride;
out uvec4 horizon;

vec4 read(int row) { return uintBitsToFloat(texelFetch(source, ivec2(gl_FragCoord.x, row), 0)); }

void main() {
  int row = int(gl_FragCoord.y);
  vec4 most = stride > 0 ? max(read(row), read(max(0, row - stride))).xxxx
                         : max(max(read(4 * row), read(4 * row + 1)), max(read(4 * row + 2), read(4 * row + 3)));
  horizon = uvec4(floatBitsToUint(max(max(most.x, most.y), max(most.z, most.w))));
}
