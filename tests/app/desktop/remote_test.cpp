#include <QAction>
#include <QInputDialog>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>
#include <csignal>

#include "app/desktop/application.h"
#include "tests/app/desktop/ssh_server.h"
#include "tests/app/desktop/window_fixture.h"

namespace isobar::tests {
namespace {

class Remote : public Window {
 protected:
  static wire::Start smallModel() {
    wire::Start start;
    start.set_backend("serial");
    (*start.mutable_settings())["nxp"] = "8";
    return start;
  }

  void startAt(app::Placement place, const wire::Start& start = smallModel()) {
    if (place.program.isEmpty()) place.program = app::workerProgram();
    window->controller().place(place);
    window->controller().start(start);
  }

  /// A launcher or a program, in a folder whose name needs quoting.
  QString script(const std::string& body) {
    const std::filesystem::path path = folder / ("it's " + std::to_string(++scripts_));
    writeFile(path, "#!/bin/sh\n" + body + "\n");
    permissions(path, std::filesystem::perms::owner_all);
    return path.c_str();
  }

  const profiler::Recording& recording() const { return window->model().recording(); }
  bool isPlayingLive() const { return window->model().isLive() && recording().status().step() > 0; }
  bool says(const QString& words) const { return window->banner().text().contains(words); }

  SshServer server;

