in vec3 seenNormal;
in float height;
in vec4 place;

// Greens, which no palette of the ground has, and paler with height.
void main() {
  // On the flat map, a triangle across the cut would be stretched over its whole width.
  if (mapKind == kFlat && abs(place.w - longitudeOf(place.xyz)) > 0.05) discard;
  if (mapKind == kPolar && dot(place.xyz, axes[2]) < 0.0) discard;
  vec3 normal = normalize(seenNormal);
  if (normal.z < 0.0) normal = -normal;
  float sun = max(dot(normal, normalize(vec3(-0.45, 0.55, 0.7))), 0.0);
  vec3 colour = mix(vec3(0.1, 0.62, 0.55), vec3(0.88, 0.98, 0.92), clamp(height, 0.0, 1.0));
  gl_FragData[0] = vec4(colour * (0.3 + 0.25 * normal.z + 0.55 * sun) + 0.12 * pow(sun, 24.0), 1.0);
}
