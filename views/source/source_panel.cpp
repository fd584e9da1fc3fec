#include "views/source/source_panel.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDirIterator>
#include <QLabel>
#include <QPushButton>
#include <QShowEvent>
#include <QStackedLayout>

#include "engine/custom/named_files.h"
#include "views/model/labels.h"
#include "views/source/code_editor.h"
#include "views/style/file_dialogs.h"
#include "views/style/theme.h"

/// Resources in a static library must be named once, outside any namespace, for the linker to keep them.
static void loadSources() { Q_INIT_RESOURCE(sources); }

namespace isobar::views {

SourcePanel::SourcePanel(RunModel& model)
    : model_(model),
      files_(new QComboBox),
      save_(new QPushButton(tr("Save and run"))),
      report_(plainLabel(Voice::Quiet)),
      editors_(new QStackedLayout),
      viewer_(new CodeEditor) {
  loadSources();
  setObjectName("source");
  describeControl(*files_, "sourceFile", tr("File"));
  describeControl(*save_, "saveSource", tr("Save, compile and run (Ctrl+Enter)"));
  files_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  save_->setShortcut(Qt::CTRL | Qt::Key_Return);
  report_->setObjectName("buildReport");
  report_->setWordWrap(true);
  report_->setContentsMargins(8, 3, 8, 4);
  viewer_->setObjectName("sourceViewer");
  viewer_->setReadOnly(true);
  editors_->addWidget(viewer_);

  auto* controls = new QHBoxLayout;
  controls->setContentsMargins(6, 4, 6, 4);
  controls->setSpacing(6);
  controls->addWidget(files_, 1);
  controls->addWidget(save_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(controls);
  layout->addLayout(editors_, 1);
  layout->addWidget(report_);

  connect(files_, &QComboBox::activated, this, &SourcePanel::showChosen);
  connect(save_, &QPushButton::clicked, this, &SourcePanel::saveAndRun);
  connect(&model, &RunModel::changed, this, [this](int changes) {
    if (!model_.build() && ((changes & RunModel::Build) || (isVisible() && (changes & RunModel::Selection))))
      showBuiltIn();
    if (model_.build() && (changes & RunModel::Build)) showBuild();
  });
  showBuiltIn();
}

bool SourcePanel::hasUnsavedEdits() const {
  return std::ranges::any_of(own_, [](const auto& file) { return file.second->isModified(); });
}

void SourcePanel::showEvent(QShowEvent* event) {
  if (!model_.build() && !event->spontaneous()) showBuiltIn();
}

void SourcePanel::complain(const QString& sentence) {
  report_->setForegroundRole(QPalette::LinkVisited);
  report_->setText(sentence);
}

bool SourcePanel::save(CodeEditor& editor) {
  const QString why = editor.isModified() ? editor.save() : QString();
  if (!why.isEmpty()) complain(why);
  return why.isEmpty();
}

bool SourcePanel::saveAll() {
  return std::ranges::count_if(own_, [this](const auto& file) { return !save(*file.second); }) == 0;
}

void SourcePanel::saveAndRun() {
  if (!model_.build()) return;
  const wire::Build build = model_.build().value();
  for (const QString& path : {text(build.source_path()), text(build.description_path())}) {
    if (!own_.contains(path) || !own_.at(path)->isModified()) continue;
    if (const QFileInfo file(path); file.exists() && !file.isWritable()) {
      return askForFolder(window(), tr("This kernel is read-only: choose a folder for your copy"), QDir::homePath(),
                          [this](const QString& folder) { runCopyIn(folder); });
    }
    if (!save(*own_.at(path))) return;
  }
  emit runRequested(text(build.description_path()));
}

void SourcePanel::runCopyIn(const QString& folder) {
  if (!model_.build()) return;
  const QString description = text(model_.build().value().description_path());
  const QDir home = QFileInfo(description).dir();
  const auto copyOf = [&](const QString& path) { return QDir(folder).filePath(home.relativeFilePath(path)); };
  QStringList originals{description};
  for (const auto& path : engine::custom::filesNamedBy(description.toStdString())) originals << text(path);
  for (const QString& path : originals) {
    if (home.relativeFilePath(path).startsWith(".."))
      return complain(tr("%1 lies outside its kernel's folder.").arg(path));
    if (QFileInfo::exists(copyOf(path)))
      return complain(tr("%1 already exists; choose another folder.").arg(copyOf(path)));
  }
  for (const QString& path : originals) {
    const QString copy = copyOf(path);
    QDir().mkpath(QFileInfo(copy).path());
    if (QFile file(path); !file.copy(copy)) return complain(tr("Cannot write %1: %2.").arg(copy, file.errorString()));
    QFile::setPermissions(copy, QFile::permissions(copy) | QFile::WriteOwner);
    if (!own_.contains(path)) continue;
    CodeEditor* editor = own_[copy] = own_.extract(path).mapped();
    editor->moveTo(copy);
    if (!save(*editor)) return;
  }
  emit runRequested(copyOf(description));
}

void SourcePanel::showBuiltIn() {
  const wire::KernelInfo* kernel = model_.selectedKernel();
  const QString wanted = ":/" + (kernel ? text(kernel->source_file()) : QString());
  save_->hide();
  report_->setText(tr("Use File, Open kernel to edit and tune one of your own."));
  report_->setForegroundRole(QPalette::PlaceholderText);
  files_->clear();
  QStringList paths;
  for (QDirIterator file(":/engine", QDir::Files, QDirIterator::Subdirectories); file.hasNext();) paths << file.next();
  paths.sort();
  for (const QString& path : paths) files_->addItem(path.mid(2), path);
  files_->setCurrentIndex(std::max(0, files_->findData(wanted)));
  showChosen();
  const QString code = viewer_->text();
  const qsizetype at = kernel ? code.indexOf(" " + text(kernel->source_symbol()) + "(") : -1;
  viewer_->setFirstVisibleLine(at < 0 ? 0 : std::max(0, static_cast<int>(code.left(at).count('\n')) - 2));
}

CodeEditor* SourcePanel::openFile(const QString& path) {
  CodeEditor*& editor = own_[path];
  if (!editor) {
    editor = new CodeEditor;
    editor->setObjectName(QFileInfo(path).fileName());
    editors_->addWidget(editor);
  }
  // It may have been changed in another editor; but what was typed here is never thrown away.
  QFile file(path);
  if (editor->isModified()) return editor;
  const bool isSame = file.open(QIODevice::ReadOnly) && QString::fromUtf8(file.readAll()) == editor->text();
  isSame ? editor->moveTo(path) : void(editor->load(path));
  return editor;
}

void SourcePanel::showBuild() {
  const wire::Build& build = model_.build().value();
  const QString log = text(build.log());
  QVariant chosen = files_->currentData();
  files_->clear();
  for (const QString& path : {text(build.source_path()), text(build.description_path())}) {
    if (path.isEmpty()) continue;
    files_->addItem(QFileInfo(path).fileName(), path);
    if (openFile(path)->annotateFrom(log) > 0 && !build.succeeded()) chosen = path;
  }
  if (build.succeeded()) files_->addItem(tr("PTX"), "");
  files_->setCurrentIndex(std::max(0, files_->findData(chosen)));
  showChosen();
  save_->show();
  report_->setForegroundRole(build.succeeded() ? QPalette::PlaceholderText : QPalette::LinkVisited);
  report_->setText(build.succeeded() ? tr("The defaults, for %1: %2 registers, %3 spilled.")
                                           .arg(text(build.target()), QString::number(build.registers()),
                                                bytesLabel(build.spilled_bytes()))
                                     : log.section('\n', 0, 0));
  report_->setToolTip(log.isEmpty() ? log : plainTooltip(log.left(4000)));
}

void SourcePanel::showChosen() {
  const QString path = files_->currentData().toString();
  if (own_.contains(path)) return editors_->setCurrentWidget(own_.at(path));
  path.isEmpty() ? viewer_->setText(text(model_.build().value_or(wire::Build()).ptx())) : void(viewer_->load(path));
  editors_->setCurrentWidget(viewer_);
}

}  // namespace isobar::views
