#include "app/desktop/lesson_export.h"

#include "app/desktop/lesson_window.h"
#include "engine/core/output_file.h"
#include "views/model/labels.h"
#include "views/style/png.h"

namespace isobar::app {
namespace {

constexpr const char* kPage = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>%1</title><style>
body { font: 17px/1.45 system-ui, sans-serif; max-width: 1280px; margin: 2em auto; padding: 0 1em; color: %4; background: %5 }
h2 { margin: 2em 0 0 } img { width: 100%; display: block } figure { margin: 0 } figcaption { opacity: .7; font-size: 85% }
.text { display: flex; flex-wrap: wrap; gap: 0 2em; min-height: 7.5em } .text > div { flex: 1 1 20em } .question, summary { color: %6 }
summary { cursor: pointer; font-weight: bold; margin-top: .8em } label { display: flex; gap: 1em; margin: .5em 0 } input { flex: 1 }
</style></head><body><h1>%1</h1><p>%2</p>
%3
<script>
for (const slider of document.querySelectorAll('input')) {
  const figures = [...slider.parentNode.parentNode.querySelectorAll('figure')];
  slider.max = figures.length - 1;
  slider.value = figures.findIndex(figure => !figure.hidden);
  slider.oninput = () => {
    figures.forEach((figure, index) => figure.hidden = index != slider.value);
    slider.nextSibling.value = figures[slider.value].dataset.block;
  };
  slider.oninput();
}
</script></body></html>
)";

}  // namespace

LessonExport::LessonExport(LessonWindow& window, QString path)
    : window_(window), path_(std::move(path)), positionBefore_(window.player().position()) {
  connect(&pulse_, &QTimer::timeout, this, [this] {
    try {
      advance();
    } catch (const std::runtime_error& error) {
      end(error.what());
    }
  });
  pulse_.start(5);
}

void LessonExport::end(const QString& failure) {
  pulse_.stop();
  window_.player().go(positionBefore_, LessonPlayer::Motion::Still);
  emit ended(failure);
}

void LessonExport::beginBeat() {
  const views::Lesson& lesson = window_.player().lesson();
  if (position_ < 0) engine::requireWritable(path_.toStdString(), engine::Overwrite::Allow);
  if (++position_ == std::ssize(lesson.beats)) {
    const auto colour = [this](QPalette::ColorRole role) { return window_.palette().color(role).name(); };
    const QString page =
        QString(kPage).arg(lesson.title.toHtmlEscaped(), lesson.summary.toHtmlEscaped(), body_, colour(QPalette::Text),
                           colour(QPalette::Window), colour(QPalette::LinkVisited));
    engine::writeFile(path_.toStdString(), page.toStdString(), engine::Overwrite::Allow);
    return end({});
  }
  window_.player().go(position_, LessonPlayer::Motion::Still);
  if (!window_.banner().showsProblem()) {
    window_.banner().announce(
        {tr("Exporting…"), tr("Cancel"), [this] { end(tr("The export was cancelled.")); }, false, true});
    window_.banner().setProgress(position_ / static_cast<double>(lesson.beats.size()));
  }
  hasListed_ = false;
}

void LessonExport::listStops() {
  const views::Beat& beat = window_.player().beat();
  const bool isAnswer = position_ > 0 && window_.player().lesson().beats[position_ - 1].step == beat.step;
  body_ += isAnswer ? "<details><summary>" + tr("The answer") + "</summary>"
                    : "<h2>" + beat.title.toHtmlEscaped() + "</h2><section>";
  const wire::KernelInfo* kernel = beat.cue.show.contains("slider") ? window_.model().selectedKernel() : nullptr;
  ownStop_ = kernel ? kernel->current().shape() : wire::Shape();
  for (const wire::ShapeOption& stop : (kernel ? *kernel : wire::KernelInfo::default_instance()).along_x()) {
    if (window_.model().recording().canRecall(kernel->name(), stop.shape())) stops_.push_back(stop.shape());
  }
  if (stops_.size() < 2) stops_ = {ownStop_};
  if (stops_.size() > 1)
    body_ += "<label>" + tr("Block size") + "<input type=\"range\" min=\"0\"><output></output></label>";
  hasListed_ = true;
}

void LessonExport::takePicture() {
  const QByteArray png = views::pngOf(window_.stage().grab().toImage());
  QString text;
  for (const views::Narration::Column& column : window_.player().columns())
    text += QString(column.isQuestion ? "<div class=\"question\">" : "<div>") + column.html + "</div>";
  body_ +=
      QString(
          "<figure data-block=\"%1\"%2><div class=\"text\">%3</div><img alt=\"%4\" src=\"data:image/png;base64,%5\">"
          "<figcaption>%6</figcaption></figure>\n")
          .arg(views::shapeLabel(stops_.front()).toHtmlEscaped(),
               profiler::sameShape(stops_.front(), ownStop_) ? "" : " hidden", text,
               window_.player().beat().cue.show.join(", "), png.toBase64(), window_.provenance().toHtmlEscaped());
  stops_.pop_front();
  const bool isAnswer =
      position_ > 0 && window_.player().lesson().beats[position_ - 1].step == window_.player().beat().step;
  if (stops_.empty()) body_ += isAnswer ? "</details>\n" : "</section>\n";
}

void LessonExport::advance() {
  if (position_ < 0) return beginBeat();
  if (window_.player().position() != position_) return end(tr("The export was cancelled."));
  // Plots draw a moment after they are told to.
  quietTicks_ = window_.player().isSettled() ? quietTicks_ + 1 : 0;
  if (quietTicks_ < 3) return;
  quietTicks_ = 0;
  if (!hasListed_ || window_.banner().showsProblem()) {
    if (const QStringList lacks = window_.player().lacks(); !lacks.isEmpty()) return end(lacks.front());
    listStops();
  } else {
    takePicture();
  }
  if (stops_.empty()) return beginBeat();
  if (window_.player().beat().cue.show.contains("slider")) window_.model().requestShape(stops_.front());
}

}  // namespace isobar::app
