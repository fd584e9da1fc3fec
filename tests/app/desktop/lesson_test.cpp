#include <QSlider>

#include "tests/app/desktop/lesson_fixture.h"
#include "tests/support/programs.h"
#include "views/model/labels.h"

namespace isobar::tests {
namespace {

using testing::HasSubstr;

/// Of the pixels that are not grey: a view with no data has almost none.
int colouredPixels(QWidget& view) {
  const QImage image = view.grab().toImage();
  int count = 0;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      const QColor colour = image.pixel(x, y);
      count += colour.value() > 110 && colour.saturation() > 60 ? 1 : 0;
    }
  }
  return count;
}

class EachLesson : public Lessons, public testing::WithParamInterface<const char*> {
 protected:
  void playThrough(const QString& provenance, double secondsABeat) {
    lesson->setPresenting(true);
    const auto beats = std::ssize(lesson->player().lesson().beats);
    for (int position = 0; position < beats; ++position) {
      ASSERT_EQ(lesson->player().position(), position);
      SCOPED_TRACE(lesson->player().beat().cue.place.toStdString());
      ASSERT_NO_FATAL_FAILURE(settle(secondsABeat));
      app::runUntil([] { return false; }, 0.05);
      EXPECT_EQ(lesson->player().lacks().join('\n').toStdString(), "");
      EXPECT_THAT(told().toStdString(), testing::Not(testing::ContainsRegex("…|[{}]")));
      EXPECT_EQ(lesson->findChild<QScrollArea*>("stepScroll")->verticalScrollBar()->maximum(), 0)
          << "the text does not fit";
      EXPECT_TRUE(lesson->provenance().startsWith(provenance) || lesson->provenance() == "Calculated");
      for (const QString& name : lesson->player().beat().cue.show) {
        QWidget& view = lesson->stage().view(name);
        EXPECT_TRUE(name == "slider" ? view.findChild<QLabel*>("kernelTime")->text().contains("µs")
                                     : colouredPixels(view) > 150)
            << name.toStdString();
      }
      if (qEnvironmentVariableIsSet("ISOBAR_SCREENSHOTS"))
        lesson->grab().save(QString("%1/%2-%3.png")
                                .arg(qEnvironmentVariable("ISOBAR_SCREENSHOTS"), GetParam())
                                .arg(position + 1, 2, 10, QChar('0')));
      QTest::keyClick(lesson.data(), Qt::Key_PageDown);
    }
    EXPECT_EQ(lesson->player().position(), beats - 1);
  }
};
INSTANTIATE_TEST_SUITE_P(, EachLesson,
                         testing::Values("storm", "multiprocessor", "occupancy", "optimising", "fft", "link", "amdahl"),
                         [](const auto& test) { return std::string(test.param); });

TEST_P(EachLesson, PlaysFromItsRecordings) {
  open(GetParam());
  playThrough("Recorded on", 30);
}

TEST_P(EachLesson, OnAGpuPlaysLive) {
  if (!hasGpu()) GTEST_SKIP() << "There is no GPU.";
  open(GetParam());
  lesson->player().setLive(true);
  playThrough("Live on", 90);
}

TEST_F(Lessons, SevenAreListedAndTheirDemosAreSmall) {
  EXPECT_EQ(app::shippedLessons().size(), 7);
  std::uintmax_t bytes = 0;
  for (const auto& demo : std::filesystem::directory_iterator(programFolder() / "../share/isobar/demos"))
    bytes += demo.file_size();
  EXPECT_LE(bytes, 5 << 20);
}

TEST_F(Lessons, TheSliderShowsWhatWasMeasuredAndOneKeyGoesBack) {
  open("occupancy");
  lesson->player().go(3);
  settle();
  const QString atFirst = told();
  const profiler::Recording& recording = lesson->model().recording();
  const auto kernel = [&] { return *lesson->model().selectedKernel(); };
  for (const int x : {160, 192, 224}) {
    press(Qt::Key_Up);
    ASSERT_EQ(kernel().current().shape().x(), x);
    const auto launches = recording.eventsWithin(recording.latestWork().value(), wire::EventType::KERNEL);
    EXPECT_EQ(std::ranges::count_if(launches,
                                    [&](const profiler::Event& event) {
                                      const wire::EventType& type = recording.totals().types()[event.type];
                                      return type.name() == "gradients" && type.shape().x() == x;
                                    }),
              3);
    EXPECT_TRUE(
        told().contains(views::durationLabel(recording.launches("gradients", kernel().current().shape()).typicalNs())));
    EXPECT_TRUE(told().contains(views::percentLabel(
        recording.findings().counters("gradients", kernel().current().shape())->achieved_occupancy())));
  }
  wire::Shape between = kernel().current().shape();
  between.set_x(200);
  lesson->model().requestShape(between);
  EXPECT_EQ(kernel().current().shape().x(), 224) << "nothing is interpolated";
  press(Qt::Key_Home);
  EXPECT_EQ(told(), atFirst);
}

