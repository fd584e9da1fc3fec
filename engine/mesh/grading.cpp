#include "engine/mesh/grading.h"

#include <algorithm>
#include <optional>

#include "engine/mesh/relaxation.h"

namespace isobar::engine {
namespace {

constexpr int kRegular = 6;
constexpr int kMarginRows = 3;  // Of constant spacing on each side of the slope, which move with it.
constexpr int kPatchRows = 2;   // Around an edit, which move to judge it.
constexpr int kBandSweeps = 40;
constexpr int kTrialSweeps = 8;

constexpr int kRounds = 8;
constexpr double kDefectEnergy = 0.25;
constexpr double kLeastGain = 0.02;

constexpr int kRepairRounds = 10;
constexpr int kRepairDefects = 4;  // What a repair may add. Other edits add none.
// No angle passes 78.5 degrees, so every edge of the dual is at least a fifth of the distance across it.
constexpr double kWidestCosine = 0.2;
constexpr double kShortestLength = 0.8;  // Of the finest spacing.

/// A pentagon or a heptagon is one defect. Anything worse costs more than any gain in shape.
int defectsOf(int neighbours) {
  const int excess = std::abs(neighbours - kRegular);
  return excess <= 1 ? excess : 20 * excess * excess;
}

/// A change to the edges of one vertex, in the terms of RingMesh.
struct Edit {
  enum class Kind { flip, collapse, split };
  Kind kind;
  int place;
  int lastPlace = 0;  ///< Of a split.
  int defects;        ///< How many it adds.
};

/// Every edit at the vertex that leaves a triangulation.
std::vector<Edit> editsAt(const RingMesh& mesh, int vertex) {
  const Ring& ring = mesh.ring(vertex);
  const int count = ring.size();
  const auto fits = [](int neighbours) { return neighbours >= 4 && neighbours <= Ring::kCapacity; };
  const auto can = [&](int other, int gain) { return fits(mesh.ring(other).size() + gain); };
  const auto cost = [&](int other, int gain) {
    return defectsOf(mesh.ring(other).size() + gain) - defectsOf(mesh.ring(other).size());
  };
  std::vector<Edit> edits;
  for (int place = 0; place < count; ++place) {
    const int right = ring[place - 1];
    const int other = ring[place];
    const int left = ring[place + 1];
    if (can(vertex, -1) && can(other, -1) && can(right, 1) && can(left, 1) && !mesh.ring(left).contains(right)) {
      edits.push_back(
          {Edit::Kind::flip, place, 0, cost(vertex, -1) + cost(other, -1) + cost(right, 1) + cost(left, 1)});
    }
    const int gain = mesh.ring(other).size() - 4;
    const auto shared = std::ranges::count_if(ring, [&](int any) { return mesh.ring(other).contains(any); });
    if (can(vertex, gain) && can(right, -1) && can(left, -1) && shared == 2) {
      edits.push_back({Edit::Kind::collapse, place, 0,
                       cost(vertex, gain) - defectsOf(gain + 4) + cost(right, -1) + cost(left, -1)});
    }
    for (int last = place + 2; last < count; ++last) {
      const int steps = last - place;
      if (!can(vertex, 2 - steps) || !can(other, 1) || !can(ring[last], 1)) continue;
      edits.push_back({Edit::Kind::split, place, last,
                       cost(vertex, 2 - steps) + defectsOf(steps + 2) + cost(other, 1) + cost(ring[last], 1)});
    }
  }
  return edits;
}

/// Rows of fine cells can end only at pentagons and heptagons. This search walks those, one edit at a time, to where
/// they strain the mesh least, and cancels the ones that are not needed.
class Grading {
 public:
  Grading(RingMesh& mesh, const Spacing& spacing) : mesh_(mesh), spacing_(spacing), isSettled_(mesh.size()) {
    std::vector<int> sloping;
    for (int vertex = 0; vertex < mesh_.size(); ++vertex) {
      respace(vertex);
      if (!spacing_.isLevel(mesh_.vertices[vertex].spacing)) sloping.push_back(vertex);
    }
    band_ = mesh_.around(sloping, kMarginRows);
    relaxBand();
  }

  void spreadDefects() {
    for (int round = 0; round < kRounds; ++round) {
      for (const int vertex : std::vector(band_)) {
        if (!isSettled_[vertex] && mesh_.ring(vertex).size() != kRegular) improve(vertex, 0);
      }
      relaxBand();
    }
  }

