in vec3 point;
in float longitude;
in vec2 node;  // Its low and high 16 bits.
uniform samplerBuffer nodeValues;
uniform float turn;    // Added to longitudes; the flat map is drawn once for each turn that is in view.
uniform vec2 toUnits;  // An offset and a factor, from values to bands or contours.
out vec2 covered;      // See Covered in geometry/surface.h.
out float facing;

void main() {
  vec2 value = texelFetch(nodeValues, int(node.x) + 65536 * int(node.y)).xy;
  covered = vec2(clamp((value.x - toUnits.x * value.y) * toUnits.y, -1e9, 1e9), value.y);
  vec3 mapped = onMap(point, longitude + turn, 0.0);
  facing = mapKind == kGlobe ? tilted(mapped).z : 1.0;
  gl_Position = onDevice(mapped);
  vec2 margin = margins(point, longitude + turn);
  gl_ClipDistance[0] = margin.x;
  gl_ClipDistance[1] = margin.y;
}