TEST_F(Lessons, AStepsFiguresAreThoseOfOneStepOfTheRecording) {
  for (const std::string name : {"first-port", "coalesced", "link"}) {
    openText("# T\n## S\n```toml\nrecording = '" + name + "'\nshow = 'timeline'\n```\n{step-time}");
    const profiler::Recording& recording = lesson->model().recording();
    const auto steps = recording.eventsWithin(recording.steps().runs().back().span, wire::EventType::RANGE);
    const auto onDevice = std::ranges::find_if(steps, [&](const profiler::Event& step) {
      return step.step == 3 && recording.totals().tracks()[step.track].group() != "Host";
    });
    ASSERT_NE(onDevice, steps.end());
    EXPECT_THAT(told().toStdString(), HasSubstr(views::durationLabel(onDevice->durationNs()).toStdString()));
  }
}

TEST_F(Lessons, AQuestionComesBeforeItsAnswerAndThePresentersKeysWork) {
  open("occupancy");
  const int usualHeight = lesson->stage().fontMetrics().height();
  lesson->resize(1920, 1080);
  lesson->setPresenting(true);
  AWAIT(lesson->stage().view("timeline").fontMetrics().height() > 1.7 * usualHeight);

  std::set<std::string> visited;
  QTest::keyClick(lesson.data(), Qt::Key_R);
  AWAIT((visited.insert(lesson->model().selectedKernel()->name()), visited.size() > 3));
  press(Qt::Key_Right);
  EXPECT_TRUE(told().contains("What happens") && !told().contains("times as long") && !lesson->model().hasPick());
  press(Qt::Key_Space);
  EXPECT_TRUE(told().contains("What happens") && told().contains("times as long"));
  press(Qt::Key_PageUp);
  EXPECT_FALSE(told().contains("times as long"));

  const auto brightness = [&] {
    return qGray(lesson->grab().toImage().scaled(1, 1, Qt::IgnoreAspectRatio, Qt::SmoothTransformation).pixel(0, 0));
  };
  const int lit = brightness();
  press(Qt::Key_L);
  EXPECT_LT(brightness(), 0.8 * lit);
  press(Qt::Key_B);
  EXPECT_EQ(brightness(), 0);
  press(Qt::Key_Escape);
  EXPECT_LT(lesson->stage().fontMetrics().height(), 1.5 * usualHeight);
  EXPECT_TRUE(lesson->findChild<QComboBox*>("steps")->isVisible());
}

TEST_F(Lessons, ACpuStepRunsLiveAndAGpuStepSaysWhyNot) {
  open("amdahl");
  lesson->player().go(3);
  press(Qt::Key_G);
  EXPECT_THAT(lesson->provenance().toStdString(), HasSubstr("Live on 4 ranks"));
  EXPECT_EQ(lesson->player().lacks(), QStringList());
  press(Qt::Key_G);
  EXPECT_THAT(lesson->provenance().toStdString(), HasSubstr("Recorded on 4 ranks"));
  open("storm");
  EXPECT_EQ(lesson->findChild<QAction*>("live")->isEnabled(), hasGpu());
}

TEST_F(Lessons, AStepWithNoRecordingMeasuresWhatItMentionsAndEditsShowAtOnce) {
  const std::string start =
      "# Mine\n## One\n```toml\nrun = { workload = 'olam', nxp = 4, levels = 10 }\nshow = ['slider', 'field']\nday = "
      "1\n"
      "kernel = 'winds'\nblock = 16\n```\n";
  openText(start + "It has {size cells} cells on {moment}; {block} takes {time}, and 64 takes {time 64}.");
  EXPECT_THAT(
      told().toStdString(),
      testing::ContainsRegex("162</b> cells on <b>Day 1, 00:00</b>; <b>16</b> takes <b>[0-9].*64 takes <b>[0-9]"));
  writeFile(folder / "own.md", start + "\n{tiem}");
  AWAIT(lesson->banner().text().contains("own.md, line 11: there is no figure 'tiem'"));
  writeFile(folder / "own.md", start + "Mended: {block}");
  AWAIT(told().contains("Mended: <b>16"));
}