  /// Searches more widely around each fault. Returns whether none is left.
  bool repair() {
    for (int round = 0; round < kRepairRounds; ++round) {
      std::vector<int> faulty = mesh_.around(band_, 1);
      std::erase_if(faulty, [&](int vertex) { return !isFaulty(vertex); });
      if (faulty.empty()) return true;
      for (const int vertex : faulty) {
        for (const int near : mesh_.around({vertex}, 1)) {
          if (isFaulty(vertex)) improve(near, kRepairDefects);
        }
      }
      relaxBand();
    }
    return false;
  }

 private:
  void respace(int vertex) { mesh_.vertices[vertex].spacing = spacing_.at(mesh_.position(vertex)); }
  bool isRemoved(int vertex) const { return mesh_.ring(vertex).size() == 0; }

  bool isFaulty(int vertex) const {
    if (isRemoved(vertex)) return false;
    const Ring& ring = mesh_.ring(vertex);
    if (defectsOf(ring.size()) > 1) return true;
    const Vector3 centre = mesh_.position(vertex);
    for (int place = 0; place < ring.size(); ++place) {
      const Vector3 a = mesh_.position(ring[place]) - centre;
      const Vector3 b = mesh_.position(ring[place + 1]) - centre;
      if (dot(cross(a, b), centre) <= 0 || dot(a, b) < kWidestCosine * norm(a) * norm(b)) return true;
      if (norm(a) < kShortestLength * finest_) return true;
    }
    return false;
  }

  void relaxBand() {
    std::erase_if(band_, [&](int vertex) { return isRemoved(vertex); });
    std::ranges::sort(band_);
    band_.erase(std::unique(band_.begin(), band_.end()), band_.end());
    for (const int vertex : band_) respace(vertex);
    relaxation_.relax(mesh_, band_, kBandSweeps);
  }

  /// Makes the edit and relaxes the patch around it. Returns the patch's energy.
  double apply(const Edit& edit, std::vector<int> patch) {
    const int vertex = patch.front();
    switch (edit.kind) {
      case Edit::Kind::flip:
        mesh_.flip(vertex, edit.place);
        break;
      case Edit::Kind::collapse:
        std::erase(patch, mesh_.ring(vertex)[edit.place]);
        mesh_.collapse(vertex, edit.place);
        break;
      case Edit::Kind::split:
        patch.push_back(mesh_.size());
        mesh_.split(vertex, edit.place, edit.lastPlace);
        respace(patch.back());
        break;
    }
    respace(vertex);
    return relaxation_.relax(mesh_, patch, kTrialSweeps) + kDefectEnergy * edit.defects;
  }

  /// Tries each edit at the vertex that adds at most so many defects, and keeps the best if it lowers the energy.
  void improve(int vertex, int mostDefects) {
    if (isRemoved(vertex)) return;
    isSettled_[vertex] = true;
    const std::vector<int> patch = mesh_.around({vertex}, kPatchRows);
    const int size = mesh_.size();
    std::vector<RingMesh::Vertex> saved;
    saved.reserve(patch.size());
    for (const int member : patch) saved.push_back(mesh_.vertices[member]);
    const auto restore = [&] {
      mesh_.vertices.resize(size);
      for (std::size_t k = 0; k < patch.size(); ++k) mesh_.vertices[patch[k]] = saved[k];
    };

    double lowest = relaxation_.relax(mesh_, patch, kTrialSweeps) - kLeastGain;
    restore();
    std::optional<Edit> best;
    for (const Edit& edit : editsAt(mesh_, vertex)) {
      if (edit.defects > mostDefects) continue;
      const double energy = apply(edit, patch);
      restore();
      if (energy < lowest) lowest = energy, best = edit;
    }
    if (!best) return;
    apply(*best, patch);
    band_.insert(band_.end(), patch.begin(), patch.end());
    if (mesh_.size() > size) band_.push_back(size);
    isSettled_.resize(mesh_.size());
    for (const int member : patch) isSettled_[member] = false;
  }

  RingMesh& mesh_;
  const Spacing& spacing_;
  double finest_ = spacing_.after(spacing_.mostHalvings());
  Relaxation relaxation_{finest_};
  std::vector<int> band_;        // The vertices that may move.
  std::vector<bool> isSettled_;  // No edit helped there, and none has been made nearby since.
};

}  // namespace

bool grade(RingMesh& mesh, const Spacing& spacing) {
  Grading grading(mesh, spacing);
  grading.spreadDefects();
  return grading.repair();
}

}  // namespace isobar::engine
