#include "views/field/map_controls.h"

#include <QActionGroup>
#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QScreen>
#include <QSlider>
#include <QSpinBox>
#include <QToolButton>

#include "views/style/theme.h"

namespace isobar::views {
namespace {

QToolButton* toolButton(const char* name, const QString& meaning) {
  auto* button = new QToolButton;
  describeControl(*button, name, meaning);
  button->setIcon(themedIcon(name));
  button->setAutoRaise(true);
  button->setPopupMode(QToolButton::InstantPopup);
  return button;
}

QHBoxLayout* rowOf(std::initializer_list<QWidget*> widgets, int spacing = 8) {
  auto* row = new QHBoxLayout;
  row->setSpacing(spacing);
  for (QWidget* widget : widgets) row->addWidget(widget);
  return row;
}

QLabel* caption(const QString& words) { return plainLabel(Voice::Quiet, words); }

}  // namespace

MapControls::MapControls(const RunModel& model, const SceneFeed& feed, ViewOptions& options,
                         const QList<QAction*>& exports)
    : OptionControls(model, options), feed_(feed) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(8, 5, 4, 5);
  layout->setSpacing(4);
  layout->addLayout(makeMainRow(exports));
  layout->addWidget(makeIsosurfaceRow());
  coloursButton_ = makeDropButton("colours", tr("Colour range, palette and shading"), makeColoursPanel());
}

QToolButton* MapControls::makeDropButton(const char* name, const QString& meaning, QWidget* panel) {
  QToolButton* button = toolButton(name, meaning);
  panel->setParent(this, Qt::Popup);
  panel->setAttribute(Qt::WA_NoMouseReplay);
  panel->setObjectName(QString(name) + "Panel");
  connect(button, &QToolButton::clicked, this, [=, this] {
    showOptions();
    panel->adjustSize();
    // Beside the map if there is room, so that what it changes can be seen.
    const QRect room = screen()->availableGeometry();
    const QRect under(button->mapToGlobal(QPoint()), button->size());
    const int beside = mapToGlobal(QPoint()).x() - panel->width();
    const int after = mapToGlobal(rect().topRight()).x();
    const int x = beside >= room.left()                    ? beside
                  : after + panel->width() <= room.right() ? after
                                                           : std::max(room.left(), under.right() - panel->width());
    panel->move(x, button == coloursButton_ ? under.top() - panel->height() : under.bottom() + 4);
    panel->show();
  });
  return button;
}

QBoxLayout* MapControls::makeMainRow(const QList<QAction*>& exports) {
  QComboBox* variable = variableBox(
      "variable", tr("Variable"), &ViewOptions::variable,
      [this](int field) { return canGive(model_, sliceNear(model_, field, {})); },
      [this] {
        setLimits(std::nullopt);
        options_.palette.reset();
      });
  QComboBox* level = levelBox("level", tr("A model level, with the height of its middle, or a pressure level"),
                              &ViewOptions::level, [this] { return model_.slice().field; });
  QToolButton* section = toolButton("section", tr("Drag on the map for a cross-section (or hold Shift)"));
  section->setCheckable(true);
  connect(section, &QToolButton::toggled, this, &MapControls::sectionToolToggled);
  QToolButton* save = toolButton("export", tr("Export a picture, a video or a VTK file"));
  save->setMenu(new QMenu(save));
  save->menu()->addActions(exports);

  QHBoxLayout* row = rowOf({variable, level}, 6);
  row->setStretch(0, 6);
  row->setStretch(1, 5);
  row->addLayout(
      rowOf({makeProjectionButton(),
             makeDropButton("layers", tr("Contours, winds, isosurface, time mean, waves and more"), makeLayersPanel()),
             section, save},
            0));
  return row;
}

