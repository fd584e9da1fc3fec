#pragma once

#include <QScrollArea>
#include <QScrollBar>

#include "app/desktop/lesson_window.h"
#include "app/desktop/library.h"
#include "tests/app/desktop/window_fixture.h"

namespace isobar::tests {

class Lessons : public Window {
 protected:
  void open(const QString& name) {
    delete lesson;
    lesson = &window->documents().openLesson(app::lessonPath(name));
    lesson->resize(1280, 720);
    lesson->activateWindow();
    AWAIT(lesson->isActiveWindow() && lesson->controller().hello().devices_size() > 0);
    settle();
  }

  void openText(const std::string& markdown) {
    writeFile(folder / "own.md", markdown);
    open((folder / "own.md").c_str());
  }

  void settle(double seconds = 30) {
    ASSERT_TRUE(app::runUntil([&] { return lesson->player().isSettled(); }, seconds))
        << lesson->banner().text().toStdString();
  }
  void press(Qt::Key key) {
    QTest::keyClick(lesson->focusWidget() ? lesson->focusWidget() : lesson.data(), key);
    settle();
  }

  /// The text on show, as HTML.
  QString told() const {
    QString all;
    for (const QLabel* column : lesson->findChildren<QLabel*>("stepText"))
      all += column->isVisible() ? column->text() : "";
    return all.replace(QChar::Nbsp, ' ');
  }

  QPointer<app::LessonWindow> lesson;
};

}  // namespace isobar::tests
