// The maps of geometry/projection.h. It is put before each stage that places points.

const int kGlobe = 0;
const int kFlat = 1;
const int kPolar = 2;
const int kPixels = 3;  // The points are already places in the view.
const float kPi = 3.14159265;

uniform int mapKind;
uniform vec3 axes[3];
uniform vec3 origin;
uniform float middleLongitude;
uniform float polarEdge;  // The sine of its latitude.
uniform vec2 tilt;  // Its cosine and sine.
uniform float scale;
uniform vec4 toDevice;  // A factor and an offset, from pixels right of and above the middle of the view.

float wrapped(float angle) { return angle - 2.0 * kPi * floor(angle / (2.0 * kPi) + 0.5); }

// East of the middle of the flat map.
float longitudeOf(vec3 point) { return wrapped(atan(point.y, point.x) - middleLongitude); }

// `longitude` counts only on the flat map, and `height` is in radii.
vec3 onMap(vec3 point, float longitude, float height) {
  if (mapKind == kFlat) return vec3(longitude, atan(point.z, length(point.xy)), height);
  vec3 local = vec3(dot(point, axes[0]), dot(point, axes[1]), dot(point, axes[2]));
  if (mapKind == kGlobe) return local * (1.0 + height);
  return vec3(local.xy / max(1.0 + local.z, 0.1) * sqrt((1.0 + polarEdge) / (1.0 - polarEdge)), height);
}

vec3 tilted(vec3 v) { return vec3(v.x, v.y * tilt.x + v.z * tilt.y, v.z * tilt.x - v.y * tilt.y); }

vec4 onDevice(vec3 mapped) {
  vec3 seen = tilted(mapped - origin);
  return vec4(seen.xy * scale * toDevice.xy + toDevice.zw, -seen.z / 16.0, 1.0);
}

// Both are positive within the edge of a flat or polar map.
vec2 margins(vec3 point, float longitude) {
  if (mapKind == kFlat) return vec2(kPi - longitude, kPi + longitude);
  return vec2(mapKind == kPolar ? dot(point, axes[2]) - polarEdge : 1.0, 1.0);
}