QToolButton* MapControls::makeProjectionButton() {
  QToolButton* button = toolButton("projection", tr("Projection"));
  button->setMenu(new QMenu(button));
  auto* group = new QActionGroup(button);
  for (const QString& name : {tr("&Globe"), tr("&Flat map"), tr("&North polar map"), tr("&South polar map")}) {
    const auto kind = static_cast<MapKind>(group->actions().size());
    QAction* action = button->menu()->addAction(name, this, [this, kind] {
      const Viewpoint before = options_.viewpoint(feed_.region());
      options_.projection = kind;
      // A close look at one place stays on that place.
      if (before.zoom < 1.5 * homeOf(before.kind, feed_.region()).zoom || before.isPolar() || Viewpoint{kind}.isPolar())
        options_.goHome();
      options_.tilt = kind != MapKind::Globe && !options_.isosurface.isEmpty() ? 50 : 0;
      emit edited();
    });
    action->setCheckable(true);
    group->addAction(action);
  }
  optionShowers_.emplace_back(
      [this, group] { group->actions()[static_cast<int>(options_.projection)]->setChecked(true); });
  return button;
}

QBoxLayout* MapControls::makeWavesRow() {
  const auto isWave = [](double value) { return value >= 0 && value <= 10000 && value == std::floor(value); };
  QWidget* from = numberBox(
      "wavesFrom", tr("The first zonal wavenumber that the colours keep; 0 is the zonal mean"), &ViewOptions::wavesFrom,
      [] { return 0; }, isWave);
  QWidget* to = numberBox(
      "wavesTo", tr("The last zonal wavenumber that the colours keep"), &ViewOptions::wavesTo, [] { return NAN; },
      isWave);
  QHBoxLayout* row = rowOf({caption(tr("Keep zonal wavenumbers")), from, caption(tr("to")), to});
  row->addStretch();
  return row;
}

QWidget* MapControls::makeLayersPanel() {
  QComboBox* contours = variableBox(
      "contours", tr("The variable drawn as contours"), &ViewOptions::contours,
      [this](int field) { return canGive(model_, sliceNear(model_, field, {})); },
      [this] { options_.contourInterval.reset(); });
  QComboBox* contourLevel = levelBox("contourLevel", tr("The level of the contours"), &ViewOptions::contourLevel,
                                     [this] { return findField(run(), options_.contours); });
  QWidget* interval = numberBox(
      "contourInterval", tr("The interval between contours"), &ViewOptions::contourInterval,
      [this] { return scene().contours ? scene().contourInterval : NAN; }, [](double value) { return value >= 1e-30; });
  QComboBox* windLevel = levelBox("windLevel", tr("The level of the wind"), &ViewOptions::windLevel, [this] {
    return lacks_.wind.isEmpty() ? std::optional(windFields(run()).value().first) : std::nullopt;
  });
  QComboBox* isosurface = variableBox(
      "isosurface", tr("The variable drawn as a surface in three dimensions"), &ViewOptions::isosurface,
      [this](int field) { return hasVolume(model_, field); },
      [this] {
        options_.isoValue.reset();
        const bool isLevel = options_.projection != MapKind::Globe || feed_.region();
        options_.tilt = options_.isosurface.isEmpty() ? 0 : options_.tilt == 0 && isLevel ? 50 : options_.tilt;
      });
  auto* skip = new QSpinBox;
  describeControl(*skip, "meanSkip", tr("The part of the run that the mean leaves out, such as its spin-up"));
  skip->setKeyboardTracking(false);
  skip->setSingleStep(10);
  skip->setSuffix("%");
  connect(skip, &QSpinBox::valueChanged, this, [this](int percent) {
    if (qRound(options_.meanSkip) == percent) return;
    options_.meanSkip = percent;
    emit edited();
  });
  QLabel* reasons = caption({});
  reasons->setObjectName("lacks");
  optionShowers_.emplace_back([=, this] {
    skip->setValue(qRound(options_.meanSkip));
    skip->setEnabled(lacks_.mean.isEmpty());
    interval->setEnabled(!options_.contours.isEmpty());
    QStringList all{lacks_.wind, lacks_.isosurface, lacks_.mean, lacks_.terrain, lacks_.coastlines};
    all.removeAll({});
    reasons->setText(all.join('\n'));
    reasons->setVisible(!all.isEmpty());
  });

  auto* panel = new QFrame;
  panel->setFrameShape(QFrame::StyledPanel);
  auto* grid = new QGridLayout(panel);
  int row = 0;
  for (const QString& name : {tr("Contours"), tr("Wind"), tr("Isosurface"), tr("Time"), tr("Waves"), tr("Ground")})
    grid->addWidget(caption(name), row++, 0);
  grid->addWidget(contours, 0, 1);
  grid->addWidget(contourLevel, 0, 2);
  grid->addLayout(rowOf({caption(tr("every")), interval}), 0, 3);
  grid->addLayout(rowOf({flagBox("arrows", tr("Arrows"), tr("Wind arrows, as long as the wind is fast"),
                                 &ViewOptions::arrows, &Lacks::wind),
                         flagBox("streamlines", tr("Streamlines"), tr("Lines that follow the wind"),
                                 &ViewOptions::streamlines, &Lacks::wind)}),
                  1, 1);
  grid->addWidget(windLevel, 1, 2);
  grid->addWidget(isosurface, 2, 1);
  grid->addWidget(flagBox("mean", tr("Mean, without the first"), tr("The mean over time, in place of one step"),
                          &ViewOptions::mean, &Lacks::mean),
                  3, 1);
  grid->addWidget(skip, 3, 2, Qt::AlignLeft);
  grid->addLayout(makeWavesRow(), 4, 1, 1, 3);
  grid->addLayout(rowOf({flagBox("coastlines", tr("Coastlines"), tr("The Earth's coasts"), &ViewOptions::coastlines,
                                 &Lacks::coastlines),
                         flagBox("graticule", tr("Graticule"), tr("Meridians and parallels"), &ViewOptions::graticule),
                         flagBox("edges", tr("Mesh edges"), tr("The sides of the cells"), &ViewOptions::edges),
                         flagBox("relief", tr("Terrain"), tr("The ground's relief, lit from the north-west"),
                                 &ViewOptions::terrain, &Lacks::terrain)}),
                  5, 1, 1, 3);
  grid->addWidget(reasons, 6, 0, 1, 4);
  return panel;
}

