in vec2 covered;
in float facing;

void main() {
  gl_FragData[0] = covered.x > 0.0 ? vec4(1.0, 1.0, 1.0, 0.4 * covered.x) : vec4(0.0, 0.0, 0.0, -0.55 * covered.x);
}
