#pragma once

#include <QPainter>
#include <QPalette>

#include "views/calculator/wording.h"

namespace isobar::views {

/// Draws the parts of a multiprocessor into given rectangles, in the painter's font. It lives for one paint event.
/// Only blocks have the kernel's colour, and only the limit has the warning colour.
class MultiprocessorPainter {
  Q_DECLARE_TR_FUNCTIONS(MultiprocessorPainter)

 public:
  MultiprocessorPainter(QPainter& painter, const QPalette& palette, const profiler::Architecture& sm,
                        const profiler::Occupancy& result, QColor colour);

  /// How far a row's contents lie inside the frame that may mark it, for lettering of this height.
  static int inset(int line) { return line / 4; }

  void drawOutline(QRect area);
  void drawUnits(QRect area);
  /// A compact row has its words beside the picture, not above it.
  void drawResource(QRect area, profiler::Limiter resource, bool isCompact);
  /// Comes last, as it explains only what has been drawn.
  void drawFootnote(QRect area);

 private:
  void drawSimds(QRect area);
  void drawBank(QRect area, int count, const QString& caption, const QString& unit, QColor colour);
  /// These two write a row's words, and return what is left for its picture.
  QRect writeBeside(QRect area, profiler::Limiter resource);
  QRect writeAbove(QRect area, profiler::Limiter resource);
  void drawSlots(QRect area, const profiler::ResourceUse& use);
  void drawPool(QRect area, const profiler::ResourceUse& use);

  /// Writes the first of `forms` that fits, if any does.
  void write(QRect area, Qt::Alignment alignment, QColor ink, const QStringList& forms);
  int widthOf(const QString& words) const;
  /// Whether blocks' numbers are legible in cells of this size.
  bool holdsNumbers(QSize cell) const;
  /// The background, tinted towards a colour of the palette.
  QColor tint(QPalette::ColorRole role, double strength) const;
  QColor blockColour(int block) const;
  QColor roomInk(profiler::Limiter resource) const;

  QPainter& painter_;
  const QPalette& palette_;
  const profiler::Architecture& sm_;
  const profiler::Occupancy& result_;
  QColor colour_;
  Wording words_;
  int line_;
  bool hasHatched_ = false;
};

}  // namespace isobar::views
