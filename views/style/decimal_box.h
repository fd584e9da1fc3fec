#pragma once

#include <QDoubleSpinBox>

namespace isobar::views {

/// Takes a point or a comma as the decimal mark, in any locale. Qt's own box drops one of them as a group separator.
class DecimalBox : public QDoubleSpinBox {
 public:
  DecimalBox() { setLocale(QLocale::c()); }

  QValidator::State validate(QString& words, int& position) const override {
    return QDoubleSpinBox::validate(words.replace(',', '.'), position);
  }
};

}  // namespace isobar::views
