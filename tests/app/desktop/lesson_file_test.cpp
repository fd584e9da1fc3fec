#include <random>

#include "engine/core/error.h"
#include "tests/support/programs.h"
#include "tests/support/scratch.h"
#include "views/lesson/lesson.h"
#include "views/lesson/prose.h"

namespace isobar::tests {
namespace {

constexpr const char* kSmallLesson = R"(# Café
A summary.

## First
```toml
run = { workload = "fft", size = 8 }
show = ["slider", "timeline"]
kernel = "fft"
```
One {time} *and* `{code}`.

Two {time 64}, \{plain}.

> Which?

```toml
block = 32
```
That {block}.

## Second
```toml
show = "signal"
```
)";

views::Lesson lessonFrom(const std::string& markdown) {
  const ScratchFolder folder;
  writeFile(folder / "l.md", markdown);
  return views::readLesson(folder / "l.md");
}

std::string digestOf(const views::Lesson& lesson) {
  QString all = lesson.title + "|" + lesson.summary;
  for (const views::Beat& beat : lesson.beats) {
    all += QString("|%1 %2 %3 %4 %5")
               .arg(beat.step)
               .arg(beat.title, beat.cue.show.join('+'), beat.cue.kernel.c_str())
               .arg(beat.cue.block ? beat.cue.block->x() : 0);
    for (const views::Passage& passage : beat.passages)
      all += views::htmlOf(passage,
                           [](const views::Mention& mention) { return mention.name + mention.arguments.join(""); });
  }
  return all.toStdString();
}

TEST(LessonFile, OneOfFormatVersion1OpensWholeAndALaterOneIsRefused) {
  EXPECT_EQ(digestOf(views::readLesson(storedFolder() / "lesson.md")),
            "A stored lesson|It has a recording, a question and a live step.|0 One kernel slider+timeline columnSolve "
            "0<p>In blocks of <b>block</b> threads, it takes <b>time</b>.</p><p>What does the field look like?</p>|0 "
            "One kernel field columnSolve 0<p>What does the field look like?</p><p>Like <i>this</i>.</p>|1 A transform "
            "signal  0<p>It runs here.</p>");
  EXPECT_EQ(digestOf(lessonFrom(std::string("<!-- format = 1 -->\n") + kSmallLesson)),
            digestOf(lessonFrom(kSmallLesson)));
  EXPECT_THAT([] { lessonFrom("<!-- format = 2 -->\n### Novelty"); },
              throwsSaying<engine::InputError>("l.md has format version 2, and this Isobar reads 1"));
}

TEST(LessonFile, IsReadTheSameHoweverItWasSaved) {
  const std::string clean = digestOf(lessonFrom(kSmallLesson));
  EXPECT_EQ(clean,
            "Café|A summary.|0 First slider+timeline fft 0<p>One <b>time</b> <i>and</i> <code>{code}</code>.</p><p>Two "
            "<b>time64</b>, {plain}.</p>"
            "<p>Which?</p>|0 First slider+timeline fft 32<p>Which?</p><p>That <b>block</b>.</p>|1 Second signal  0");
  for (const char* ending : {"\r\n", "\r", " \t\n"})
    EXPECT_EQ(digestOf(lessonFrom("\xef\xbb\xbf" + QString(kSmallLesson).replace('\n', ending).toStdString())), clean);
}

TEST(LessonFile, AMistakeNamesItsLine) {
  for (const auto& [right, wrong, complaint] : std::initializer_list<std::array<const char*, 3>>{
           {"kernel =", "kernal =", "line 8, kernal: there is no such key here; 'kernel'"},
           {"\"timeline\"", "\"timelime\"", "line 7, show: it must be one of"},
           {"\"timeline\"", "'field', 'ladder'", "line 7, show: a step shows one view or two"},
           {"block = 32", "block = ", "line 17"},
           {"block = 32", "block = 'big'", "line 17, block"},
           {"block = 32", "view.zoom = 'far'", "line 17, zoom"},
           {"block = 32", "choose.left = 'G81'", "line 17, left"},
           {"block = 32", "watch = 'ladder'", "line 17, watch"},
           {"block = 32", "recording = 'no.isobar'", "line 17, recording: there is no recording"},
           {"\"fft\", size", "'custom', size", "line 6, run: A lesson runs only"},
           {"size = 8", "input = 'x.npy'", "line 6, run: A lesson's run cannot name a file"},
           {"{time 64}", "{time 6 4}", "line 12: the figure 'time' takes 0 or 1"},
           {"{block}", "{block", "line 19: a figure needs its }"},
           {"Which?", "Is it {time}?", "line 14: a question"},
           {"That {block}.", "", "line 14: this question has no answer"},
           {"## Second", "### Second", "line 21: a step begins"},
           {"show = \"signal\"", "", "line 22: the step needs"},
           {"\"signal\"\n```", "'signal'", "line 22: this block is never closed"},
           {"summary", "r\xe9sum\xe9", "line 2: this is not UTF-8"}}) {
    const std::string text = QByteArray(kSmallLesson).replace(right, wrong).toStdString();
    EXPECT_THAT([&] { lessonFrom(text); }, testing::ThrowsMessage<engine::InputError>(testing::HasSubstr(complaint)));
  }
}

TEST(LessonFile, AnyShuffleOfItsLinesIsReadOrRefusedWithALine) {
  std::mt19937 random(8);
  const QStringList lines = QString(kSmallLesson).split('\n');
  int read = 0;
  for (int trial = 0; trial < 400; ++trial) {
    QStringList edited = lines;
    for (int edit = 0; edit <= trial % 3; ++edit) edited[random() % lines.size()] = lines[random() % lines.size()];
    try {
      read += digestOf(lessonFrom(edited.join('\n').toStdString())).empty() ? 0 : 1;
    } catch (const engine::InputError& error) {
      EXPECT_THAT(error.what(), testing::ContainsRegex("l.md, line [1-9]"));
    }
  }
  EXPECT_GT(read, 20);
}

}  // namespace
}  // namespace isobar::tests
