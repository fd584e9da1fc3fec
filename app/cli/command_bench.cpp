#include "app/cli/command_bench.h"

#include <fmt/format.h>

#include "app/worker/launcher.h"
#include "engine/core/clock.h"
#include "engine/core/installation.h"
#include "engine/core/temporary_folder.h"
#include "engine/core/words.h"

namespace isobar::app {
namespace {

struct Typed {
  const char* name;
  const char* words;  ///< Each may use the files that those before it wrote.
};

constexpr std::array kCommands{
    Typed{"Help", "isobar --help"},
    Typed{"Set up the model", "isobar run olam {model} --steps 0"},
    Typed{"Record 8 steps", "isobar run olam {model} --steps 8 -o a.isobar --checkpoint c.nc"},
    Typed{"The same with a history", "isobar run olam {model} --steps 8 --history h.nc --history-every 0.01"},
    Typed{"The same in FP64", "isobar run olam {model} --steps 8 --precision fp64 -o b.isobar"},
    Typed{"Restart", "isobar run olam --backend {backend} --restart c.nc --steps 0"},
    Typed{"Summarise the capture", "isobar stats a.isobar"},
    Typed{"Export it", "isobar export a.isobar -o a.json.gz"},
    Typed{"Compare, with the twin", "isobar compare b.isobar a.isobar --twin --backend {backend}"},
    Typed{"List the history's ranges", "isobar fields h.nc"},
    Typed{"Tune the model", "isobar tune olam {model} --no-store"},
    Typed{"Run and check an FFT", "isobar run fft --backend {backend} --size {length} --steps 1"},
    Typed{"Window: a live step", "isobar-ui {picture} --backend {backend} --set nxp={nxp} --set levels=27 --steps 1"},
    Typed{"Window: the capture", "isobar-ui {picture} a.isobar"},
    Typed{"Window: the history", "isobar-ui {picture} h.nc"},
    Typed{"Window: an isosurface", "isobar-ui {picture} h.nc --view isosurface=temperature"},
    Typed{"Window: a zonal mean", "isobar-ui {picture} h.nc --view variable=temperature --view plot=zonal-mean"}};

}  // namespace

std::vector<engine::BenchResult> benchCommands(const std::string& backend) {
  const bool hasWindow = std::getenv("DISPLAY") && exists(engine::programNamed("isobar-ui"));
  std::vector<engine::BenchResult> results;
  for (const auto& [nxp, length] : {std::pair{11, 777}, {37, 50021}, {113, 3000017}}) {
    const engine::TemporaryFolder folder;
    for (const Typed& command : kCommands) {
      std::vector<std::string> words = engine::wordsOf(fmt::format(
          fmt::runtime(command.words), fmt::arg("nxp", nxp), fmt::arg("length", length), fmt::arg("backend", backend),
          fmt::arg("model", fmt::format("--backend {} --nxp {} --levels 27", backend, nxp)),
          fmt::arg("picture", "--size 1600x900 --force --screenshot a.png")));
      if (words.front() == "isobar-ui" && !hasWindow) continue;
      words.front() = engine::programNamed(words.front());
      words.insert(words.begin(), {"env", "-C", folder.path(), "XDG_CONFIG_HOME=" + folder.path().string()});
      const std::int64_t startNs = engine::nowNs();
      outputOf(words);
      results.push_back({fmt::format("{}, NXP {}", command.name, nxp), "s", false, engine::secondsSince(startNs)});
    }
  }
  return results;
}

}  // namespace isobar::app
