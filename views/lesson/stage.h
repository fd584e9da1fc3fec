#pragma once

#include <QWidget>
#include <map>

#include "views/lesson/catalogue.h"
#include "views/lesson/lesson.h"
#include "views/model/side_job.h"

class QBoxLayout;

namespace isobar::views {

class FieldPanel;
class InspectPanel;
class Pointer;

/// Every view that a lesson can name, one or two at a time.
class Stage final : public QWidget {
  Q_OBJECT

 public:
  explicit Stage(RunModel& model);
  ~Stage() override;

  /// Puts the cue's views on show, and sets their controls. Throws InputError for a view that does not suit the run.
  void present(const Cue& cue);
  /// Only the first of those.
  void arrange(const QStringList& names);
  QWidget& view(const QString& name) const { return *views_.at(name); }
  /// What the controls now hold, by their keys.
  QMap<QString, QString> choices() const;
  bool isSettled() const;
  /// What the map was asked for, and the run lacks.
  QStringList unmetRequests() const;

  /// Each needs a worker.
  std::vector<SideJob*> jobs();
  /// Starts a ladder, a survey or a study.
  void measure(Need need);
  void setSpotlight(bool isOn);

 signals:
  void chosen();

 private:
  void pickRung(const QString& name);
  void choose(const StageControl& control, const QString& value);
  void resizeEvent(QResizeEvent* event) override;

  std::map<QString, SideJob> jobs_;
  std::map<QString, QWidget*> views_;
  QBoxLayout* row_;
  FieldPanel* field_;
  InspectPanel* plots_;
  Pointer* pointer_;
};

}  // namespace isobar::views