void MapControls::setLimits(const std::optional<ColourScale>& scale) {
  options_.low = scale ? std::optional(scale->low) : std::nullopt;
  options_.high = scale ? std::optional(scale->high) : std::nullopt;
}

QWidget* MapControls::makeColoursPanel() {
  const auto shown = [this]() -> const ColourScale& { return scene().key.scale; };
  QWidget* low = numberBox(
      "low", tr("The value at the low end of the colours"), &ViewOptions::low, [=] { return shown().low; },
      [this](double value) { return value < options_.high.value_or(HUGE_VAL); });
  QWidget* high = numberBox(
      "high", tr("The value at the high end of the colours"), &ViewOptions::high, [=] { return shown().high; },
      [this](double value) { return value > options_.low.value_or(-HUGE_VAL); });
  auto* lock = new QCheckBox(tr("Lock"));
  describeControl(*lock, "lockRange", tr("Keep this range, whatever the values come to"));
  auto* fit = new QPushButton(tr("Fit this frame"));
  describeControl(*fit, "fitRange", tr("Lock the range to the values on show"));
  QComboBox* palette = comboBox("palette", tr("Palette"), 10);
  palette->addItems({tr("To suit the variable"), tr("Rising"), tr("Diverging"), tr("Blues"), tr("Greys")});
  QComboBox* cells = comboBox("cells", tr("Filled contours, or each cell in its own colour"), 10);
  cells->addItems({tr("To suit the mesh"), tr("Smooth"), tr("Flat cells")});
  const auto editing = [this](auto change) {
    return [this, change](int value) {
      change(value);
      emit edited();
    };
  };
  connect(lock, &QCheckBox::clicked, this,
          editing([=, this](bool isOn) { setLimits(isOn ? std::optional(shown()) : std::nullopt); }));
  connect(fit, &QPushButton::clicked, this, editing([this](bool) { setLimits(feed_.fittingScale()); }));
  connect(cells, &QComboBox::activated, this,
          editing([this](int index) { options_.cells = static_cast<CellStyle>(index); }));
  connect(palette, &QComboBox::activated, this, editing([this](int index) {
            options_.palette = index > 0 ? std::optional(static_cast<Palette>(index - 1)) : std::nullopt;
          }));
  optionShowers_.emplace_back([=, this] {
    lock->setChecked(options_.low && options_.high);
    palette->setCurrentIndex(options_.palette ? static_cast<int>(*options_.palette) + 1 : 0);
    cells->setCurrentIndex(static_cast<int>(options_.cells));
    cells->setEnabled(!scene().colours.isOnCorners);
    cells->setToolTip(cells->isEnabled() ? cells->accessibleName() : tr("These values lie on corners, not on cells."));
  });

  auto* panel = new QFrame;
  panel->setFrameShape(QFrame::StyledPanel);
  auto* grid = new QGridLayout(panel);
  int row = 0;
  for (const QString& name : {tr("Range"), tr("Palette"), tr("Shading")}) grid->addWidget(caption(name), row++, 0);
  grid->addLayout(rowOf({low, caption(tr("to")), high, lock}), 0, 1);
  grid->addWidget(fit, 0, 2);
  grid->addWidget(palette, 1, 1);
  grid->addWidget(cells, 2, 1);
  return panel;
}

