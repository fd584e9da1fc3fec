#include "views/field/export/video.h"

#include "views/model/labels.h"

namespace isobar::views {
namespace {

QStringList encodingFor(const QString& path) {
  if (path.endsWith(".gif")) {
    // A palette for each frame, for ffmpeg would otherwise hold every frame until the last.
    return {"-vf", "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=none", "-f", "gif"};
  }
  // Players want even sides and this pixel format, and assume these colours at these sizes.
  const QStringList common{"-vf", "crop=trunc(iw/2)*2:trunc(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p",
                           "-colorspace", "bt709"};
  return common
         + (path.endsWith(".webm")
                ? QStringList{"-c:v", "libvpx-vp9", "-crf", "24", "-b:v", "0", "-cpu-used", "5", "-row-mt", "1", "-f",
                              "webm"}
                : QStringList{"-c:v", "libx264", "-crf", "17", "-movflags", "+faststart", "-f", "mp4"});
}

}  // namespace

std::vector<std::int64_t> videoSteps(const RunModel& model, int most) {
  std::vector<std::int64_t> kept;
  const auto& slices = model.recording().frames().slices();
  if (const auto series = slices.find(model.slice()); !model.isLive() && series != slices.end()) {
    for (const auto& [step, frame] : series->second.byStep) kept.push_back(step);
  }
  // A whole stride keeps the pace of the film even.
  const std::int64_t count = model.isLive() ? model.recording().furthestStep() + 1 : std::ssize(kept);
  const std::int64_t stride = std::max<std::int64_t>(1, (count + most - 3) / std::max(most - 1, 1));
  std::vector<std::int64_t> steps;
  for (std::int64_t index = 0; index < count; index += stride) steps.push_back(model.isLive() ? index : kept[index]);
  return steps;
}

Video::Video(RunModel& model, SceneFeed& feed, Globe& globe, Plan plan)
    : model_(model),
      feed_(feed),
      globe_(globe),
      plan_(std::move(plan)),
      file_(plan_.path.toStdString(), engine::Overwrite::Allow),
      mesh_(model.recording().mesh()),
      stepBefore_(model.shownStep()),
      rehearsed_(profiler::isReadFromFiles(model.recording().run()) ? plan_.steps.size() : 0) {
  connect(&ffmpeg_, &QProcess::finished, this, &Video::finish);
  connect(
      &ffmpeg_, &QProcess::errorOccurred, this,
      [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart)
          end(tr("A video needs ffmpeg, which could not be started; install it and try again."));
      },
      Qt::QueuedConnection);
  connect(&pulse_, &QTimer::timeout, this, &Video::advance);
  pulse_.start(2);
  ffmpeg_.start("ffmpeg",
                QStringList{"-loglevel", "error", "-y", "-f", "rawvideo", "-pixel_format", "rgb32", "-video_size",
                            QString("%1x%2").arg(plan_.pixels.width()).arg(plan_.pixels.height()), "-framerate",
                            QString::number(plan_.framesPerSecond), "-i", "pipe:0"}
                    + encodingFor(plan_.path) + QStringList{"file:" + text(file_.temporaryPath())});
}

Video::~Video() {
  ffmpeg_.disconnect();
  ffmpeg_.kill();
  ffmpeg_.waitForFinished();
  feed_.holdRanges(false);
  if (done_ + (picture_ ? 1 : 0) > 0 && model_.recording().mesh() == mesh_) model_.pickStep(stepBefore_);
}

void Video::advance() {
  if (model_.recording().mesh() != mesh_) return end(tr("The video was given up, because its run has gone."));
  if (ffmpeg_.state() != QProcess::Running || ffmpeg_.bytesToWrite() > 0) return;
  if (done_ == rehearsed_ + plan_.steps.size()) {
    pulse_.stop();
    return ffmpeg_.closeWriteChannel();
  }
  const std::int64_t step = plan_.steps[done_ % plan_.steps.size()];
  if (!picture_) {
    if (!model_.hasPick() || model_.shownStep() != step) return model_.pickStep(step);
    if (!feed_.isSettled()) return;
    if (!feed_.scene().colours || feed_.scene().step != step)
      return end(tr("The video was given up, because there is no frame at %1.")
                     .arg(momentLabel(model_.recording().run(), step)));
  }
  if (done_ >= rehearsed_) {
    feed_.holdRanges(true);
    try {
      if (!picture_) picture_.emplace(globe_, maker_, plan_.pixels, plan_.palette);
    } catch (const std::runtime_error& error) {
      return end(error.what());
    }
    if (!picture_->drawNextTile()) return;
    ffmpeg_.write(reinterpret_cast<const char*>(picture_->image().constBits()), picture_->image().sizeInBytes());
    picture_.reset();
  }
  emit progressed(static_cast<double>(++done_) / static_cast<double>(rehearsed_ + plan_.steps.size()));
}

void Video::finish(int exitCode, QProcess::ExitStatus status) {
  const QString said = QString::fromUtf8(ffmpeg_.readAllStandardError()).trimmed().section('\n', 0, 0);
  if (pulse_.isActive() || status != QProcess::NormalExit || exitCode != 0 || !said.isEmpty())
    return end(said.isEmpty() ? tr("ffmpeg stopped before the video was complete.")
                              : tr("ffmpeg failed: %1").arg(said));
  try {
    file_.publish();
    end({});
  } catch (const std::runtime_error& error) {
    end(error.what());
  }
}

void Video::end(const QString& failure) {
  pulse_.stop();
  ffmpeg_.disconnect();
  emit ended(failure);
}

}  // namespace isobar::views
