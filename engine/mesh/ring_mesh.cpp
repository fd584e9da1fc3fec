#include "engine/mesh/ring_mesh.h"

#include <algorithm>
#include <utility>

namespace isobar::engine {

int Ring::placeOf(int vertex) const { return static_cast<int>(std::find(begin(), end(), vertex) - begin()); }

void Ring::insertAfter(int neighbour, int vertex) {
  const int place = placeOf(neighbour) + 1;
  append(vertex);
  std::rotate(items_.begin() + place, items_.begin() + size_ - 1, items_.begin() + size_);
}

void Ring::erase(int neighbour) {
  size_ = static_cast<int>(std::remove(items_.begin(), items_.begin() + size_, neighbour) - items_.begin());
}

RingMesh::RingMesh(const Triangulation& triangulation) : vertices(triangulation.vertices.size()) {
  // Each triangle says, for each of its vertices, which neighbour follows which.
  std::vector<Ring> followers(vertices.size());
  for (const auto& triangle : triangulation.triangles) {
    for (int k = 0; k < 3; ++k) {
      vertices[triangle[k]].ring.append(triangle[(k + 1) % 3]);
      followers[triangle[k]].append(triangle[(k + 2) % 3]);
    }
  }
  for (int vertex = 0; vertex < size(); ++vertex) {
    const Ring& leaders = ring(vertex);
    Ring ordered;
    for (int next = leaders[0]; ordered.size() < leaders.size(); next = followers[vertex][leaders.placeOf(next)]) {
      ordered.append(next);
    }
    vertices[vertex] = {.position = triangulation.vertices[vertex], .ring = ordered};
  }
}

Triangulation RingMesh::triangulation() const {
  Triangulation result;
  std::vector<int> renumbered(vertices.size());
  for (int vertex = 0; vertex < size(); ++vertex) {
    renumbered[vertex] = static_cast<int>(result.vertices.size());
    if (ring(vertex).size() > 0) result.vertices.push_back(position(vertex));
  }
  result.triangles.reserve(2 * result.vertices.size());
  for (int vertex = 0; vertex < size(); ++vertex) {
    for (int place = 0; place < ring(vertex).size(); ++place) {
      const int a = ring(vertex)[place];
      const int b = ring(vertex)[place + 1];
      if (vertex < a && vertex < b) result.triangles.push_back({renumbered[vertex], renumbered[a], renumbered[b]});
    }
  }
  return result;
}

std::vector<int> RingMesh::around(std::vector<int> seeds, int rows) const {
  std::vector<int> found = std::move(seeds);
  isFound_.resize(vertices.size());
  for (const int vertex : found) isFound_[vertex] = true;
  std::size_t next = 0;
  for (int row = 0; row < rows; ++row) {
    for (const std::size_t rowEnd = found.size(); next < rowEnd; ++next) {
      for (const int neighbour : ring(found[next])) {
        if (!isFound_[neighbour]) found.push_back(neighbour);
        isFound_[neighbour] = true;
      }
    }
  }
  for (const int vertex : found) isFound_[vertex] = false;
  return found;
}

void RingMesh::flip(int vertex, int place) {
  const int right = ring(vertex)[place - 1];
  const int other = ring(vertex)[place];
  const int left = ring(vertex)[place + 1];
  vertices[vertex].ring.erase(other);
  vertices[other].ring.erase(vertex);
  vertices[right].ring.insertAfter(other, left);
  vertices[left].ring.insertAfter(vertex, right);
}

void RingMesh::collapse(int vertex, int place) {
  const int right = ring(vertex)[place - 1];
  const int other = ring(vertex)[place];
  const int left = ring(vertex)[place + 1];
  const Ring taken = std::exchange(vertices[other].ring, {});
  for (const int loser : {vertex, right, left}) vertices[loser].ring.erase(other);
  for (int from = taken.placeOf(right); taken[from + 1] != left; ++from) {
    vertices[vertex].ring.insertAfter(taken[from], taken[from + 1]);
    vertices[taken[from + 1]].ring.replace(other, vertex);
  }
  vertices[vertex].position = normalized(position(vertex) + position(other));
}

void RingMesh::split(int vertex, int first, int last) {
  const int added = size();
  const Vertex old = vertices[vertex];
  Vertex twin{.spacing = old.spacing};
  Vector3 shift;
  for (int place = first; place <= last; ++place) {
    twin.ring.append(old.ring[place]);
    if (place == first || place == last) continue;
    vertices[vertex].ring.erase(old.ring[place]);
    vertices[old.ring[place]].ring.replace(vertex, added);
    shift += 0.45 / (last - first - 1) * (position(old.ring[place]) - old.position);
  }
  twin.ring.append(vertex);
  vertices[vertex].ring.insertAfter(old.ring[first], added);
  vertices[old.ring[first]].ring.insertAfter(old.ring[first + 1], added);
  vertices[old.ring[last]].ring.insertAfter(vertex, added);
  twin.position = normalized(old.position + shift);
  vertices[vertex].position = normalized(old.position - shift);
  vertices.push_back(twin);
}

}  // namespace isobar::engine
