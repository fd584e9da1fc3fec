#include "views/transform/transform_panel.h"

#include <QTabBar>

#include "views/model/run_model.h"
#include "views/plots/plots.h"
#include "views/transform/pages.h"

namespace isobar::views {

TransformPanel::TransformPanel(RunModel& model) {
  setObjectName("transformPages");
  setDocumentMode(true);
  addTab(makeCurvePlots(model), RunModel::tr("Signal"));
  addTab(makeButterflyPage(model), RunModel::tr("Butterflies"));
  addTab(makeLengthPage(model, survey_), RunModel::tr("Lengths"));
  connect(&model, &RunModel::changed, this, [this, &model](int changes) {
    if (!(changes & RunModel::Run)) return;
    const bool isFft = model.recording().run().workload() == "fft";
    tabBar()->setVisible(isFft);
    if (!isFft) setCurrentIndex(0);
  });
}

}  // namespace isobar::views
