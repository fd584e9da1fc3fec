#include "views/transform/transform_panel.h"

#include <QTabBar>

#include "views/model/run_model.h"
#include "views/parallel/pages.h"
#include "views/plots/plots.h"
#include "views/transform/pages.h"

namespace isobar::views {

TransformPanel::TransformPanel(RunModel& model) {
  setObjectName("transformPages");
  setDocumentMode(true);
  addTab(makeCurvePlots(model), RunModel::tr("Signal"));
  addTab(makeButterflyPage(model), RunModel::tr("Butterflies"));
  addTab(makeLengthPage(model, survey_), RunModel::tr("Lengths"));
  const int link = addTab(makeLinkPage(model, link_), RunModel::tr("Link"));
  connect(&model, &RunModel::changed, this, [this, &model, link](int changes) {
    if (!(changes & RunModel::Run)) return;
    const bool isFft = model.recording().run().workload() == "fft";
    const bool isTransfer = model.recording().run().workload() == "transfer";
    setTabVisible(link, isTransfer);
    tabBar()->setVisible(isFft);
    if (!isFft || currentIndex() == link) setCurrentIndex(isTransfer ? link : 0);
  });
}

}  // namespace isobar::views
