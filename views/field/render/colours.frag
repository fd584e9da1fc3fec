uniform sampler2D colours;
uniform float bands;
uniform float outline;  // How dark the lines between bands are.
uniform vec3 missing;
in vec2 covered;
in float facing;

// Bands blend over one pixel, and a faint contour runs between them wherever they are wide enough to hold one.
void main() {
  float band = covered.x / max(covered.y, 1e-3);
  float perPixel = max(fwidth(band), 1e-4);
  float boundary = clamp(floor(band + 0.5), 1.0, max(bands - 1.0, 1.0));
  float pixels = (band + 1e-4 - boundary) / perPixel;
  vec3 colour = textureLod(colours, vec2((boundary + clamp(pixels, -0.5, 0.5)) / bands, 0.5), 0.0).rgb;
  float contour = max(0.0, 1.0 - abs(pixels)) * clamp(1.5 - 3.0 * perPixel, 0.0, 1.0);
  float present = clamp(0.5 + (covered.y - 0.5) / max(fwidth(covered.y), 1e-3), 0.0, 1.0);
  colour = mix(missing, colour * (1.0 - outline * contour), present);
  gl_FragData[0] = vec4(colour * (0.8 + 0.2 * sqrt(max(facing, 0.0))), 1.0);
}
