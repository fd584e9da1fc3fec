#include "views/style/file_dialogs.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QRegularExpression>

namespace isobar::views {
namespace {

QFileDialog* openDialog(QWidget* parent, const QString& title, const QString& filters, const QString& folder,
                        QFileDialog::FileMode mode) {
  auto* dialog = new QFileDialog(parent, title, folder, filters);
  dialog->setFileMode(mode);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->open();
  return dialog;
}

QStringList endingsOf(const QString& filters) {
  QStringList endings;
  for (const auto& match : QRegularExpression(R"(\*(\.[\w.]+))").globalMatch(filters)) endings << match.captured(1);
  return endings;
}

}  // namespace

void askToOpen(QWidget* parent, const QString& title, const QString& filters, const QString& folder,
               std::function<void(const QString&)> use) {
  QObject::connect(openDialog(parent, title, filters, folder, QFileDialog::ExistingFile), &QFileDialog::fileSelected,
                   parent, std::move(use));
}

void askToOpenSeveral(QWidget* parent, const QString& title, const QString& filters, const QString& folder,
                      std::function<void(const QStringList&)> use) {
  QObject::connect(openDialog(parent, title, filters, folder, QFileDialog::ExistingFiles), &QFileDialog::filesSelected,
                   parent, std::move(use));
}

void askForFolder(QWidget* parent, const QString& title, const QString& folder,
                  std::function<void(const QString&)> use) {
  QObject::connect(openDialog(parent, title, {}, folder, QFileDialog::Directory), &QFileDialog::fileSelected, parent,
                   std::move(use));
}

void askToSave(QWidget* parent, const QString& title, const QString& filters, std::function<void(const QString&)> use) {
  auto* dialog = new QFileDialog(parent, title, {}, filters);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setOption(QFileDialog::DontConfirmOverwrite);  // The name is not final until it has its ending.
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(dialog, &QFileDialog::fileSelected, parent, [=, use = std::move(use)](QString path) {
    if (std::ranges::none_of(endingsOf(filters), [&](const QString& ending) { return path.endsWith(ending); }))
      path += endingsOf(dialog->selectedNameFilter()).value(0);
    if (!QFileInfo::exists(path)) return use(path);
    auto* question = new QMessageBox(QMessageBox::Question, title,
                                     QFileDialog::tr("%1 already exists. Replace it?").arg(QFileInfo(path).fileName()),
                                     QMessageBox::Yes | QMessageBox::No, parent);
    question->setTextFormat(Qt::PlainText);
    question->setDefaultButton(QMessageBox::No);
    question->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(question, &QDialog::finished, parent,
                     [=](int answer) { answer == QMessageBox::Yes ? use(path) : void(); });
    question->open();
  });
  dialog->open();
}

}  // namespace isobar::views
