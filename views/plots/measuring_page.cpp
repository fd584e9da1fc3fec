#include "views/plots/measuring_page.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

#include "views/style/theme.h"

namespace isobar::views {

QWidget* makeMeasuringPage(RunModel& model, SideJob& job, const Measurement& measurement, QLayout* results) {
  auto* page = new QWidget;
  QLabel* state = plainLabel(Voice::Quiet);
  state->setObjectName(QString(measurement.name) + "State");
  state->setWordWrap(true);
  auto* measure = new QPushButton(SideJob::tr("Measure"));
  describeControl(*measure, measurement.name, measurement.meaning);
  auto* heading = new QHBoxLayout;
  heading->setContentsMargins(8, 4, 6, 4);
  heading->setSpacing(8);
  if (measurement.chooser) heading->addWidget(measurement.chooser);
  heading->addWidget(state, 1);
  heading->addWidget(measure);
  auto* layout = new QVBoxLayout(page);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(heading);
  layout->addLayout(results, 1);

  QObject::connect(measure, &QPushButton::clicked, page, [&job, command = measurement.command] {
    job.isRunning() ? job.end(SideJob::tr("Stopped.")) : job.start(command());
  });
  QObject::connect(&job, &SideJob::started, page, [=] {
    measure->setText(SideJob::tr("Stop"));
    state->setText(SideJob::tr("Measuring…"));
  });
  QObject::connect(&job, &SideJob::received, page,
                   [&model, state, progress = measurement.progress](const wire::Record& record) {
                     state->setText(progress(record));
                     model.addToRecording(record);
                   });
  QObject::connect(&job, &SideJob::ended, page, [=](const QString& why) {
    measure->setText(SideJob::tr("Measure"));
    state->setText(why);
  });
  QObject::connect(&model, &RunModel::changed, page, [&](int changes) {
    if (changes & RunModel::Run) job.end(SideJob::tr("Stopped, since a new run would disturb the times."));
  });
  return page;
}

}  // namespace isobar::views
