#include "app/desktop/docks.h"

#include <QAction>
#include <QDockWidget>
#include <QLabel>
#include <QPlainTextEdit>
#include <QScrollArea>
#include <QSettings>
#include <QTabWidget>

#include "views/calculator/calculator.h"
#include "views/compare/compare_panel.h"
#include "views/explain/explain_panels.h"
#include "views/inspect/inspect_panel.h"
#include "views/kernels/kernel_panel.h"
#include "views/kernels/kernel_table.h"
#include "views/ladder/ladder_panel.h"
#include "views/parallel/pages.h"
#include "views/plots/plots.h"
#include "views/source/source_panel.h"
#include "views/style/theme.h"
#include "views/sweep/sweep_panel.h"
#include "views/timeline/statistics_panel.h"
#include "views/timeline/timeline.h"

namespace isobar::app {
namespace {

constexpr int kLayoutVersion = 1;  // A remembered layout of other docks than these is passed over.
constexpr std::array kLayoutKeys{"window/layout", "window/fieldsLayout", "window/traceLayout"};

/// A heading in place of the style's title bar. Dragging it still moves the dock, and the View menu hides it.
QWidget* dockTitle(const QString& words) {
  QLabel* title = views::plainLabel(views::Voice::Strong, words);
  title->setContentsMargins(8, 6, 8, 5);
  return title;
}

QWidget* scrolling(QWidget* content) {
  auto* area = new QScrollArea;
  area->setWidget(content);
  area->setWidgetResizable(true);
  area->setFrameShape(QFrame::NoFrame);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  return area;
}

}  // namespace

Docks::Docks(QMainWindow& window, views::RunModel& model, WorkerProcess& worker)
    : window_(window),
      model_(model),
      source_(new views::SourcePanel(model)),
      plots_(new views::InspectPanel(model)),
      ladder_(new views::LadderPanel(model)),
      compare_(new views::ComparePanel(model)),
      fieldsOnly_(new QAction(views::themedIcon("fit"), tr("&Fields only"), this)),
      kernels_(addDock("kernelsDock", tr("Kernels"), new views::KernelTable(model))),
      selected_(addDock("selectedDock", tr("Selected kernel"), scrolling(new views::KernelPanel(model)))),
      timeline_(addDock("timelineDock", tr("Timeline"), views::makeSearchableTimeline(model))),
      analysis_(addDock("analysisDock", tr("Analysis"), makeAnalysisTabs())),
      inspect_(addDock("inspectDock", tr("Field plots"), plots_)) {
  auto* lines = new QPlainTextEdit;
  lines->setObjectName("log");
  lines->setReadOnly(true);
  lines->setMaximumBlockCount(5000);
  lines->setPlaceholderText(tr("Whatever the worker, its kernels or their libraries print appears here."));
  connect(&worker, &WorkerProcess::logged, lines, &QPlainTextEdit::appendPlainText);
  log_ = addDock("logDock", tr("Log"), lines);
  for (QDockWidget* dock : {kernels_, selected_, timeline_, log_})
    dock->setTitleBarWidget(dockTitle(dock->windowTitle()));
  for (QDockWidget* dock : {analysis_, inspect_}) dock->setTitleBarWidget(new QWidget);  // Tabs are heading enough.
  window.setDockNestingEnabled(true);
  window.setDocumentMode(true);

  fieldsOnly_->setObjectName("fieldsOnly");
  fieldsOnly_->setCheckable(true);
  fieldsOnly_->setShortcut(Qt::CTRL | Qt::Key_F);
  fieldsOnly_->setToolTip(tr("Give the whole window to the map and its plots (Ctrl+F)"));
  connect(fieldsOnly_, &QAction::toggled, this, &Docks::showLayout);
  // A dock behind another's tab is only moved out of sight, and its plots would go on asking.
  QSizePolicy keepsRoom = plots_->sizePolicy();
  keepsRoom.setRetainSizeWhenHidden(true);
  plots_->setSizePolicy(keepsRoom);
  connect(inspect_, &QDockWidget::visibilityChanged, plots_, &QWidget::setVisible);
  connect(plots_, &views::InspectPanel::wanted, this, [this] {
    inspect_->show();
    inspect_->raise();
  });
}

QDockWidget* Docks::addDock(const char* name, const QString& title, QWidget* content) {
  auto* dock = new QDockWidget(title, &window_);
  dock->setObjectName(name);
  dock->setWidget(content);
  return dock;
}

QWidget* Docks::makeAnalysisTabs() {
  auto* tabs = new QTabWidget;
  tabs->setObjectName("analysis");
  tabs->setDocumentMode(true);
  tabs->addTab(views::makeShapePlot(model_), tr("Occupancy"));
  tabs->addTab(new views::SweepPanel(model_), tr("Sweep"));
  tabs->addTab(ladder_, tr("Ladder"));
  tabs->addTab(scrolling(compare_), tr("Compare"));
  tabs->addTab(views::makeRanksPage(model_), tr("Ranks"));
  tabs->addTab(views::makeScalingPage(model_, scaling_), tr("Scaling"));
  tabs->addTab(views::makeCountersPanel(model_), tr("Roofline"));
  tabs->addTab(views::makeBlockMapPanel(model_), tr("SM map"));
  tabs->addTab(views::makeAdvicePanel(model_), tr("Advice"));
  tabs->addTab(views::makeStatisticsPanel(model_), tr("Statistics"));
  tabs->addTab(source_, tr("Source"));
  tabs->addTab(views::makeCalculator(model_), tr("Calculator"));
  connect(&model_, &views::RunModel::changed, tabs, [=, this](int changes) {
    if (changes & views::RunModel::Run) {
      const wire::RunInfo& run = model_.recording().run();
      const QStringList ofTraces{"occupancy", "compare", "advice", "statistics", "calculator"};
      for (int tab = 0; tab < tabs->count(); ++tab) {
        const QString name = tabNames().at(tab);
        tabs->setTabVisible(tab, model_.isTrace()  ? ofTraces.contains(name)
                                 : name == "ranks" ? run.ranks() > 1
                                                   : name != "scaling" || run.step_seconds() > 0);
      }
    }
    if (changes & views::RunModel::Run)
      tabs->setTabText(0, model_.isGpu() || model_.isTrace() ? tr("Occupancy") : tr("Tile size"));
    if (changes & views::RunModel::Run) suitPlots();
    if (changes & views::RunModel::Build && model_.build()) showTab("source");
  });
  return tabs;
}

QStringList Docks::tabNames() {
  return {"occupancy", "sweep",  "ladder", "compare",    "ranks",  "scaling",
          "roofline",  "sm-map", "advice", "statistics", "source", "calculator"};
}

void Docks::showTab(const QString& name) {
  if (subject_ != Subject::Trace) fieldsOnly_->setChecked(wasFieldsOnly_ = false);
  analysis_->show();
  analysis_->raise();
  static_cast<QTabWidget*>(analysis_->widget())->setCurrentIndex(static_cast<int>(tabNames().indexOf(name)));
}

QList<QAction*> Docks::toggles() const {
  QList<QAction*> actions;
  for (const QDockWidget* dock : profilerDocks() + QList{inspect_, log_}) actions << dock->toggleViewAction();
  return actions;
}

void Docks::arrangeProfiler() {
  window_.addDockWidget(Qt::LeftDockWidgetArea, kernels_);
  window_.splitDockWidget(kernels_, timeline_, Qt::Horizontal);
  window_.splitDockWidget(kernels_, selected_, Qt::Vertical);
  window_.splitDockWidget(timeline_, analysis_, Qt::Vertical);
  window_.tabifyDockWidget(analysis_, inspect_);
  for (QDockWidget* dock : profilerDocks() + QList{inspect_}) dock->show();
  analysis_->raise();
  const int tableWidth = kernels_->sizeHint().width();
  window_.resizeDocks({kernels_, timeline_}, {tableWidth, (window_.width() - tableWidth) * 55 / 100}, Qt::Horizontal);
  const int room = window_.height() - 8 * window_.fontMetrics().height();
  const int tableHeight = std::min(kernels_->sizeHint().height() + 8, room * 55 / 100);
  window_.resizeDocks(profilerDocks(), {tableHeight, room - tableHeight, room * 44 / 100, room * 56 / 100},
                      Qt::Vertical);
}

void Docks::arrangeTrace() {
  window_.addDockWidget(Qt::RightDockWidgetArea, inspect_);
  window_.addDockWidget(Qt::LeftDockWidgetArea, timeline_);
  window_.splitDockWidget(timeline_, kernels_, Qt::Vertical);
  window_.splitDockWidget(kernels_, analysis_, Qt::Horizontal);
  window_.splitDockWidget(kernels_, selected_, Qt::Vertical);
  for (QDockWidget* dock : profilerDocks()) dock->show();
  const int line = window_.fontMetrics().height();
  const int lower = std::max(19 * line, window_.height() * 36 / 100);
  window_.resizeDocks({kernels_, analysis_}, {window_.width() * 40 / 100, window_.width() * 60 / 100}, Qt::Horizontal);
  window_.resizeDocks({timeline_, analysis_, kernels_, selected_},
                      {window_.height() - 6 * line - lower, lower, lower - 9 * line, 9 * line}, Qt::Vertical);
}

void Docks::arrangeAfresh() {
  for (QDockWidget* dock : profilerDocks() + QList{inspect_, log_}) {
    dock->setFloating(false);
    window_.removeDockWidget(dock);
  }
  window_.addDockWidget(Qt::BottomDockWidgetArea, log_);
  if (layout_ != FieldsOnly) return layout_ == WithProfiler ? arrangeProfiler() : arrangeTrace();
  for (QDockWidget* dock : profilerDocks()) window_.addDockWidget(Qt::LeftDockWidgetArea, dock);
  window_.addDockWidget(Qt::RightDockWidgetArea, inspect_);
  inspect_->show();
  window_.resizeDocks({inspect_}, {window_.width() * 44 / 100}, Qt::Horizontal);
}

void Docks::restoreLayout() {
  window_.centralWidget()->setVisible(layout_ != ProfilerOnly);
  inspect_->toggleViewAction()->setEnabled(layout_ != ProfilerOnly);
  if (!window_.restoreState(layouts_[layout_], kLayoutVersion)) arrangeAfresh();
  for (const QDockWidget* dock : profilerDocks()) dock->toggleViewAction()->setEnabled(layout_ != FieldsOnly);
  suitPlots();
  emit rearranged();
}

void Docks::suitPlots() {
  const auto& fields = model_.recording().run().fields();
  setPlotsAside(layout_ == FieldsOnly && !fields.empty() && fields[0].shape() != wire::FieldInfo::SPHERE);
}

void Docks::setPlotsAside(bool areAside) {
  if (areAside && !inspect_->isHidden()) {
    arePlotsAside_ = true;
    inspect_->hide();
  } else if (!areAside && std::exchange(arePlotsAside_, false)) {
    inspect_->show();
  }
}

void Docks::showLayout() {
  const Layout wanted = subject_ == Subject::Trace ? ProfilerOnly
                        : fieldsOnly_->isChecked() ? FieldsOnly
                                                   : WithProfiler;
  if (wanted == layout_) return;
  setPlotsAside(false);
  layouts_[std::exchange(layout_, wanted)] = window_.saveState(kLayoutVersion);
  restoreLayout();
}

void Docks::setSubject(Subject subject) {
  if (subject_ == Subject::Trace) static_cast<QTabWidget*>(analysis_->widget())->setCurrentIndex(0);
  if (std::exchange(subject_, subject) == Subject::Run) wasFieldsOnly_ = fieldsOnly_->isChecked();
  fieldsOnly_->setVisible(subject == Subject::Run);
  fieldsOnly_->setChecked(subject == Subject::Files || (subject == Subject::Run && wasFieldsOnly_));
  showLayout();
  if (subject == Subject::Trace) showTab("statistics");
}

void Docks::recall() {
  arrangeAfresh();
  for (std::size_t i = 0; i < layouts_.size(); ++i) layouts_[i] = QSettings().value(kLayoutKeys[i]).toByteArray();
  restoreLayout();
}

void Docks::remember() {
  setPlotsAside(false);
  layouts_[layout_] = window_.saveState(kLayoutVersion);
  for (std::size_t i = 0; i < layouts_.size(); ++i) QSettings().setValue(kLayoutKeys[i], layouts_[i]);
}

}  // namespace isobar::app
