#pragma once

#include <array>
#include <vector>

#include "engine/mesh/triangulation.h"

namespace isobar::engine {

/// A vertex's neighbours, anticlockwise from outside.
class Ring {
 public:
  /// Splitting all six edges around a vertex gives it this many.
  static constexpr int kCapacity = 12;

  int size() const { return size_; }
  const int* begin() const { return items_.data(); }
  const int* end() const { return items_.data() + size_; }
  /// Counts round and round, from a place of -size() or more.
  int operator[](int place) const { return items_[(place + size_) % size_]; }
  /// size() for a vertex that is not a neighbour.
  int placeOf(int vertex) const;
  bool contains(int vertex) const { return placeOf(vertex) < size_; }

  void append(int vertex) { items_.at(size_++) = vertex; }
  void insertAfter(int neighbour, int vertex);
  void replace(int neighbour, int vertex) { items_[placeOf(neighbour)] = vertex; }
  void erase(int neighbour);

 private:
  std::array<int, kCapacity> items_{};
  int size_ = 0;
};

/// A triangulation that can be edited in constant time. An edit changes only the vertices named and their neighbours.
struct RingMesh {
  struct Vertex {
    Vector3 position;
    double spacing = 0;  ///< The length wanted of its edges.
    Ring ring;           ///< Empty once the vertex is removed.
  };

  std::vector<Vertex> vertices;

  explicit RingMesh(const Triangulation& triangulation);
  Triangulation triangulation() const;

  int size() const { return static_cast<int>(vertices.size()); }
  const Ring& ring(int vertex) const { return vertices[vertex].ring; }
  Vector3 position(int vertex) const { return vertices[vertex].position; }
  /// The vertices no more than `rows` edges from a seed, nearest first.
  std::vector<int> around(std::vector<int> seeds, int rows) const;

  /// Swaps the edge to ring(vertex)[place] for the other diagonal of its two triangles.
  void flip(int vertex, int place);
  /// Merges ring(vertex)[place] into the vertex, halfway between them.
  void collapse(int vertex, int place);
  /// Adds a vertex, last in the list, which takes over the neighbours between places `first` and `last` and shares
  /// those two.
  void split(int vertex, int first, int last);

 private:
  mutable std::vector<bool> isFound_;  // All false between calls of around().
};

}  // namespace isobar::engine
