#include <fmt/core.h>

#include <QAction>
#include <QCommandLineParser>
#include <QJsonDocument>

#include "app/desktop/application.h"
#include "app/desktop/lesson_command.h"
#include "app/desktop/main_window.h"
#include "app/desktop/opening_view.h"
#include "app/desktop/prompter.h"
#include "app/desktop/window_bench.h"
#include "engine/core/error.h"
#include "engine/core/exit_code.h"
#include "engine/core/output_file.h"
#include "profiler/formats/traces.h"
#include "views/field/open_gl.h"
#include "views/style/theme.h"

namespace isobar::app {
namespace {

using engine::InputError;

void describeOptions(QCommandLineParser& parser) {
  parser.setApplicationDescription(
      "A GPU profile and the weather that it computed, in one window.\n\n"
      "Example:\n  isobar-ui --set nxp=66 --set case=steady-jet\n  isobar-ui history/ --grid grid.nc\n  isobar-ui "
      "--host cluster --launcher 'srun -p gpu'");
  parser.addPositionalArgument(
      "file", "Captures and traces; an experiment, a case or a kernel in TOML; or files and folders of fields.",
      "[FILE...]");
  parser.addOptions({
      {{"h", "help"}, "Print this help."},
      {"version", "Print the version."},
      {"grid", "The file that holds the mesh of the fields.", "FILE"},
      {"minus", "Fields to subtract; give it once for each file or folder.", "FILE"},
      {"baseline", "A capture or a trace to compare with.", "FILE"},
      {"workload", "What to run first: olam (the default), fft or transfer.", "NAME"},
      {"set", "A setting of the workload, as `isobar run WORKLOAD --help` lists them.", "NAME=VALUE"},
      {"backend", "auto, cuda, openmp or serial.", "NAME"},
      {"ranks", "MPI ranks that share the model.", "N"},
      {"host", "Run there, through ssh. A file there is HOST:PATH.", "HOST"},
      {"launcher", "Start the worker through a command, such as 'srun -p gpu'.", "COMMAND"},
      {"program", "The path of isobar there, if it is not on the PATH.", "PATH"},
      {"days", "Run flat out to this day and pause there, or show this day of a file.", "DAYS"},
      {"steps", "The same for a step, counted from 0.", "N"},
      {"view", "What the map and the plots show, such as variable=vorticity or plot=zonal-mean.", "KEY=VALUE"},
      {"lesson", "Play a lesson: a Markdown file, or one that comes with Isobar, such as storm.", "NAME"},
      {"page", "Begin the lesson so many clicks in, counted from 1.", "N"},
      {"present", "Play the lesson with large type, on the whole screen unless --size is given."},
      {"live", "Run the lesson's steps here, in place of their recordings."},
      {"export", "Save the lesson as a web page, and exit.", "OUT.html"},
      {"size", "The size of the window.", "WIDTHxHEIGHT"},
      {"theme", "dark or light.", "NAME"},
      {"screenshot", "Save a picture of the window once the views hold data, and exit.", "OUT.png"},
      {"force", "Replace the picture or the page if it exists."},
      {"opengl", "Name what would draw the map, or say why nothing can, and exit."},
      {"bench", "Time the window through one run, or on a trace, print the figures as JSON, and exit."},
  });
}

QMap<QString, QString> pairsOf(const QCommandLineParser& parser, const std::string& option) {
  QMap<QString, QString> pairs;
  for (const QString& pair : parser.values(option.c_str())) {
    if (!pair.contains('=')) throw InputError("--" + option + " takes NAME=VALUE, not '" + pair.toStdString() + "'.");
    pairs[pair.section('=', 0, 0)] = pair.section('=', 1);
  }
  return pairs;
}

Placement placementFrom(const QCommandLineParser& parser) {
  Placement place{parser.value("host"), parser.value("launcher"), parser.value("program")};
  if (parser.isSet("ranks")) place.ranks = engine::parseNumber<int>(parser.value("ranks").toStdString()).value_or(0);
  if (place.ranks < 1 || place.ranks > 256) throw InputError("--ranks takes a whole number from 1 to 256.");
  return place;
}

/// As scp has it, HOST:PATH is on the host.
QStringList placed(QStringList paths, const QCommandLineParser& parser) {
  const QString prefix = parser.value("host") + ":";
  for (QString& path : paths) {
    if (parser.isSet("host") && path.startsWith(prefix))
      path.replace(0, prefix.size() + (path.startsWith(prefix + "~/") ? 2 : 0), kOnHost);  // A worker starts at home.
  }
  return paths;
}

Opening openingFrom(const QCommandLineParser& parser) {
  Opening opening{.mayRunKernel = true};
  opening.request.set_workload(parser.value("workload").toStdString());
  opening.request.set_backend(parser.value("backend").toStdString());
  auto& settings = *opening.request.mutable_settings();
  for (const auto& [name, value] : pairsOf(parser, "set").toStdMap())
    settings[name.toStdString()] = value.toStdString();
  for (const std::string option : {"grid", "minus"}) {
    if (!parser.isSet(option.c_str())) continue;
    if (parser.positionalArguments().isEmpty()) throw InputError("--" + option + " goes with files of fields.");
    settings[option] = pathsSetting(placed(parser.values(option.c_str()), parser));
  }
  if (parser.isSet("days") && parser.isSet("steps")) throw InputError("Give --days or --steps, not both.");
  if (parser.isSet("days")) {
    opening.plan.days = engine::parseNumber<double>(parser.value("days").toStdString());
    if (!(opening.plan.days >= 0.0 && opening.plan.days <= 99999.0))
      throw InputError("--days takes a number from 0 to 99999.");
  } else if (parser.isSet("steps")) {
    opening.plan.steps = engine::parseNumber<std::int64_t>(parser.value("steps").toStdString());
    if (!(opening.plan.steps >= 0 && opening.plan.steps <= 1'000'000'000))
      throw InputError("--steps takes a whole number from 0 to 1000000000.");
  }
  return opening;
}

void chooseTheme(const QCommandLineParser& parser) {
  if (!parser.isSet("theme")) return;
  if (parser.value("theme") != "dark" && parser.value("theme") != "light")
    throw InputError("--theme takes dark or light.");
  views::applyTheme(parser.value("theme") == "dark");
}

/// Empty if none is given.
QSize sizeFrom(const QCommandLineParser& parser) {
  const QSize size(parser.value("size").section('x', 0, 0).toInt(), parser.value("size").section('x', 1).toInt());
  if (parser.isSet("size") && (size.isEmpty() || size.width() > 8192 || size.height() > 8192))
    throw InputError("--size takes WIDTHxHEIGHT, up to 8192 each.");
  return size;
}

void begin(MainWindow& window, const QCommandLineParser& parser, const Opening& opening) {
  std::vector<std::filesystem::path> paths;
  for (const QString& path : parser.positionalArguments()) paths.emplace_back(path.toStdString());
  window.documents().attempt([&] {
    if (!parser.isSet("host") && profiler::areProgramTraces(paths)) window.beginWithTrace();
  });
  if (parser.isSet("size")) {
    window.resize(sizeFrom(parser));
    window.findChild<QAction*>("defaultLayout")->trigger();
  }
  if (parser.isSet("view")) {
    // A mistake in the view is refused before the run rather than after it.
    QMap<QString, QString> view = pairsOf(parser, "view");
    window.restoreViewState(view);
    window.restoreViewState({{"layout", view.value("layout")}});
  }
  if (opening.plan.days || opening.plan.steps) window.controller().setPlayback({.secondsPerDay = 0});
  if (parser.isSet("baseline")) window.openBaseline(parser.value("baseline"));
  const QStringList files = placed(parser.positionalArguments(), parser);
  files.isEmpty() ? window.controller().start(opening.request, opening.plan) : window.documents().open(files, opening);
}

int run(int argc, char** argv) {
  if (Prompter::isRelay()) {
    const QCoreApplication forSockets(argc, argv);
    return Prompter::relay(argc > 1 ? argv[1] : "");
  }
  // Options are read before Qt looks for a display, so that --help needs none.
  QCommandLineParser parser;
  describeOptions(parser);
  if (!parser.parse(QStringList(argv, argv + argc))) throw InputError(parser.errorText().toStdString());
  if (parser.isSet("help") || parser.isSet("version")) {
    const QCoreApplication named(argc, argv);
    std::fputs(parser.isSet("help") ? qPrintable(parser.helpText()) : "Isobar " ISOBAR_VERSION "\n", stdout);
    return 0;
  }
  if (!qEnvironmentVariableIsSet("DISPLAY") && !qEnvironmentVariableIsSet("WAYLAND_DISPLAY")
      && !qEnvironmentVariableIsSet("QT_QPA_PLATFORM")) {
    throw InputError("There is no display for the window; without one, use `isobar run olam --days 10`.");
  }
  std::optional<engine::OutputFile> picture;
  if (parser.isSet("screenshot")) {
    picture.emplace(parser.value("screenshot").toStdString(),
                    parser.isSet("force") ? engine::Overwrite::Allow : engine::Overwrite::Refuse);
  }

  const Opening opening = openingFrom(parser);
  const Placement place = placementFrom(parser);
  const auto application = makeApplication(argc, argv);
  if (parser.isSet("opengl") || (parser.isSet("bench") && parser.positionalArguments().isEmpty())) {
    if (!views::openGl().isUsable()) throw engine::RunError(views::openGl().whyUnusable.toStdString());
  }
  if (parser.isSet("opengl")) {
    fmt::print("{}, OpenGL {}\n", views::openGl().renderer.toStdString(), views::openGl().version.toStdString());
    return 0;
  }
  chooseTheme(parser);
  MainWindow window(workerProgram());
  window.controller().place(place);
  if (parser.isSet("lesson")) {
    const auto photograph = [&](QWidget& lesson) { savePicture(lesson, picture.value()); };
    return playLesson(parser, window, sizeFrom(parser), picture ? photograph : std::function<void(QWidget&)>());
  }
  for (const std::string option : {"page", "present", "live", "export"}) {
    if (parser.isSet(option.c_str())) throw InputError("--" + option + " goes with --lesson.");
  }
  if (argc == 1) window.offerRecordedGpu();
  begin(window, parser, opening);
  window.show();
  if (parser.isSet("bench")) {
    const bool isTrace = !parser.positionalArguments().isEmpty()
                         && await(window, [&] { return window.model().recording().hasRun(); })
                         && window.model().isTrace();
    if (window.banner().showsProblem() && !isTrace) throw InputError(window.banner().text().toStdString());
    std::fputs(QJsonDocument(isTrace ? benchTimeline(window) : benchWindow(window)).toJson().constData(), stdout);
    if (picture) takePicture(window, true, *picture);
  } else if (picture) {
    takePicture(window, reachView(window, opening.plan, pairsOf(parser, "view"), picture.has_value()), *picture);
  } else {
    if (opening.plan.days || opening.plan.steps || parser.isSet("view"))
      reachView(window, opening.plan, pairsOf(parser, "view"), picture.has_value());
    return window.isVisible() ? QApplication::exec() : 0;
  }
  return 0;
}

}  // namespace
}  // namespace isobar::app

int main(int argc, char** argv) {
  return isobar::engine::exitCodeOf("isobar-ui", [&] { return isobar::app::run(argc, argv); });
}
