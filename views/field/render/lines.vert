in vec3 point;
out vec3 end;

void main() {
  end = point;
  gl_Position = vec4(point, 1.0);
}
