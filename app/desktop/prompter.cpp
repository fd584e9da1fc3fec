#include "app/desktop/prompter.h"

#include <QApplication>
#include <QInputDialog>
#include <QLabel>
#include <QLocalSocket>
#include <QMainWindow>
#include <QUuid>
#include <cstdio>

namespace isobar::app {
namespace {

constexpr const char* kSocketVariable = "ISOBAR_PROMPT_SOCKET";

QWidget* mainWindow() {
  const QWidgetList windows = QApplication::topLevelWidgets();
  const auto found =
      std::ranges::find_if(windows, [](const QWidget* window) { return window->inherits("QMainWindow"); });
  return found == windows.end() ? nullptr : *found;
}

}  // namespace

Prompter::Prompter(QObject* parent) : QObject(parent) {
  server_.setSocketOptions(QLocalServer::UserAccessOption);
  server_.listen("isobar-" + QUuid::createUuid().toString(QUuid::Id128));
  connect(&server_, &QLocalServer::newConnection, this, [this] {
    QLocalSocket* asker = server_.nextPendingConnection();
    connect(asker, &QLocalSocket::disconnected, asker, &QObject::deleteLater);
    connect(asker, &QLocalSocket::readyRead, this, [this, asker] {
      if (asker->canReadLine()) ask(asker, QString::fromUtf8(QByteArray::fromBase64(asker->readLine())));
    });
  });
}

void Prompter::prepare(QProcessEnvironment& environment, const QString& helper) const {
  environment.insert("SSH_ASKPASS", helper);
  environment.insert("SSH_ASKPASS_REQUIRE", "force");
  environment.insert(kSocketVariable, server_.fullServerName());
}

void Prompter::ask(QLocalSocket* asker, const QString& question) {
  auto* dialog = new QInputDialog(mainWindow());
  dialog->setObjectName("sshPrompt");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(tr("ssh asks"));
  dialog->setLabelText(question.trimmed());
  dialog->setTextEchoMode(question.contains("(yes/no") ? QLineEdit::Normal : QLineEdit::Password);
  for (QLabel* label : dialog->findChildren<QLabel*>()) label->setTextFormat(Qt::PlainText);
  connect(dialog, &QInputDialog::textValueSelected, asker,
          [asker](const QString& answer) { asker->write(answer.toUtf8() + '\n'); });
  // Told nothing, ssh would try an empty password, and might lock the account.
  connect(dialog, &QDialog::rejected, this, &Prompter::declined);
  connect(asker, &QObject::destroyed, dialog, &QObject::deleteLater);
  dialog->open();
}

bool Prompter::isRelay() { return qEnvironmentVariableIsSet(kSocketVariable); }

int Prompter::relay(const QString& question) {
  QLocalSocket socket;
  socket.connectToServer(qEnvironmentVariable(kSocketVariable));
  socket.write(question.toUtf8().toBase64() + '\n');
  while (!socket.canReadLine()) {
    if (!socket.waitForReadyRead(-1)) return 1;
  }
  std::fputs(socket.readLine().constData(), stdout);
  return 0;
}

}  // namespace isobar::app
