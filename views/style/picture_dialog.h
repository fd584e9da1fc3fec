#pragma once

#include <QDialog>

class QCheckBox;
class QFormLayout;
class QSpinBox;

namespace isobar::views {

/// Asks for the size and the background of an exported picture. It deletes itself once closed.
class PictureDialog final : public QDialog {
 public:
  struct Sizes {
    QSize usual;
    int leastSide = 0;
    int mostSide = 0;
  };

  PictureDialog(QWidget* parent, const QString& title, Sizes sizes, bool isWhite);

  /// A further row, under the size.
  QSpinBox* addNumber(const char* name, const QString& label, int least, int most, int value, const QString& unit);
  QSize pixels() const;
  /// That of white paper, or else the window's.
  QPalette chosenPalette() const;

 private:
  QFormLayout* form_;
  QCheckBox* white_;
  QSpinBox* width_ = nullptr;
  QSpinBox* height_ = nullptr;
};

}  // namespace isobar::views
