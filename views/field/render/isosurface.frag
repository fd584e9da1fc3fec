uniform vec2 heights;  // Of its lowest and highest points.
uniform float rulingEvery;
uniform float density;  // Device pixels to a pixel.
in vec3 seenNormal;
in float height;
in vec4 place;

// Greens, which no palette of the ground has, paler with height and ruled at even heights.
void main() {
  float rulings = height / rulingEvery;
  float perPixel = max(fwidth(rulings), 1e-4);
  // On the flat map, a triangle across the cut would be stretched over its whole width.
  if (mapKind == kFlat && abs(place.w - longitudeOf(place.xyz)) > 0.05) discard;
  if (mapKind == kPolar && dot(place.xyz, axes[2]) < polarEdge) discard;
  vec3 normal = normalize(seenNormal);
  if (normal.z < 0.0) normal = -normal;
  float sun = max(dot(normal, normalize(vec3(-0.45, 0.55, 0.7))), 0.0);
  float along = clamp((height - heights.x) / max(heights.y - heights.x, 0.02), 0.0, 1.0);
  vec3 colour = mix(vec3(0.08, 0.58, 0.52), vec3(0.86, 0.97, 0.9), along);
  float line = clamp(0.5 * density + 0.5 - abs(rulings - floor(rulings + 0.5)) / perPixel, 0.0, 1.0);
  colour *= 1.0 - 0.35 * line * clamp(1.5 - 4.0 * perPixel * density, 0.0, 1.0);
  gl_FragData[0] = vec4(colour * (0.3 + 0.25 * normal.z + 0.55 * sun) + 0.1 * pow(sun, 24.0), 1.0);
}
