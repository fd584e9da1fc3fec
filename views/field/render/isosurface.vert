in vec3 point;
in vec3 normal;
uniform float depth;  // The height of the top level as the isosurface was made,
uniform float lift;   // and as it is drawn.
out vec3 seenNormal;
out float height;  // 1 at the top level.
out vec4 place;    // A point of the sphere, and its longitude.

void main() {
  vec3 up = normalize(point);
  height = (length(point) - 1.0) / depth;
  place = vec4(up, longitudeOf(up));
  vec3 ground = onMap(up, place.w, 0.0);
  vec3 sideways = normal - dot(normal, up) * up;
  vec3 aside = normalize(up + 0.01 * sideways);
  vec3 mappedSideways = 100.0 * (onMap(aside, place.w + wrapped(longitudeOf(aside) - place.w), 0.0) - ground);
  vec3 mappedUp = onMap(up, place.w, 1.0) - ground;
  seenNormal = tilted(normalize(mappedSideways + mappedUp * (dot(normal, up) * depth / lift + 1e-6)));
  gl_Position = onDevice(ground + mappedUp * (height * lift + 1e-3 * lift));
}
