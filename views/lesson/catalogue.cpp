#include "views/lesson/catalogue.h"

#include "profiler/occupancy/architecture.h"
#include "views/calculator/calculator.h"
#include "views/explain/explain_panels.h"
#include "views/field/field_panel.h"
#include "views/inspect/inspect_panel.h"
#include "views/kernels/kernel_panel.h"
#include "views/kernels/kernel_table.h"
#include "views/ladder/ladder_panel.h"
#include "views/model/labels.h"
#include "views/parallel/pages.h"
#include "views/plots/plots.h"
#include "views/sweep/sweep_panel.h"
#include "views/timeline/timeline.h"
#include "views/transform/pages.h"

namespace isobar::views {
namespace {

template <class View>
QWidget* construct(RunModel& model, SideJob&) {
  return new View(model);
}

template <QWidget* (*Make)(RunModel&)>
QWidget* call(RunModel& model, SideJob&) {
  return Make(model);
}

bool holdsFrames(const RunModel& model) { return !model.recording().frames().slices().empty(); }
bool holdsMap(const RunModel& model) { return model.recording().mesh() && holdsFrames(model); }
bool holdsCurves(const RunModel& model) { return !model.recording().mesh() && holdsFrames(model); }
bool holdsEvents(const RunModel& model) {
  return model.recording().latestWork() && model.recording().events().size() > 0;
}

bool holdsTimes(const RunModel& model) {
  const wire::KernelInfo* kernel = model.selectedKernel();
  return kernel && model.recording().launches(kernel->name(), kernel->current().shape()).count > 0;
}

bool holdsSweep(const RunModel& model) {
  const wire::KernelInfo* kernel = model.selectedKernel();
  return kernel && model.recording().findings().trial(kernel->name(), kernel->current().shape());
}

template <wire::Curve::Study Study>
bool holdsStudy(const RunModel& model) {
  return std::ranges::count(model.recording().findings().curves(), Study, &wire::Curve::study) > 0;
}

struct Part {
  const char* name;
  const char* view;
  const char* widget;
};
constexpr std::array<Part, 8> kParts{{{"block", "slider", "sliderX"},
                                      {"registers", "slider", "max_registers"},
                                      {"time", "slider", "kernelTime"},
                                      {"theoretical", "slider", "kernelTheoretical"},
                                      {"achieved", "slider", "kernelAchieved"},
                                      {"left", "calculator", "firstMultiprocessor"},
                                      {"right", "calculator", "secondMultiprocessor"},
                                      {"round-trips", "link", "roundTrips"}}};

}  // namespace

const std::vector<StageView>& stageViews() {
  static const std::vector<StageView> kViews{
      {"field", construct<FieldPanel>, holdsMap},
      {"plots", construct<InspectPanel>, holdsMap},
      {"timeline", call<makeTimeline>, holdsEvents, Need::Nothing, 5},
      {"kernels", construct<KernelTable>, holdsTimes},
      {"slider", construct<KernelPanel>, holdsTimes, Need::Tour, 3},
      {"occupancy", call<makeShapePlot>, holdsSweep, Need::Tour},
      {"sweep", construct<SweepPanel>, holdsSweep, Need::Tour},
      {"roofline", call<makeCountersPanel>,
       [](const RunModel& model) { return model.selectedKernel() && model.detailsOf(*model.selectedKernel()); },
       Need::Tour, 5},
      {"sm-map", call<makeBlockMapPanel>,
       [](const RunModel& model) {
         return model.selectedKernel() && model.recording().findings().blockMap(model.selectedKernel()->name());
       },
       Need::Tour},
      {"calculator", call<makeCalculator>, [](const RunModel&) { return true; }},
      {"ladder", construct<LadderPanel>,
       [](const RunModel& model) { return !model.recording().findings().ladder().empty(); }, Need::Ladder},
      {"signal", call<makeCurvePlots>, holdsCurves},
      {"butterflies", call<makeButterflyPage>, holdsCurves},
      {"lengths", makeLengthPage, [](const RunModel& model) { return !model.recording().findings().survey().empty(); },
       Need::Survey},
      {"link", makeLinkPage, holdsStudy<wire::Curve::TRANSFER>, Need::Link},
      {"ranks", call<makeRanksPage>,
       [](const RunModel& model) { return model.recording().run().ranks() > 1 && holdsEvents(model); }},
      {"scaling", makeScalingPage, holdsStudy<wire::Curve::SCALING>, Need::Scaling}};
  return kViews;
}

const StageView& stageView(const QString& name) { return *std::ranges::find(stageViews(), name, &StageView::name); }

QStringList stageViewNames() {
  QStringList names;
  for (const StageView& view : stageViews()) names << view.name;
  return names;
}

QStringList partsOf(const QStringList& views) {
  QStringList names;
  for (const Part& part : kParts) {
    if (views.contains(part.view)) names << part.name;
  }
  return names;
}

const char* widgetOfPart(const QString& part) {
  const auto* found = std::ranges::find(kParts, part, &Part::name);
  return found == kParts.end() ? nullptr : found->widget;
}

const std::vector<StageControl>& stageControls() {
  static const std::vector<StageControl> kControls{
      {"axis", "sweepAcross", "x"},
      {"threads", "calculatorThreads", "256", {}, 1, 2048},
      {"registers", "calculatorRegisters", "16", {}, 0, 999},
      {"shared", "calculatorShared", "0", {}, 0, 999999},
      {.key = "left", .widget = "firstGeneration", .fallback = "1.0", .isGeneration = true},
      {.key = "right", .widget = "secondGeneration", .fallback = "9.0", .isGeneration = true},
      {"direction", "direction", "up", {"up", "down", "both"}},
      {"plot", "transferFigure", "bandwidth", {"bandwidth", "time"}},
      {"signal", "butterflySignal", "own", {"own", "impulse", "tone", "square"}},
      {"points", "butterflyPoints", "8", {"2", "4", "8", "16", "32"}},
      {"algorithm", "butterflyAlgorithm", "cooley-tukey", {"cooley-tukey", "stockham"}},
      {"stage", "butterflies", "1", {}, 1, 6}};
  return kControls;
}

QString generationName(const QString& given) { return text(profiler::architecture(given.toStdString()).name()); }

}  // namespace isobar::views