QWidget* MapControls::makeIsosurfaceRow() {
  constexpr int kStops = 200;
  auto* level = new QSlider(Qt::Horizontal);
  describeControl(*level, "isoSlider", tr("The value that the isosurface follows"));
  level->setMaximum(kStops);
  auto* tilt = new QSlider(Qt::Horizontal);
  describeControl(*tilt, "tilt", tr("Tilt (or drag with Ctrl)"));
  tilt->setMaximum(static_cast<int>(Viewpoint::kMostTilt));
  QWidget* value = numberBox(
      "isoValue", level->toolTip(), &ViewOptions::isoValue,
      [this] { return scene().isosurface ? scene().isoValue : NAN; }, [](double) { return true; });
  QWidget* stretch = numberBox(
      "exaggeration", tr("How many times taller than life the air is drawn"), &ViewOptions::exaggeration,
      [this] { return scene().isosurface ? scene().exaggeration : NAN; },
      [](double times) { return times >= 0.01 && times <= 10000; });
  stretch->setFixedWidth(fontMetrics().horizontalAdvance("88888") + 4);
  connect(level, &QSlider::valueChanged, this, [this](int stop) {
    const auto [least, most] = scene().volumeValues;
    if (!(least < most)) return;
    const double round = std::pow(10, std::floor(std::log10((most - least) / kStops)));
    options_.isoValue = round * std::round(std::lerp(least, most, static_cast<double>(stop) / kStops) / round);
    emit edited();
  });
  connect(tilt, &QSlider::valueChanged, this, [this](int degrees) {
    options_.tilt = degrees;
    emit edited();
  });

  auto* row = new QWidget;
  QHBoxLayout* layout = rowOf({level, value, caption(tr("Height ×")), stretch, caption(tr("Tilt")), tilt}, 6);
  layout->setContentsMargins(0, 0, 4, 0);
  layout->setStretch(0, 2);
  layout->setStretch(5, 1);
  row->setLayout(layout);
  sceneShowers_.emplace_back([=, this] {
    const auto [least, most] = scene().volumeValues;
    const std::array quiet{QSignalBlocker(level), QSignalBlocker(tilt)};
    row->setVisible(!options_.isosurface.isEmpty());
    tilt->setValue(qRound(options_.tilt));
    const double along = (options_.isoValue.value_or(scene().isoValue) - least) / (most - least);
    if (least < most && !level->isSliderDown()) level->setValue(qRound(kStops * std::clamp(along, 0.0, 1.0)));
  });
  return row;
}

}  // namespace isobar::views
