#include "views/inspect/inspect_panel.h"

#include <QPdfWriter>
#include <QSvgGenerator>

#include "engine/core/output_file.h"
#include "engine/core/text.h"
#include "profiler/capture/field_axes.h"
#include "views/field/selection.h"
#include "views/inspect/query_plot.h"
#include "views/model/labels.h"
#include "views/style/file_dialogs.h"
#include "views/style/picture_dialog.h"
#include "views/style/png.h"
#include "views/style/theme.h"

namespace isobar::views {
namespace {

enum Tab { Profile, Series, Section, ZonalMean, Spectrum, Energy, Budgets };

QStringList tabKeys() { return {"profile", "series", "section", "zonal-mean", "spectrum", "energy", "budgets"}; }

engine::InputError malformed(const QString& key, const QString& form, const QString& value) {
  return engine::InputError(
      InspectPanel::tr("The view's %1 must be %2, not '%3'.").arg(key, form, value).toStdString());
}

/// "A,B", both finite.
std::optional<std::pair<double, double>> parsePair(const QString& words) {
  bool hasFirst = false;
  bool hasSecond = false;
  const std::pair pair(words.section(',', 0, 0).toDouble(&hasFirst), words.section(',', 1).toDouble(&hasSecond));
  return hasFirst && hasSecond && std::isfinite(pair.first + pair.second) ? std::optional(pair) : std::nullopt;
}

std::string bytesOf(const std::vector<wire::Place>& places) {
  std::string bytes;
  for (const wire::Place& place : places) bytes += place.SerializeAsString() + ";";
  return bytes;
}

MeanRange::Steps parseMean(const QMap<QString, QString>& state, const wire::RunInfo& run) {
  const QString key = state.contains("mean-days") ? "mean-days" : "mean-steps";
  if (!state.contains(key)) return std::nullopt;
  const auto range = parsePair(state[key]);
  if (!range || range->first < 0 || range->first > range->second || range->second > 1e15)
    throw malformed(key, "FROM,TO, from 0 upward", state[key]);
  const auto stepOf = [&](double number) -> std::int64_t {
    return key == "mean-days" ? profiler::stepAt(run, number * kDay) : std::llround(number);
  };
  return std::pair(stepOf(range->first), stepOf(range->second));
}

QByteArray vectorPicture(InspectPlot& plot, QSize size, bool isPdf) {
  QBuffer bytes;
  bytes.open(QIODevice::WriteOnly);
  if (isPdf) {
    // Text is sized in points, so the page has the screen's resolution.
    QPdfWriter page(&bytes);
    page.setCreator("Isobar");
    page.setTitle(plot.accessibleName());
    page.setResolution(plot.logicalDpiX());
    page.setPageSize(QPageSize(QSizeF(size) * 72 / plot.logicalDpiX(), QPageSize::Point, {}, QPageSize::ExactMatch));
    page.setPageMargins({});
    plot.paintOn(page, size, true);
  } else {
    QSvgGenerator page;
    page.setOutputDevice(&bytes);
    page.setTitle(plot.accessibleName().toHtmlEscaped());
    page.setResolution(plot.logicalDpiX());
    page.setSize(size);
    page.setViewBox(QRect({}, size));
    plot.paintOn(page, size, true);
    // Other programs do not know Qt's names for the default fonts.
    const QByteArray family = "font-family=\"" + plot.font().family().toHtmlEscaped().toUtf8();
    const QByteArray known = "font-family=\"" + QFontInfo(plot.font()).family().toHtmlEscaped().toUtf8();
    bytes.buffer().replace(family, known + ", sans-serif");
  }
  return bytes.data();
}

}  // namespace

InspectPanel::InspectPanel(RunModel& model)
    : model_(model),
      mean_(new MeanRange(model)),
      tabs_(new QTabWidget),
      export_(new QAction(themedIcon("save"), tr("Export p&lot…"), this)),
      background_([this](const QString& sentence) { emit failed(sentence); }) {
  tabs_->setObjectName("inspect");
  tabs_->setDocumentMode(true);
  tabs_->addTab(makeProfilePlot(model, *mean_), tr("Profile"));
  tabs_->addTab(makeSeriesPlot(model, *mean_), tr("Series"));
  tabs_->addTab(makeSectionPlot(model, *mean_, wire::Query::SECTION), tr("Section"));
  tabs_->addTab(makeSectionPlot(model, *mean_, wire::Query::ZONAL_MEAN), tr("Zonal mean"));
  tabs_->addTab(makeSpectrumPlot(model, *mean_, wire::Query::ZONAL_SPECTRUM), tr("Spectrum"));
  tabs_->addTab(makeSpectrumPlot(model, *mean_, wire::Query::ENERGY_SPECTRUM), tr("Energy"));
  tabs_->addTab(makeBudgetPlot(model), tr("Budgets"));
  export_->setObjectName("exportPlot");
  export_->setShortcut(Qt::CTRL | Qt::Key_P);
  export_->setToolTip(tr("Export this plot as SVG, PDF or PNG (Ctrl+P)"));
  auto* button = new QToolButton;
  button->setDefaultAction(export_);
  button->setAutoRaise(true);
  tabs_->setCornerWidget(button);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(tabs_, 1);
  layout->addWidget(mean_);
  connect(export_, &QAction::triggered, this, &InspectPanel::askToExport);
  connect(tabs_, &QTabWidget::currentChanged, this,
          [this](int tab) { mean_->setVisible(tab != Series && tab != Budgets); });
  connect(&model, &RunModel::changed, this, [this](int changes) {
    if (changes & RunModel::Run) tabs_->setTabVisible(Budgets, !profiler::isReadFromFiles(model_.recording().run()));
    if (!(changes & RunModel::Places) || knownPlaces_ == bytesOf(model_.places())) return;
    knownPlaces_ = bytesOf(model_.places());
    showPlotOfPlaces();
  });
}

InspectPlot& InspectPanel::current() const { return *static_cast<InspectPlot*>(tabs_->currentWidget()); }

QMap<QString, QString> InspectPanel::takeOwn(QMap<QString, QString>& state) {
  QMap<QString, QString> own;
  for (const QString& key : viewKeys()) {
    if (state.contains(key)) own[key] = state.take(key);
  }
  return own;
}

bool InspectPanel::isSettled() const { return !isVisible() || current().isSettled(); }

void InspectPanel::showPlotOfPlaces() {
  if (model_.places().empty()) return;
  const wire::RunInfo& run = model_.recording().run();
  const int field = model_.slice().field;
  const bool hasProfile = field < run.fields_size() && hasVolume(model_, field);
  tabs_->setCurrentIndex(model_.places().size() > 1                      ? Section
                         : tabs_->currentIndex() == Spectrum             ? Spectrum
                         : hasProfile && tabs_->currentIndex() != Series ? Profile
                                                                         : Series);
  emit wanted();
}

QMap<QString, QString> InspectPanel::viewState() const {
  QMap<QString, QString> state;
  if (isVisible()) state["plot"] = tabKeys()[tabs_->currentIndex()];
  if (!top_.isEmpty()) state["plot-top"] = top_;
  if (const auto steps = mean_->steps()) state["mean-steps"] = QString("%1,%2").arg(steps->first).arg(steps->second);
  return state;
}

void InspectPanel::restoreViewState(const QMap<QString, QString>& state) {
  const auto tab = static_cast<int>(tabKeys().indexOf(state.value("plot")));
  if (state.contains("plot") && tab < 0) throw malformed("plot", tr("one of ") + tabKeys().join(", "), state["plot"]);
  const auto top = engine::parseNumber<double>(state.value("plot-top").toStdString());
  if (state.contains("plot-top") && !top) throw malformed("plot-top", "a number", state["plot-top"]);
  mean_->setSteps(parseMean(state, model_.recording().run()));
  top_ = state.value("plot-top");
  for (const Tab withLevels : {Profile, Section, ZonalMean})
    static_cast<QueryPlot*>(tabs_->widget(withLevels))->setTop(top);
  knownPlaces_ = bytesOf(model_.places());
  tabs_->setCurrentIndex(std::max(tab, 0));
  tab < 0 ? showPlotOfPlaces() : emit wanted();
}

void InspectPanel::askToExport() {
  emit wanted();
  if (current().isEmpty()) return emit failed(tr("There is no plot to export yet. %1").arg(current().accessibleName()));
  auto* dialog = new PictureDialog(window(), tr("Export plot"), {{1440, 900}, 200, 16384}, true);
  connect(dialog, &QDialog::accepted, this, [this, dialog] {
    askToSave(window(), dialog->windowTitle(), tr("SVG (*.svg);;PDF (*.pdf);;PNG (*.png)"),
              [this, size = dialog->pixels(), colours = dialog->chosenPalette()](const QString& path) {
                current().setPalette(colours);
                exportPlot(path, size);
                current().setPalette({});
              });
  });
  dialog->open();
}

void InspectPanel::exportPlot(const QString& path, QSize size) {
  QByteArray picture;
  QImage image;
  if (path.endsWith(".png")) {
    image = QImage(size, QImage::Format_RGB32);
    if (image.isNull()) return emit failed(tr("There is not enough memory for a picture of that size."));
    current().paintOn(image, size, false);
  } else {
    picture = vectorPicture(current(), size, path.endsWith(".pdf"));
  }
  background_.run([this, path, picture, image = std::move(image)]() -> Background::Sequel {
    engine::writeFile(path.toStdString(), (image.isNull() ? picture : pngOf(image)).toStdString(),
                      engine::Overwrite::Allow);
    return [this, path] { emit exported(path); };
  });
}

}  // namespace isobar::views
