#include "app/desktop/demo_recorder.h"

#include "app/desktop/run_controller.h"
#include "views/model/labels.h"

namespace isobar::app {

DemoRecorder::DemoRecorder(views::RunModel& model, RunController& controller, Banner& banner, CaptureFiles& captures)
    : model_(model), controller_(controller), banner_(banner), captures_(captures) {
  connect(&model, &views::RunModel::changed, this, &DemoRecorder::finish);
}

void DemoRecorder::record(const QString& path) {
  engine::requireWritable(path.toStdString(), engine::Overwrite::Allow);
  if (!model_.isLive() || !model_.selectedKernel())
    return captures_.save(path, profiler::CaptureWriter::Frames::Packed);
  controller_.setPlaying(false);
  wire::Tune tour;
  tour.set_is_tour(true);
  model_.requestTuning(tour);
  path_ = path;
  banner_.announce({tr("Measuring every size of every kernel, for the demo…"), tr("Cancel"),
                    [this] { model_.cancelTuning(); }, false, true});
}

void DemoRecorder::finish(int changes) {
  if (path_.isEmpty() || model_.isTuning()) return;
  const QString path = std::exchange(path_, {});
  const std::optional<wire::Tuned>& end = model_.recording().findings().tuned();
  if (!model_.isLive() || (changes & views::RunModel::Run) || !end) return;
  if (!end->remark().empty()) return emit failed(tr("The demo was not saved. %1").arg(views::text(end->remark())));
  banner_.announce({});
  if (!end->was_cancelled()) captures_.save(path, profiler::CaptureWriter::Frames::Packed);
}

}  // namespace isobar::app
