#pragma once

// What a lesson may name: views, their parts and their controls.

#include <QStringList>
#include <functional>
#include <vector>

class QWidget;

namespace isobar::views {

class RunModel;
class SideJob;

/// What a live run must measure before a view or a figure has its data.
enum class Need { Nothing, Tour, Ladder, Survey, Link, Scaling };

struct StageView {
  QString name;
  std::function<QWidget*(RunModel&, SideJob&)> make;
  std::function<bool(const RunModel&)> hasData;
  Need need = Need::Nothing;
  int width = 4;  ///< Beside another view.
};
const std::vector<StageView>& stageViews();
const StageView& stageView(const QString& name);
QStringList stageViewNames();

/// The parts of some views that a lesson can point at, and the widget of each.
QStringList partsOf(const QStringList& views);
const char* widgetOfPart(const QString& part);

/// A list, or a number from `least` to `most`.
struct StageControl {
  QString key;
  const char* widget = nullptr;
  QString fallback;
  QStringList values;  ///< The list's items in order; if it is empty, they are found by their data.
  int least = 0;
  int most = 0;
  bool isGeneration = false;
};
const std::vector<StageControl>& stageControls();

/// As the calculator lists it. Throws InputError for an unknown one.
QString generationName(const QString& given);

}  // namespace isobar::views
