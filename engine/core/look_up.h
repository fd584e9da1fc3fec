#pragma once

namespace isobar::engine {

/// Null if the map lacks the key.
template <class Map>
const typename Map::mapped_type* lookUp(const Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

}  // namespace isobar::engine
