#include "views/style/picture_dialog.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QSpinBox>

#include "views/style/theme.h"

namespace isobar::views {

PictureDialog::PictureDialog(QWidget* parent, const QString& title, Sizes sizes, bool isWhite)
    : QDialog(parent), form_(new QFormLayout(this)), white_(new QCheckBox(tr("White background"))) {
  setObjectName("exportDialog");
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(title);
  white_->setChecked(isWhite);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  form_->addRow(QString(), white_);
  form_->addRow(buttons);
  width_ = addNumber("exportWidth", tr("Width"), sizes.leastSide, sizes.mostSide, sizes.usual.width(), tr(" pixels"));
  height_ =
      addNumber("exportHeight", tr("Height"), sizes.leastSide, sizes.mostSide, sizes.usual.height(), tr(" pixels"));
  setTabOrder(width_, height_);
  width_->setFocus();
}

QSpinBox* PictureDialog::addNumber(const char* name, const QString& label, int least, int most, int value,
                                   const QString& unit) {
  auto* box = new QSpinBox;
  box->setObjectName(name);
  box->setRange(least, most);
  box->setValue(value);
  box->setSuffix(unit);
  form_->insertRow(form_->rowCount() - 2, label, box);
  return box;
}

QSize PictureDialog::pixels() const { return {width_->value(), height_->value()}; }

QPalette PictureDialog::chosenPalette() const { return white_->isChecked() ? themePalette(false) : palette(); }

}  // namespace isobar::views
