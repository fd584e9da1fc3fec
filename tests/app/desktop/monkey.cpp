#include "tests/app/desktop/monkey.h"

#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestmouse.h>
#include <unistd.h>

#include <QAbstractSpinBox>
#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenuBar>
#include <QProcess>
#include <csignal>
#include <random>

#include "app/desktop/application.h"
#include "app/desktop/lesson_window.h"

namespace isobar::tests {
namespace {

class Monkey {
 public:
  Monkey(app::MainWindow& window, unsigned seed) : window_(window), random_(seed) {}

  int kills() const { return kills_; }

  void act() {
    QWidget* top = tidy();
    const int kind = below(100);
    if (kind == 0) return killWorker();
    if (auto* menu = qobject_cast<QMenu*>(top); menu && !menu->actions().isEmpty() && kind < 85)
      return QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(anyOf(menu->actions())).center());
    QList<QWidget*> widgets = top->findChildren<QWidget*>() << top;
    widgets.removeIf(
        [&](const QWidget* one) { return !one->isVisible() || one->window() != top || one->size().isEmpty(); });
    // What is uppermost at a point of some widget, so that small controls get their turn.
    const QWidget* aim = anyOf(widgets);
    const QPoint inTop = aim->mapTo(top, pointIn(*aim));
    QWidget* target = top->childAt(inTop) ? top->childAt(inTop) : top;
    const QPoint at = target->mapFrom(top, inTop);
    if (qobject_cast<QLineEdit*>(target) && kind < 60) return typeInto(*target);
    if (kind < 55) return QTest::mouseClick(target, kind < 3 ? Qt::RightButton : Qt::LeftButton, {}, at);
    if (kind < 58) return QTest::mouseDClick(target, Qt::LeftButton, {}, at);
    if (kind < 66) return drag(target, at);
    if (kind < 71) return turnWheel(*target, at);
    pressKey(*top, *target);
  }

 private:
  int below(qsizetype limit) { return static_cast<int>(random_() % limit); }
  template <class Item>
  Item anyOf(const QList<Item>& items) {
    return items[below(items.size())];
  }
  QPoint pointIn(const QWidget& widget) { return {below(widget.width()), below(widget.height())}; }

  /// Returns the window whose turn it is.
  QWidget* tidy() {
    QList<QWidget*> lessons;
    for (QWidget* top : QApplication::topLevelWidgets()) {
      if (!top->isVisible()) continue;
      if (qobject_cast<QFileDialog*>(top) || QStringList{"hostDialog", "profileDialog"}.contains(top->objectName()))
        static_cast<QDialog*>(top)->reject();
      if (qobject_cast<app::LessonWindow*>(top)) lessons << top;
    }
    if (lessons.size() > 1 || (!lessons.isEmpty() && below(300) == 0)) lessons.takeFirst()->close();
    window_.show();
    for (QWidget* over : {QApplication::activePopupWidget(), QApplication::activeModalWidget()}) {
      if (over && below(8) > 0) return over;
      if (over) over->close();
    }
    if (below(150) == 0) isInLesson_ = !isInLesson_;
    QWidget* top = isInLesson_ && !lessons.isEmpty() ? lessons.front() : &window_;
    if (!top->isActiveWindow()) top->activateWindow();
    return top;
  }

  void killWorker() {
    QList<qint64> ids{window_.controller().worker().processId()};
    for (QWidget* top : QApplication::topLevelWidgets()) {
      if (auto* lesson = qobject_cast<app::LessonWindow*>(top)) ids << lesson->controller().worker().processId();
    }
    if (const auto id = static_cast<pid_t>(anyOf(ids)); id > 0) kills_ += kill(id, SIGKILL) == 0 ? 1 : 0;
  }

  /// Nothing so large that it would take all the memory.
  void typeInto(QWidget& editor) {
    const QPointer<QWidget> alive = qobject_cast<QAbstractSpinBox*>(editor.parent()) ? editor.parentWidget() : &editor;
    QTest::keyClick(alive, Qt::Key_A, Qt::ControlModifier);
    const QString words = anyOf(QStringList{"2", "3", "4", "6", "10", "12", "0", "-1", "0.5", "x", "1e99"});
    if (alive) QTest::keyClicks(alive, alive->objectName() == "ranks" ? words.left(1) : words);
    if (alive) QTest::keyClick(alive, Qt::Key_Return);
  }

  void drag(const QPointer<QWidget>& target, QPoint from) {
    const QPoint to = pointIn(*target);
    QTest::mousePress(target, Qt::LeftButton, below(4) == 0 ? Qt::ShiftModifier : Qt::NoModifier, from);
    QMouseEvent move(QEvent::MouseMove, to, to, Qt::NoButton, Qt::LeftButton, {});
    if (target) QApplication::sendEvent(target, &move);
    if (target) QTest::mouseRelease(target, Qt::LeftButton, {}, to);
  }

  void turnWheel(QWidget& target, QPoint at) {
    QWheelEvent turn(at, target.mapToGlobal(at), {}, {0, 120 * (below(5) - 2)}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&target, &turn);
  }

  void pressKey(QWidget& top, QWidget& target) {
    using enum Qt::Key;
    static const QList<Qt::Key> kPlain{
        Key_Space, Key_Period, Key_Left, Key_Right, Key_Up, Key_Down, Key_PageDown, Key_PageDown, Key_Home,
        Key_End,   Key_Escape, Key_Tab,  Key_Tab,   Key_F,  Key_W,    Key_S,        Key_A,        Key_R,
        Key_L,     Key_G,      Key_B,    Key_F1,    Key_F5, Key_Plus, Key_Minus,    Key_Return};
    static const QList<Qt::Key> kWithControl{Key_Z, Key_Z, Key_Y, Key_G, Key_N, Key_R,
                                             Key_F, Key_T, Key_L, Key_S, Key_D, Key_O};
    QWidget* receiver = top.focusWidget() && below(2) == 0 ? top.focusWidget() : &target;
    if (!receiver->isVisible() || !receiver->isEnabled()) receiver = &top;
    below(4) == 0 ? QTest::keyClick(receiver, anyOf(kWithControl), Qt::ControlModifier)
                  : QTest::keyClick(receiver, anyOf(kPlain));
  }

  app::MainWindow& window_;
  std::mt19937 random_;
  bool isInLesson_ = false;
  int kills_ = 0;
};

}  // namespace

int runMonkey(app::MainWindow& window, unsigned seed, int actions) {
  Monkey monkey(window, seed);
  QObject context;
  int done = 0;
  // Each action is booked before the last is taken, because that one may open a dialog with an event loop of its own.
  std::function<void()> next = [&] {
    alarm(60);
    QTimer::singleShot(8, &context, next);
    if (done % 1000 == 999) std::fprintf(stderr, "%d actions; %s\n", done + 1, qPrintable(window.windowTitle()));
    if (done++ < actions) return monkey.act();
    for (QWidget* over : {QApplication::activePopupWidget(), QApplication::activeModalWidget()}) {
      if (over) over->close();
    }
  };
  next();
  app::runUntil([&] { return done > actions + 10; }, 1e9);
  alarm(0);
  return monkey.kills();
}

}  // namespace isobar::tests
