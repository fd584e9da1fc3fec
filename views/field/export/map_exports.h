#pragma once

#include <QPointer>
#include <QWidget>

#include "views/field/background.h"

class QDialog;

namespace isobar::views {

class Globe;
class RunModel;
class SceneFeed;

/// The map's exports: their actions, their questions and their progress.
class MapExports final : public QObject {
  Q_OBJECT

 public:
  MapExports(RunModel& model, SceneFeed& feed, Globe& globe);
  ~MapExports() override;

  const QList<QAction*>& actions() const { return actions_; }
  /// Greys out those that the scene gives nothing for.
  void enableActions();

 signals:
  void exported(const QString& path);
  void failed(const QString& sentence);

 private:
  struct Choices;

  void ask(bool isVideo);
  void savePicture(const QString& path, const Choices& choices);
  void saveVideo(const QString& path, const Choices& choices);
  void saveVtk(const QString& path);
  /// What is made its child ends when it closes.
  QDialog* beginProgress(const QString& path);
  void showProgress(double fraction);
  /// Writes what `encode` gives, off the GUI thread.
  void write(const QString& path, std::function<std::string()> encode);

  RunModel& model_;
  SceneFeed& feed_;
  Globe& globe_;
  QList<QAction*> actions_;
  QPointer<QDialog> progress_;
  Background background_;
};

}  // namespace isobar::views
