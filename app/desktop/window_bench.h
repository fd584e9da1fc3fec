#pragma once

#include <QJsonObject>

namespace isobar::app {

class LessonWindow;
class MainWindow;

/// Times a window whose run has just been asked for, as its user would: the first picture, the frame rate and the
/// time to the run's end, the drawing of a new frame, and then each answer to a move of the block slider. Times end
/// when the picture is on screen. Throws RunError if the window does not answer.
QJsonObject benchWindow(MainWindow& window);

/// When this process began, before its libraries were loaded, on the clock of nowNs.
std::int64_t processStartNs();

/// Times the first picture of a trace that has just been opened, and then pans and zooms at every scale.
QJsonObject benchTimeline(MainWindow& window);

/// Times each click of a lesson, until its views are drawn.
QJsonObject benchLesson(LessonWindow& window);

}  // namespace isobar::app