 private:
  int scripts_ = 0;
};

TEST_F(Remote, RunsAfterAPassphraseAndLeavesNoWorker) {
  startAt({.host = "locked", .ranks = 2});
  AWAIT(window->findChild<QInputDialog*>("sshPrompt"));
  auto* prompt = find<QInputDialog>("sshPrompt");
  EXPECT_TRUE(prompt->labelText().contains("passphrase"));
  EXPECT_EQ(prompt->textEchoMode(), QLineEdit::Password);
  prompt->setTextValue(SshServer::kPassphrase);
  prompt->accept();
  AWAIT(isPlayingLive());
  EXPECT_THAT(window->model().provenance().toStdString(), testing::ContainsRegex("2 ranks .* at locked"));
  EXPECT_EQ(app::Placement::remembered().value(0).host, "locked");
  EXPECT_GE(server.workers(), 2);
  window.reset();
  EXPECT_TRUE(app::runUntil([&] { return server.workers() == 0; }, 30));
}

TEST_F(Remote, EachWayOfNotStartingNamesItsCause) {
  startAt({.host = "stranger"});
  AWAIT(says("could not log in to stranger") && says("Permission denied"));
  startAt({.host = "plain", .program = "/nowhere/isobar"});
  AWAIT(says("not found on plain") && says("/nowhere/isobar"));

  wire::Record hello;
  hello.mutable_hello()->set_version("0.0.9");
  writeFile(folder / "old", profiler::streamHeader() + profiler::encodeFrame(hello));
  startAt({.host = "plain", .program = script("cat " + (folder / "old").string() + "; cat >/dev/null")});
  AWAIT(says("Isobar 0.0.9 with protocol 0"));

  startAt({.host = "locked"});
  AWAIT(window->findChild<QInputDialog*>("sshPrompt"));
  find<QInputDialog>("sshPrompt")->reject();
  AWAIT(says("Logging in to locked was cancelled"));
  EXPECT_TRUE(app::Placement::remembered().isEmpty());
}

TEST_F(Remote, AQueuedJobShowsAsWaitingAndLoginTextIsSetAside) {
  const std::string granted = folder / "granted";
  const QString queue =
      script("echo 'Welcome to ISOBAR land'; echo 'srun: job 7 queued' >&2\nfor i in $(seq 600); do [ -e " + granted
             + " ] || sleep 0.05; done; exec \"$@\"");
  startAt({.host = "plain", .launcher = '"' + queue + '"'});
  AWAIT(says("Waiting for plain") && says("job 7 queued"));
  snap("queued");
  writeFile(granted, "");
  AWAIT(isPlayingLive() && says("set aside in the Log"));
  EXPECT_TRUE(find<QPlainTextEdit>("log")->toPlainText().contains("Welcome to ISOBAR land"));

  startAt({.launcher = '"' + queue + '"'});
  AWAIT(isPlayingLive() && !window->model().provenance().contains(" at "));
}

TEST_F(Remote, ADroppedLinkLosesNothingThatArrived) {
  startAt({.host = "plain"});
  AWAIT(isPlayingLive() && recording().events().size() > 0);
  const std::int64_t reached = recording().status().step();
  kill(static_cast<pid_t>(window->controller().worker().processId()), SIGKILL);
  AWAIT(says("The link to plain was lost") && says("can be saved"));
  EXPECT_GE(recording().status().step(), reached);
  useFileDialog(Qt::Key_S, folder / "kept.isobar");
  AWAIT(exists(folder / "kept.isobar") && server.workers() == 0);
  EXPECT_EQ(runShell(folder, "isobar stats kept.isobar").exitCode, 0);
}

TEST_F(Remote, AKernelGoesWithItsHeadersAndItsErrorsNameTheFilesHere) {
  create_directories(folder / "work");
  create_directories(folder / "common");
  writeFile(folder / "work/k.toml",
            "source = 'k.cu'\nkernel = 'k'\ninclude = ['../common']\ngrid = '1'\n[tunables]\nblock_x = [32]\n"
            "[[argument]]\nname = 'x'\ntype = 'float32'\nshape = ['32']\noutput = true\n");
  writeFile(folder / "work/k.cu", "#include \"near.h\"\n__global__ void k(float* x) { x[threadIdx.x] = kValue; }\n");
  writeFile(folder / "work/near.h", "#include <far.h>\n");
  writeFile(folder / "common/far.h", "constexpr float kValue = oops;\n");
  wire::Start start;
  start.set_workload("custom");
  (*start.mutable_settings())["file"] = folder / "work/k.toml";
  startAt({.host = "plain"}, start);
  AWAIT(window->model().build().has_value());
  if (!ISOBAR_HAS_CUDA) return;
  EXPECT_EQ(window->model().build().value().source_path(), folder / "work/k.cu");
  EXPECT_THAT(window->model().build().value().log(), testing::HasSubstr("far.h(1): error"));
  EXPECT_THAT(window->model().build().value().log(), testing::Not(testing::HasSubstr(server.folder().path())));

  AWAIT(window->banner().showsProblem());
  writeFile(folder / "common/far.h", "constexpr float kValue = 2;\n");
  window->controller().start(start);
  AWAIT(window->model().build().value().succeeded());
  const auto copies = [&] { return runShell(server.folder(), "find . -name far.h").output; };
  EXPECT_NE(copies(), "");
  window.reset();
  EXPECT_TRUE(app::runUntil([&] { return copies().empty(); }, 30));
}

TEST_F(Remote, FilesOnTheHostAreBrowsedAndOpened) {
  ASSERT_EQ(
      runShell(folder,
               "isobar run olam --nxp 16 --steps 120 --frame-every 1 --history h.nc --history-every 24 -o run.isobar")
          .exitCode,
      0);
  ASSERT_GT(file_size(folder / "run.isobar"), 1 << 20) << "it comes in several parts";
  startAt({.host = "plain"});
  AWAIT(isPlayingLive());
  for (const QString name : {"h.nc", "run.isobar"}) {
    find<QAction>("openOnHost")->trigger();
    type("hostFolder", folder.path().c_str());
    auto* entries = find<QListWidget>("hostEntries");
    AWAIT(!entries->findItems(name, Qt::MatchExactly).isEmpty());
    entries->setCurrentItem(entries->findItems(name, Qt::MatchExactly).front());
    emit entries->itemActivated(entries->currentItem());
    AWAIT(window->model().provenance().contains(name == "h.nc" ? "Read from h.nc" : "Recorded on")
          && !window->findChild<QDialog*>("hostFiles"));
  }
  EXPECT_EQ(recording().furthestStep(), 120);
  EXPECT_EQ(runShell(server.folder(), "ls -d isobar-*").output, "") << "nothing was sent there";
  window->documents().open({app::kOnHost + QString("/nowhere/x.isobar")});
  AWAIT(says("/nowhere/x.isobar cannot be read on the host"));
}

TEST_F(Remote, OverASlowLinkTheDefaultModelPlaysToItsLastFrame) {
  window->controller().setPlayback({.secondsPerDay = 0, .untilDay = 1});
  startAt({.host = "slow"}, {});
  AWAIT(recording().status().state() == wire::Status::FINISHED);
  const std::int64_t last = recording().status().step();
  AWAIT(recording().frames().nearest({0, 0}, last)->step() == last);
  EXPECT_GT(recording().frames().nearest({0, 0}, last / 2)->step(), 0);
  EXPECT_EQ(recording().totals().steps(), last);
}

}  // namespace
}  // namespace isobar::tests
