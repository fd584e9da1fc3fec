layout(lines) in;
layout(triangle_strip, max_vertices = 8) out;
in vec3 end[];
uniform vec2 viewSize;
uniform float density;  // Device pixels to a pixel.
uniform float width;
uniform float cap;        // How far a segment runs past its ends, to close the gaps at bends.
uniform float fadeBelow;  // Shorter segments are fainter, so that a fine mesh does not hide its colours.
out vec2 stroke;          // Device pixels from the middle of the line, and its strength.

// `margin` holds each end's distance within the edge of the map, where the segment is cut.
void emitSegment(vec2 a, vec2 b, vec2 margin) {
  if (max(margin.x, margin.y) <= 0.0 || any(greaterThan(min(a, b), vec2(1.1))) || any(lessThan(max(a, b), vec2(-1.1))))
    return;
  vec2 run = (b - a) / toDevice.xy;
  if (dot(run, run) < 1e-8) return;
  vec2 direction = normalize(run);
  float strength = clamp((length(run) + 1e-3) / (fadeBelow + 1e-3), 0.0, 1.0);
  float reach = 0.5 * (width + 1.0 / density);
  for (int corner = 0; corner < 4; ++corner) {
    bool isFirst = corner < 2;
    float side = corner == 0 || corner == 2 ? reach : -reach;
    bool isCut = (isFirst ? margin.x : margin.y) < 0.0;
    vec2 at = isCut ? mix(a, b, margin.x / (margin.x - margin.y)) : isFirst ? a : b;
    vec2 offset = side * vec2(-direction.y, direction.x) + (isFirst ? -cap : cap) * direction;
    gl_Position = vec4(at + offset * toDevice.xy, 0.0, 1.0);
    stroke = vec2(side * density, strength);
    EmitVertex();
  }
  EndPrimitive();
}

void emitOnMap(vec2 longitudes) {
  vec3 a = onMap(end[0], longitudes.x, 0.0);
  vec3 b = onMap(end[1], longitudes.y, 0.0);
  vec2 marginA = margins(end[0], longitudes.x);
  vec2 marginB = margins(end[1], longitudes.y);
  vec2 margin = vec2(min(marginA.x, marginA.y), min(marginB.x, marginB.y));
  emitSegment(onDevice(a).xy, onDevice(b).xy, mapKind == kGlobe ? vec2(tilted(a).z, tilted(b).z) : margin);
}

vec2 pixelOnDevice(vec2 pixel) { return (pixel - 0.5 * viewSize) * vec2(1.0, -1.0) * toDevice.xy + toDevice.zw; }

void main() {
  if (mapKind == kPixels) {
    emitSegment(pixelOnDevice(end[0].xy), pixelOnDevice(end[1].xy), vec2(1.0));
  } else if (mapKind == kFlat) {
    // A pole takes the longitude of the other end, and a segment across the cut is drawn on both sides.
    float first = longitudeOf(length(end[0].xy) < 1e-6 ? end[1] : end[0]);
    float second = length(end[1].xy) < 1e-6 ? first : first + wrapped(longitudeOf(end[1]) - first);
    emitOnMap(vec2(first, second));
    if (abs(second) > kPi) emitOnMap(vec2(first, second) - sign(second) * 2.0 * kPi);
  } else {
    emitOnMap(vec2(0.0));
  }
}
