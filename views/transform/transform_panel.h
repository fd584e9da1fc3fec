#pragma once

#include <QTabWidget>

#include "views/model/side_job.h"

namespace isobar::views {

class RunModel;

/// A workload's curves and images. Those of the FFT have two more pages: its butterflies, and its times by length. The
/// transfer workload has the link's curves instead.
class TransformPanel final : public QTabWidget {
 public:
  explicit TransformPanel(RunModel& model);

  SideJob& survey() { return survey_; }
  SideJob& link() { return link_; }

  static QStringList pageNames() { return {"signal", "butterflies", "lengths"}; }
  /// Empty for the first.
  QString page() const { return currentIndex() > 0 ? pageNames().value(currentIndex()) : QString(); }
  void showPage(const QString& name) {
    if (currentIndex() < pageNames().size()) setCurrentIndex(std::max(0, static_cast<int>(pageNames().indexOf(name))));
  }

 private:
  SideJob survey_;
  SideJob link_;
};

}  // namespace isobar::views