TEST_F(Lessons, WhatTheDataLackIsNamedWithItsLine) {
  const std::string start = "# T\n## S\n```toml\nrecording = 'blocks'\n";
  for (const auto& [rest, complaint] :
       {std::pair{"show = 'field'\n```", "line 3: these data hold nothing for the view field"},
        {"show = 'slider'\nkernel = 'nope'\n```", "line 3: This run has no kernel 'nope'"},
        {"show = 'slider'\nkernel = 'winds'\nblock = 100\n```", "line 3: The recording has no time for the block 100"},
        {"show = 'slider'\nday = 7\n```", "line 3: This run does not reach that day"},
        {"show = 'slider'\n```\nA\n{rung-gain fp32}", "line 8: these data have no value for {rung-gain fp32}"}}) {
    openText(start + rest);
    const QString wanted = complaint;
    AWAIT(lesson->banner().text().contains(wanted));
  }
}

TEST_F(Lessons, AStrangersLessonLoadsNothingAndRunsNoKernel) {
  profiler::CaptureWriter capture(folder / "theirs.isobar", engine::Overwrite::Refuse);
  wire::Record record;
  record.mutable_run()->set_workload("custom");
  record.mutable_run()->mutable_device()->set_name("<img src=x>");
  (*record.mutable_run()->mutable_settings())["file"] = exampleKernel("transpose.toml");
  capture.write(record);
  capture.finish();
  openText(
      "# <script>1</script>\n## <b>\n```toml\nrecording = 'theirs.isobar'\nshow = 'calculator'\n```\n"
      "![a](http://example.invalid/a.png) [b](http://example.invalid/) <img src='c.png'> {device}");
  EXPECT_THAT(told().toStdString(), testing::Not(testing::ContainsRegex("<img|<a |href|a\\.png")));
  EXPECT_TRUE(told().contains("&lt;img src=x&gt;"));
  press(Qt::Key_G);
  EXPECT_THAT(lesson->banner().text().toStdString(), HasSubstr("runs only the workloads olam, fft and transfer"));
  EXPECT_FALSE(lesson->model().isLive() || lesson->model().build());
  ASSERT_EQ(runShell(folder, "isobar-ui --lesson own.md --export page.html").exitCode, 0);
  EXPECT_THAT(readFile(folder / "page.html"),
              testing::Not(testing::ContainsRegex("<script>1|<img src=x|(src|href)=.http")));
}

TEST_F(Lessons, TheExportHasAPictureAndATextForEachPositionOfTheSlider) {
  writeFile(
      folder / "own.md",
      "# T\n## S\n```toml\nrecording = 'blocks'\nshow = 'slider'\nkernel = 'columnSolve'\n```\nSize {block}.\n\n> Q\n\n"
      "```toml\nshow = 'timeline'\n```\nA");
  ASSERT_EQ(runShell(folder, "isobar-ui --lesson own.md --size 800x500 --export page.html").errors, "");
  const QString page = QString::fromStdString(readFile(folder / "page.html"));
  QSet<QString> pictures;
  for (const auto& figure :
       QRegularExpression(R"re(data-block="(\d+)".*?Size <b>(\d+)</b>.*?base64,([^"]+)")re").globalMatch(page)) {
    EXPECT_EQ(figure.captured(1), figure.captured(2));
    EXPECT_EQ(QImage::fromData(QByteArray::fromBase64(figure.captured(3).toLatin1())).width(), 800);
    pictures << figure.captured(3);
  }
  EXPECT_EQ(pictures.size(), 18);  // 8, 16, and each warp up to 512.
  EXPECT_TRUE(page.contains("<details>") && page.count("Recorded on NVIDIA") == 19);
  const Outcome again = runShell(folder, "isobar-ui --lesson own.md --export page.html");
  EXPECT_TRUE(again.exitCode == 2 && again.errors.find("--force") != std::string::npos);
}

}  // namespace
}  // namespace isobar::tests
