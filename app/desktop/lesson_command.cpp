#include "app/desktop/lesson_command.h"

#include <fmt/core.h>

#include <QApplication>
#include <QJsonDocument>

#include "app/desktop/application.h"
#include "app/desktop/lesson_window.h"
#include "app/desktop/library.h"
#include "app/desktop/window_bench.h"
#include "engine/core/error.h"
#include "engine/core/output_file.h"

namespace isobar::app {

int playLesson(const QCommandLineParser& parser, MainWindow& workbench, QSize size,
               const std::function<void(QWidget&)>& photograph) {
  using engine::InputError;
  if (!parser.positionalArguments().isEmpty()) throw InputError("--lesson takes no other file.");
  if (parser.isSet("export"))
    engine::requireWritable(parser.value("export").toStdString(),
                            parser.isSet("force") ? engine::Overwrite::Allow : engine::Overwrite::Refuse);
  const QPointer<LessonWindow> window = &workbench.documents().openLesson(lessonPath(parser.value("lesson")));
  const auto await = [&](const std::function<bool()>& isDone) {
    runUntil([&] { return !window || isDone(); }, 1e9);
    if (!window) throw engine::RunError("The window was closed.");
  };
  const auto pages = std::ssize(window->player().lesson().beats);
  const int page = parser.isSet("page") ? parser.value("page").toInt() : 1;
  if (page < 1 || page > pages)
    throw InputError(fmt::format("--page takes a number from 1 to {} for this lesson.", pages));
  if (!size.isEmpty()) window->resize(size);
  window->setPresenting(parser.isSet("present"));
  if (parser.isSet("present") && size.isEmpty()) window->showFullScreen();
  window->player().go(page - 1, photograph ? LessonPlayer::Motion::Still : LessonPlayer::Motion::Moving);
  if (parser.isSet("live")) {
    await([&] {
      return !window->controller().placement().isHere() || !window->controller().worker().isAlive()
             || window->controller().hello().devices_size() > 0;
    });
    window->player().setLive(true);
  }
  if (parser.isSet("bench")) {
    await([&] { return window->player().isSettled(); });
    std::fputs(QJsonDocument(benchLesson(*window)).toJson().constData(), stdout);
    return 0;
  }
  if (!photograph && !parser.isSet("export")) return QApplication::exec();

  await([&] { return window->player().isSettled(); });
  if (const QStringList lacks = window->player().lacks(); !lacks.isEmpty())
    throw InputError(lacks.front().toStdString());
  runUntil([] { return false; }, 0.3);
  await([&] { return window->player().isSettled(); });
  if (photograph) photograph(*window);
  if (!parser.isSet("export")) return 0;
  std::optional<QString> failure;
  QObject::connect(window, &LessonWindow::exported, window, [&](const QString& sentence) { failure = sentence; });
  window->exportTo(parser.value("export"));
  await([&] { return failure.has_value(); });
  if (!failure.value().isEmpty()) throw InputError(failure.value().toStdString());
  return 0;
}

}  // namespace isobar::app
