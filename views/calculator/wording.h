#pragma once

#include <QCoreApplication>

#include "profiler/occupancy/occupancy.h"

namespace isobar::views {

/// What the calculator says about one generation, in its vendor's own terms.
class Wording {
  Q_DECLARE_TR_FUNCTIONS(Wording)

 public:
  explicit Wording(const profiler::Architecture& sm) : sm_(sm) {}

  /// "Hopper (9.0)" or "AMD CDNA3".
  QString generation() const;
  QString verdict(profiler::Limiter limiter) const;
  QString summary(const profiler::Occupancy& result) const;
  QString refusal(profiler::Refusal refusal, const profiler::LaunchResources& launch) const;

  /// These two are starred where the sources leave the resource in doubt.
  QString name(profiler::Limiter resource) const;
  QString shortName(profiler::Limiter resource) const;
  /// "48 of 64".
  static QString amount(profiler::Limiter resource, const profiler::Occupancy& result);
  /// The resource's own limit: "room for 8 blocks", or "fits 8".
  QString room(const profiler::ResourceUse& use, bool isShort) const;
  /// The arithmetic behind that limit.
  QString explanation(profiler::Limiter resource, const profiler::Occupancy& result) const;

  /// What the stars mean; empty when there is none.
  QString footnote() const;
  /// The same in whole sentences.
  QString doubts() const;
  QString unitsExplanation() const;

 private:
  QString blocks(int count) const;
  QString star(profiler::Limiter resource) const;
  QString rule(profiler::Limiter resource) const;
  QString limitDoubt() const;

  const profiler::Architecture& sm_;
};

}  // namespace isobar::views
