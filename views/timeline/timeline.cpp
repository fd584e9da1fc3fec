#include "views/timeline/timeline.h"

#include "views/style/theme.h"
#include "views/timeline/minimap.h"
#include "views/timeline/search_bar.h"
#include "views/timeline/timeline_plot.h"

namespace isobar::views {
namespace {

QWidget* assembleTimeline(RunModel& model, bool hasSearch) {
  auto* panel = new QWidget;
  auto* plot = new TimelinePlot(model);
  auto* buttons = new QToolBar;
  buttons->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  buttons->setIconSize({16, 16});
  buttons->addActions({plot->follow, plot->fit, plot->sample, plot->launches});
  QLabel* hint = plainLabel(Voice::Quiet, TimelinePlot::tr("W S zoom, A D pan, Shift+drag measures"));
  hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* bar = new QHBoxLayout;
  bar->setContentsMargins(0, 0, 8, 0);
  bar->setSpacing(12);
  bar->addWidget(buttons);
  bar->addWidget(hint, 1);
  bar->addWidget(hasSearch ? makeSearchBar(model, *plot) : new QWidget, 1);

  auto* layout = new QGridLayout(panel);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(bar, 0, 0, 1, 2);
  layout->addWidget(makeMinimap(model, *plot), 1, 0);
  layout->addWidget(plot, 2, 0);
  layout->addWidget(plot->scrollBar, 1, 1, 2, 1);
  layout->setRowStretch(2, 1);
  layout->setColumnStretch(0, 1);
  // A trace keeps its bar, since rows come and go as the view moves.
  const auto suit = [=, &model] {
    plot->scrollBar->setVisible(model.isTrace() || plot->scrollBar->maximum() > 0);
    hint->setVisible(model.isTrace());
  };
  QObject::connect(plot, &TimelinePlot::moved, panel, suit);
  suit();
  return panel;
}

}  // namespace

QWidget* makeTimeline(RunModel& model) { return assembleTimeline(model, false); }

QWidget* makeSearchableTimeline(RunModel& model) { return assembleTimeline(model, true); }

}  // namespace isobar::views
