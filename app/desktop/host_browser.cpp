#include "app/desktop/host_browser.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QStyle>
#include <QVBoxLayout>

#include "views/model/labels.h"
#include "views/style/theme.h"

namespace isobar::app {

using views::text;

namespace {

class HostDialog final : public QDialog {
  Q_DECLARE_TR_FUNCTIONS(HostDialog)

 public:
  HostDialog(QWidget& window, WorkerProcess& worker, std::string& folder, std::function<void(const QStringList&)> use)
      : QDialog(&window), worker_(worker), folder_(folder), use_(std::move(use)) {
    setObjectName("hostFiles");
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Open on %1").arg(worker.placement().host));
    resize(36 * fontMetrics().height(), 28 * fontMetrics().height());
    views::describeControl(*path_, "hostFolder", tr("The folder on show; type another and press Enter"));
    views::describeControl(*entries_, "hostEntries", tr("Folders and files"));
    entries_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    for (QPushButton* button : buttons->findChildren<QPushButton*>()) button->setAutoDefault(false);
    auto* layout = new QVBoxLayout(this);
    for (QWidget* part : std::initializer_list<QWidget*>{path_, entries_, state_, buttons}) layout->addWidget(part);

    connect(path_, &QLineEdit::returnPressed, this, [this] { list(path_->text()); });
    connect(entries_, &QListWidget::itemActivated, this, [this](const QListWidgetItem* item) {
      item->data(Qt::UserRole).toBool() ? list(pathOf(*item)) : finish();
    });
    connect(buttons, &QDialogButtonBox::accepted, this, &HostDialog::finish);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&worker, &WorkerProcess::lost, this, &QDialog::reject);
    connect(&worker, &WorkerProcess::received, this, [this](const wire::Record& record) {
      if (record.has_folder()) showFolder(record.folder());
    });
    list(text(folder));
  }

 private:
  QString pathOf(const QListWidgetItem& item) const { return text(folder_) + "/" + item.text(); }

  /// Enter in the path would otherwise press Open as well.
  void keyPressEvent(QKeyEvent* event) override {
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter) QDialog::keyPressEvent(event);
  }

  void list(const QString& path) {
    state_->setText(tr("Asking the host…"));
    wire::Command command;
    command.set_list(path.toStdString());
    worker_.send(command);
  }

  void showFolder(const wire::Folder& folder) {
    state_->setText(folder.refusal().empty() ? tr("Choose a capture, an experiment, or files or a folder of fields.")
                                             : text(folder.refusal()));
    if (!folder.refusal().empty()) return;
    path_->setText(text(folder_ = folder.path()));
    entries_->clear();
    const QIcon icons[] = {style()->standardIcon(QStyle::SP_FileIcon), style()->standardIcon(QStyle::SP_DirIcon)};
    const auto add = [&](const std::string& name, bool isFolder) {
      (new QListWidgetItem(icons[isFolder ? 1 : 0], text(name), entries_))->setData(Qt::UserRole, isFolder);
    };
    add("..", true);
    for (const std::string& name : folder.folders()) add(name, true);
    for (const std::string& name : folder.files()) add(name, false);
  }

  void finish() {
    QStringList paths;
    for (const QListWidgetItem* item : entries_->selectedItems()) paths << kOnHost + QDir::cleanPath(pathOf(*item));
    if (paths.isEmpty()) return;
    accept();
    use_(paths);
  }

  WorkerProcess& worker_;
  std::string& folder_;
  std::function<void(const QStringList&)> use_;
  QLineEdit* path_ = new QLineEdit;
  QListWidget* entries_ = new QListWidget;
  QLabel* state_ = views::plainLabel(views::Voice::Quiet);
};

}  // namespace

HostBrowser::HostBrowser(QWidget& window, RunController& controller, Banner& banner)
    : window_(window), controller_(controller), banner_(banner) {
  connect(&controller.worker(), &WorkerProcess::received, this, [this](const wire::Record& record) {
    if (record.has_file()) receive(record.file());
  });
}

void HostBrowser::choose(std::function<void(const QStringList&)> use) {
  controller_.keepWorker();
  (new HostDialog(window_, controller_.worker(), folder_, std::move(use)))->open();
}

void HostBrowser::fetch(const QString& path, std::function<void(const QString&)> use) {
  if (!copies_) copies_.emplace();
  wanted_ = path.mid(QString(kOnHost).size()).toStdString();
  use_ = std::move(use);
  copy_.close();
  // A capture of the same name may still be open, and keeps its bytes if it is only unlinked.
  copy_.setFileName(copies_->filePath(QFileInfo(path).fileName()));
  copy_.remove();
  if (copies_->isValid()) copy_.open(QFile::WriteOnly);
  banner_.announce({tr("Fetching %1…").arg(QFileInfo(path).fileName()), tr("Cancel"),
                    [this] {
                      wanted_.clear();
                      banner_.announce({});
                    },
                    false, true});
  controller_.keepWorker();
  askFor(0);
}

void HostBrowser::askFor(std::uint64_t offset) {
  wire::Command command;
  command.mutable_get()->set_path(wanted_);
  command.mutable_get()->set_offset(offset);
  controller_.worker().send(command);
}

void HostBrowser::receive(const wire::FilePart& part) {
  if (part.path() != wanted_ || static_cast<qint64>(part.offset()) != copy_.pos()) return;
  QString trouble = text(part.refusal());
  if (trouble.isEmpty() && (copy_.write(part.bytes().data(), std::ssize(part.bytes())) < 0 || !copy_.flush()))
    trouble = tr("%1 could not be written: %2.").arg(copy_.fileName(), copy_.errorString());
  const std::uint64_t done = part.offset() + part.bytes().size();
  if (trouble.isEmpty() && done < part.size()) {
    banner_.setProgress(static_cast<double>(done) / static_cast<double>(part.size()));
    return askFor(done);
  }
  wanted_.clear();
  copy_.close();
  banner_.announce({.text = trouble, .isProblem = !trouble.isEmpty()});
  if (trouble.isEmpty()) std::exchange(use_, {})(copy_.fileName());
}

}  // namespace isobar::app
