uniform vec4 ink;
uniform float density;  // Device pixels to a pixel.
uniform int omitsZero;
in vec2 covered;
in float facing;

// A contour at each whole number, dashed below zero. They fade where they would run together.
void main() {
  float value = covered.x / max(covered.y, 1e-3);
  vec2 slope = vec2(dFdx(value), dFdy(value));
  float perPixel = max(length(slope), 1e-5);
  float level = floor(value + 0.5);
  float line = clamp(0.6 * density + 0.5 - abs(value + 1e-4 - level) / perPixel, 0.0, 1.0);
  float along = (abs(slope.x) > abs(slope.y) ? gl_FragCoord.y : gl_FragCoord.x) / (8.0 * density);
  bool isGap = covered.y < 0.5 || (omitsZero != 0 && level == 0.0) || (level < 0.0 && fract(along) > 0.6);
  float room = clamp(1.6 - 3.0 * perPixel * density, 0.0, 1.0);
  gl_FragData[0] = vec4(ink.rgb, isGap ? 0.0 : ink.a * line * room);
}
