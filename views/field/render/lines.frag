uniform vec4 ink;
uniform float density;
uniform float width;
in vec2 stroke;

void main() {
  gl_FragData[0] = vec4(ink.rgb, ink.a * stroke.y * clamp(0.5 * (width * density + 1.0) - abs(stroke.x), 0.0, 1.0));
}
