#pragma once

#include <fmt/core.h>

#include <QProcess>
#include <QTcpServer>

#include "tests/support/programs.h"

namespace isobar::tests {

/// A real sshd on the loopback, with keys of its own. While it lasts, `ssh` knows only these hosts, all of them it:
/// `plain`; `locked`, whose key has a passphrase; `slow`, which sends 20 Mbit/s; and `stranger`, whose key it refuses.
class SshServer {
 public:
  static constexpr const char* kPassphrase = "a long phrase";

  SshServer() : searchPath_(qgetenv("PATH")) {
    QTcpServer free;
    free.listen(QHostAddress::LocalHost);
    const int port = free.serverPort();
    free.close();
    const std::string here = folder_.path();
    writeFile(
        folder_ / "sshd_config",
        fmt::format("ListenAddress 127.0.0.1:{1}\nHostKey {0}/host\nAuthorizedKeysFile {0}/allowed\nPidFile none\n"
                    "StrictModes no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\nSetEnv TMPDIR={0}\n",
                    here, port));
    writeFile(
        folder_ / "ssh_config",
        fmt::format(
            "Host slow\n ProxyCommand python3 {0}/slow.py {1}\nHost plain slow\n IdentityFile {0}/plain\n"
            "Host locked stranger\n IdentityFile {0}/%n\nHost *\n HostName 127.0.0.1\n Port {1}\n IdentitiesOnly yes\n"
            " IdentityAgent none\n StrictHostKeyChecking accept-new\n UserKnownHostsFile {0}/known\n",
            here, port));
    writeFile(folder_ / "slow.py", kSlowLink);
    writeFile(folder_ / "ssh", fmt::format("#!/bin/sh\nexec /usr/bin/ssh -F {}/ssh_config \"$@\"\n", here));
    const Outcome keys = runShell(
        folder_, fmt::format("for key in host plain stranger; do ssh-keygen -q -t ed25519 -N '' -f $key; done; "
                             "ssh-keygen -q -t ed25519 -a 1 -N '{}' -f locked && cat plain.pub locked.pub > allowed && "
                             "chmod +x ssh && {{ [ $(id -u) != 0 ] || mkdir -p /run/sshd; }}",
                             kPassphrase));
    EXPECT_EQ(keys.exitCode, 0) << keys.errors;
    qputenv("PATH", QByteArray(here.c_str()) + ":" + searchPath_);
    sshd_.setReadChannel(QProcess::StandardError);
    sshd_.start("/usr/sbin/sshd", {"-D", "-e", "-f", (folder_ / "sshd_config").c_str()});
    sshd_.waitForReadyRead();
    EXPECT_THAT(sshd_.readAll().toStdString(), testing::HasSubstr("Server listening"));
  }

  ~SshServer() {
    qputenv("PATH", searchPath_);
    sshd_.kill();
    sshd_.waitForFinished();
  }

  /// The workers' temporary files go here.
  const ScratchFolder& folder() const { return folder_; }

  /// Of `isobar`, that came through this server.
  int workers() const {
    const std::string own = fmt::format("grep -qzx TMPDIR={} /proc/$id/environ", folder_.path().string());
    return std::stoi(runShell(folder_, "for id in $(pgrep -x isobar); do " + own + " && echo; done | wc -l").output);
  }

 private:
  static constexpr const char* kSlowLink = R"(
import os, socket, sys, threading, time
link = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
def send():
    while data := os.read(0, 65536):
        link.sendall(data)
    os._exit(0)
threading.Thread(target=send, daemon=True).start()
while data := link.recv(16384):
    time.sleep(8 * len(data) / 20e6)
    sys.stdout.buffer.write(data)
    sys.stdout.flush()
)";

  ScratchFolder folder_;
  QByteArray searchPath_;
  QProcess sshd_;
};

}  // namespace isobar::tests
