#include "views/field/export/map_exports.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QLabel>
#include <QProgressBar>
#include <QSpinBox>

#include "engine/core/error.h"
#include "views/field/export/video.h"
#include "views/field/geometry/vtk_file.h"
#include "views/field/globe.h"
#include "views/model/labels.h"
#include "views/style/file_dialogs.h"
#include "views/style/picture_dialog.h"
#include "views/style/png.h"
#include "views/style/theme.h"

namespace isobar::views {

struct MapExports::Choices {
  QSize pixels;
  QPalette palette;
  int frames = 0;
  int framesPerSecond = 0;
};

MapExports::MapExports(RunModel& model, SceneFeed& feed, Globe& globe)
    : model_(model),
      feed_(feed),
      globe_(globe),
      background_([this](const QString& sentence) { emit failed(sentence); }) {
  const auto add = [this](const char* name, const QString& label, auto act) {
    actions_ << new QAction(label, this);
    actions_.back()->setObjectName(name);
    connect(actions_.back(), &QAction::triggered, this, act);
  };
  add("exportPicture", tr("Export map as &picture…"), [this] { ask(false); });
  add("exportVideo", tr("Export map as &video…"), [this] { ask(true); });
  add("exportVtk", tr("Export frame as V&TK…"), [this] {
    // With no OpenGL, the globe is in no window.
    askToSave(qobject_cast<QWidget*>(parent())->window(), tr("Export frame"),
              tr("VTK polygons (*.vtp);;VTK unstructured grid (*.vtu)"),
              [this](const QString& path) { saveVtk(path); });
  });
  enableActions();
}

MapExports::~MapExports() { delete progress_; }

void MapExports::enableActions() {
  const Scene& scene = feed_.scene();
  for (QAction* action : actions_) action->setEnabled(scene.colours.surface != nullptr);
  if (!openGl().isUsable()) actions_[0]->setEnabled(false);
  if (!openGl().isUsable() || scene.isMean || model_.recording().furthestStep() == 0) actions_[1]->setEnabled(false);
}

void MapExports::ask(bool isVideo) {
  const bool isWide = globe_.projection().viewpoint().kind == MapKind::Flat;
  const QSize usual = isVideo ? QSize(isWide ? 1920 : 1080, 1080) : isWide ? QSize(2400, 1440) : QSize(1800, 2000);
  const int most = isVideo ? 8192 : Picture::kMostSide;
  auto* dialog = new PictureDialog(globe_.window(), isVideo ? tr("Export video") : tr("Export picture"),
                                   {usual, Picture::kLeastSide, most}, !isVideo);
  const QSpinBox* frames = nullptr;
  const QSpinBox* rate = nullptr;
  if (isVideo) {
    const auto times = static_cast<int>(videoSteps(model_, 100'000).size());
    frames = dialog->addNumber("exportFrames", tr("At most"), 2, std::max(times, 2), 300, tr(" frames"));
    rate = dialog->addNumber("exportRate", tr("Pace"), 1, 120, std::clamp(times / 5, 2, 24), tr(" frames a second"));
  }
  connect(dialog, &QDialog::accepted, this, [=, this] {
    const Choices choices{dialog->pixels(), dialog->chosenPalette(), isVideo ? frames->value() : 0,
                          isVideo ? rate->value() : 0};
    askToSave(globe_.window(), dialog->windowTitle(),
              isVideo ? tr("H.264 video (*.mp4);;VP9 video (*.webm);;Animated GIF (*.gif)") : tr("PNG picture (*.png)"),
              [=, this](const QString& path) {
                try {
                  isVideo ? saveVideo(path, choices) : savePicture(path, choices);
                } catch (const std::runtime_error& error) {
                  delete progress_;
                  emit failed(error.what());
                }
              });
  });
  dialog->open();
}

// A QProgressDialog would run the event loop from within each step of the export.
QDialog* MapExports::beginProgress(const QString& path) {
  delete progress_;
  progress_ = new QDialog(globe_.window());
  progress_->setObjectName("exportProgress");
  progress_->setWindowTitle(tr("Exporting"));
  progress_->setAttribute(Qt::WA_DeleteOnClose);
  progress_->setMinimumWidth(320);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  connect(buttons, &QDialogButtonBox::rejected, progress_, &QDialog::reject);
  auto* layout = new QVBoxLayout(progress_);
  layout->addWidget(plainLabel(Voice::Normal, tr("Making %1…").arg(QFileInfo(path).fileName())));
  layout->addWidget(new QProgressBar);
  layout->addWidget(buttons);
  showProgress(0);
  progress_->open();
  return progress_;
}

void MapExports::showProgress(double fraction) {
  progress_->findChild<QProgressBar*>()->setValue(qRound(100 * fraction));
}

void MapExports::write(const QString& path, std::function<std::string()> encode) {
  background_.run([this, path, encode = std::move(encode)]() -> Background::Sequel {
    engine::writeFile(path.toStdString(), encode(), engine::Overwrite::Allow);
    return [this, path] { emit exported(path); };
  });
}

void MapExports::savePicture(const QString& path, const Choices& choices) {
  engine::requireWritable(path.toStdString(), engine::Overwrite::Allow);
  SheetMaker maker;
  const auto picture = std::make_shared<Picture>(globe_, maker, choices.pixels, choices.palette);
  QDialog* progress = beginProgress(path);
  auto* pulse = new QTimer(progress);
  connect(pulse, &QTimer::timeout, progress, [=, this] {
    if (!picture->drawNextTile()) return showProgress(picture->progress());
    pulse->stop();
    progress->deleteLater();
    write(path, [image = picture->image()] { return pngOf(image).toStdString(); });
  });
  pulse->start(0);
}

void MapExports::saveVideo(const QString& path, const Choices& choices) {
  Video::Plan plan{path, choices.pixels, choices.palette, choices.framesPerSecond, videoSteps(model_, choices.frames)};
  if (plan.steps.size() < 2)
    throw refusalOf(QObject::tr("There is only one time of this variable, so there is no video."));
  auto* video = new Video(model_, feed_, globe_, std::move(plan));
  video->setParent(beginProgress(path));
  connect(video, &Video::progressed, this, &MapExports::showProgress);
  connect(video, &Video::ended, this, [this, path](const QString& failure) {
    progress_->deleteLater();
    failure.isEmpty() ? emit exported(path) : emit failed(failure);
  });
}

void MapExports::saveVtk(const QString& path) {
  write(path,
        [scene = feed_.scene(), format = path.endsWith(".vtu") ? VtkFormat::UnstructuredGrid : VtkFormat::PolyData] {
          std::vector<NamedValues> arrays;
          const auto named = [](const Layer& layer) {
            return NamedValues{layer.name.toStdString(), layer.values, layer.isOnCorners};
          };
          for (const Layer& layer : {scene.colours, scene.contours, scene.eastward, scene.northward, scene.terrain}) {
            const auto isSame = [&](const NamedValues& array) { return array.values.data() == layer.values.data(); };
            if (!layer || std::ranges::any_of(arrays, isSame)) continue;
            NamedValues array = named(layer);
            while (std::ranges::count(arrays, array.name, &NamedValues::name) > 0) array.name += "_other_level";
            arrays.push_back(array);
          }
          const std::vector<float> wind = cartesianWind(scene.tables, named(scene.eastward), scene.northward.values);
          if (!wind.empty()) arrays.push_back({"wind_xyz", wind, scene.eastward.isOnCorners, 3});
          return vtkFileOf(scene.tables, arrays, scene.seconds, format);
        });
}

}  // namespace isobar::views
