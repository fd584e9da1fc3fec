#pragma once

#include <QColor>
#include <QIcon>
#include <QPalette>

class QLabel;
class QWidget;

namespace isobar::profiler {
class Recording;
}

namespace isobar::views {

QPalette themePalette(bool dark);
/// Sets the application's style and palette. Widgets take their colours from that palette as they draw.
void applyTheme(bool dark);

/// One colour for each kernel, the same in every view and theme, told apart with any colour vision.
/// Text on it is kInkOnColour. What is not a tunable kernel is grey.
QColor kernelColour(const profiler::Recording& recording, const std::string& name);
inline constexpr QColor kInkOnColour(0x15, 0x18, 0x1d);
/// The two states of a rank that are not its kernels.
inline constexpr QColor kPackingColour(0xf2, 0xf2, 0xe6);
inline constexpr QColor kWaitingColour(0xd6, 0x60, 0x5a);

/// An icon from resources/icons that takes the palette's text colour.
QIcon themedIcon(const QString& name);

/// A label that never reads its text as markup. A quiet one has the palette's secondary colour.
enum class Voice { Normal, Quiet, Strong };
QLabel* plainLabel(Voice voice = Voice::Normal, const QString& text = {});

/// How many times thicker than usual a widget draws its lines and marks: as much as its type has been enlarged.
double lineWeight(const QWidget& widget);

/// Names a control for tests, and says what it does in its tooltip and to a screen reader.
void describeControl(QWidget& control, const char* name, const QString& meaning);

}  // namespace isobar::views
