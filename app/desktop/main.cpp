#include <QBuffer>
#include <QCommandLineParser>
#include <QJsonDocument>

#include "app/desktop/application.h"
#include "app/desktop/main_window.h"
#include "app/desktop/window_bench.h"
#include "engine/core/error.h"
#include "engine/core/exit_code.h"
#include "engine/core/output_file.h"

namespace isobar::app {
namespace {

using engine::InputError;

void describeOptions(QCommandLineParser& parser) {
  parser.setApplicationDescription(
      "A GPU profile and the weather that it computed, in one window.\n\n"
      "Example:\n  isobar-ui --set nxp=66 --set case=steady-jet");
  parser.addPositionalArgument("file", "A capture to open, or the TOML description of a kernel to run.", "[FILE]");
  parser.addOptions({
      {{"h", "help"}, "Print this help."},
      {"version", "Print the version."},
      {"workload", "What to run first: olam (the default) or fft.", "NAME"},
      {"set", "A setting of the workload, as `isobar run WORKLOAD --help` lists them.", "NAME=VALUE"},
      {"backend", "auto, cuda, openmp or serial.", "NAME"},
      {"days", "Run flat out to this day, and pause there.", "DAYS"},
      {"screenshot", "Save a picture of the window once the views hold data, and exit.", "OUT.png"},
      {"force", "Replace the picture if it exists."},
      {"bench", "Time the window through one run, print the figures as JSON, and exit."},
  });
}

wire::Start requestFrom(const QCommandLineParser& parser) {
  wire::Start request;
  request.set_workload(parser.value("workload").toStdString());
  request.set_backend(parser.value("backend").toStdString());
  for (const QString& setting : parser.values("set")) {
    if (!setting.contains('=')) throw InputError("--set takes NAME=VALUE, not '" + setting.toStdString() + "'.");
    (*request.mutable_settings())[setting.section('=', 0, 0).toStdString()] = setting.section('=', 1).toStdString();
  }
  return request;
}

void begin(MainWindow& window, const QCommandLineParser& parser) {
  const QStringList files = parser.positionalArguments();
  if (files.size() > 1) throw InputError("The window shows one capture at a time.");
  if (!files.isEmpty()) return window.open(files.front());
  if (parser.isSet("days")) {
    const double days = parser.value("days").toDouble();
    if (!(days > 0 && days <= 99999)) throw InputError("--days takes a number above 0, up to 99999.");
    window.controller().setPlayback({.secondsPerDay = 0, .untilDay = days});
  }
  window.controller().start(requestFrom(parser));
}

/// Throws what the banner says if the views can never be filled.
void awaitData(MainWindow& window, bool toTheEnd) {
  const views::RunModel& model = window.model();
  const auto holdsData = [&] {
    const profiler::Recording& recording = model.recording();
    if (model.source() == views::RunModel::Source::File) return window.controller().hello().workloads_size() > 0;
    const bool awaitsCounters =
        model.isGpu() && recording.findings().whyNoCounters().empty() && model.selectedKernel()
        && !recording.findings().counters(model.selectedKernel()->name(), model.selectedKernel()->current().shape());
    const bool awaitsTheEnd = toTheEnd && recording.run().step_seconds() > 0 && window.controller().isPlaying();
    return recording.status().steps_per_second() > 0 && !awaitsCounters && !awaitsTheEnd;
  };
  const auto hasFailed = [&] {
    return window.banner().showsProblem() && model.source() != views::RunModel::Source::File;
  };
  runUntil([&] { return holdsData() || window.banner().showsProblem() || !window.isVisible(); }, 1e9);
  const std::string sentence = window.banner().text().toStdString();
  if (hasFailed() && !model.recording().hasRun()) throw InputError(sentence);
  if (hasFailed()) throw engine::RunError(sentence);
}

int run(int argc, char** argv) {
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

  const auto application = makeApplication(argc, argv);
  MainWindow window(workerProgram());
  begin(window, parser);
  window.show();
  if (parser.isSet("bench")) {
    std::fputs(QJsonDocument(benchWindow(window)).toJson().constData(), stdout);
  } else if (picture) {
    awaitData(window, parser.isSet("days"));
  } else {
    return QApplication::exec();
  }
  if (picture) {
    runUntil([] { return false; }, 0.6);  // The slowest views redraw twice a second.
    QBuffer png;
    window.grab().save(&png, "PNG");
    picture->write(png.data().toStdString());
    picture->publish();
  }
  return 0;
}

}  // namespace
}  // namespace isobar::app

int main(int argc, char** argv) {
  return isobar::engine::exitCodeOf("isobar-ui", [&] { return isobar::app::run(argc, argv); });
}
