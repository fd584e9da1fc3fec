#pragma once

#include <QStringList>
#include <functional>

class QWidget;

namespace isobar::views {

/// Each returns at once, and calls `use` if the user chooses a file.
void askToOpen(QWidget* parent, const QString& title, const QString& filters, const QString& folder,
               std::function<void(const QString&)> use);
void askToOpenSeveral(QWidget* parent, const QString& title, const QString& filters, const QString& folder,
                      std::function<void(const QStringList&)> use);
void askForFolder(QWidget* parent, const QString& title, const QString& folder,
                  std::function<void(const QString&)> use);

/// A name without the chosen filter's ending gets it. The user has agreed by then to replace any file of that name.
void askToSave(QWidget* parent, const QString& title, const QString& filters, std::function<void(const QString&)> use);

}  // namespace isobar::views
