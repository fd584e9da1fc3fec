#include "views/lesson/cue_reader.h"

#include "engine/core/suffix.h"
#include "engine/workload/toml_table.h"
#include "profiler/capture/shapes.h"
#include "views/field/view_options.h"
#include "views/inspect/inspect_panel.h"
#include "views/lesson/catalogue.h"
#include "views/model/labels.h"
#include "views/style/shared_files.h"

namespace isobar::views {
namespace {

using engine::Entry;

/// Gives a complaint of `check` the entry's line.
template <class Check>
auto checkedAt(const Entry& entry, Check check) {
  try {
    return check();
  } catch (const engine::InputError& error) {
    throw engine::InputError(entry.place() + ": " + error.what());
  }
}

QString oneOf(const Entry& entry, const QStringList& choices) {
  QString value = text(entry.numberOrText());
  if (!choices.contains(value))
    throw entry.mistake("it must be one of " + choices.join(", ").toStdString() + ", not '" + value.toStdString()
                        + "'");
  return value;
}

std::filesystem::path recordingOf(const Entry& entry) {
  std::filesystem::path path =
      entry.text().ends_with(".isobar")
          ? entry.path()
          : std::filesystem::path(sharedFolder("demos").toStdString()) / (entry.text() + ".isobar");
  if (std::error_code error; !is_regular_file(path, error))
    throw entry.mistake("there is no recording " + path.string());
  return path;
}

wire::Start runOf(const Entry& table) {
  wire::Start run;
  run.set_workload(table.need("workload").text());
  for (const Entry& entry : table.entries()) {
    if (entry.key() != "workload") (*run.mutable_settings())[entry.key()] = entry.numberOrText();
  }
  checkedAt(table, [&] { requireHarmless(run); });
  return run;
}

void readView(Cue& cue, const Entry& table) {
  for (const Entry& entry : table.entries()) {
    const QString key = text(entry.key());
    cue.view[key] = entry.node().is_boolean() ? (entry.flag() ? "on" : "off") : text(entry.numberOrText());
    if (key != "place" && !InspectPanel::viewKeys().contains(key))
      checkedAt(entry, [&] { ViewOptions::from({{key, cue.view[key]}}); });
  }
}

void readChoices(Cue& cue, const Entry& table) {
  for (const Entry& entry : table.entries()) {
    const auto control = std::ranges::find(stageControls(), text(entry.key()), &StageControl::key);
    if (control == stageControls().end()) {
      QStringList keys;
      for (const StageControl& known : stageControls()) keys << known.key;
      throw entry.mistake("there is no such key here, only " + keys.join(", ").toStdString());
    }
    cue.choices[control->key] = control->most > 0 ? QString::number(qRound(entry.number(control->least, control->most)))
                                : control->values.isEmpty() ? text(entry.numberOrText())
                                                            : oneOf(entry, control->values);
    if (control->isGeneration)
      cue.choices[control->key] = checkedAt(entry, [&] { return generationName(cue.choices[control->key]); });
  }
}

}  // namespace

void readCue(Cue& cue, const QString& toml, const std::filesystem::path& file, int line) {
  const toml::table table = engine::parseToml(std::string(line, '\n') + toml.toStdString(), file);
  const Entry root(table, "", file);
  root.allowOnly({"recording", "run", "show", "day", "from-day", "kernel", "block", "rung", "watch", "view", "choose"});
  if (root.find("recording") && root.find("run"))
    throw root.need("run").mistake("a step has a recording or a run, not both");
  if (root.find("recording") || root.find("run")) {
    cue.recording = root.find("recording") ? recordingOf(root.need("recording")) : "";
    cue.run = root.find("run") ? std::optional(runOf(root.need("run"))) : std::nullopt;
  }
  if (const auto show = root.find("show")) {
    cue.show.clear();
    for (const Entry& item : show->items()) cue.show << oneOf(item, stageViewNames());
    if (cue.show.isEmpty() || cue.show.size() > 2 || cue.show.removeDuplicates() > 0)
      throw show->mistake("a step shows one view or two");
  }
  if (const auto day = root.find("day")) cue.day = day->number(0, 99999);
  if (const auto day = root.find("from-day")) cue.fromDay = day->number(0, cue.day.value_or(99999));
  if (const auto kernel = root.find("kernel")) cue.kernel = kernel->text();
  if (const auto block = root.find("block")) {
    cue.block =
        checkedAt(*block, [shape = block->numberOrText()] { return profiler::toWire(engine::parseShape(shape)); });
  }
  if (const auto rung = root.find("rung")) cue.rung = text(rung->text());
  if (const auto watch = root.find("watch")) cue.watch = oneOf(*watch, cue.show + partsOf(cue.show));
  if (const auto view = root.find("view")) readView(cue, *view);
  if (const auto choices = root.find("choose")) readChoices(cue, *choices);
}

void requireCoherent(const Cue& cue) {
  const auto refuse = [&](const char* why) { throw engine::InputError(cue.place.toStdString() + ": " + why); };
  if (cue.show.isEmpty()) refuse("the step needs a toml block with the key 'show'.");
  if (!cue.hasSubject() && cue.show != QStringList{"calculator"}) refuse("the step needs a 'recording' or a 'run'.");
  if (cue.block && cue.kernel.empty()) refuse("a 'block' needs its 'kernel'.");
}

void requireHarmless(const wire::Start& run) {
  if (run.workload() != "olam" && run.workload() != "fft" && run.workload() != "transfer")
    throw engine::InputError("A lesson runs only the workloads olam, fft and transfer.");
  for (const auto& [name, value] : run.settings()) {
    const bool namesFile =
        name == "file" || name == "input" || name == "response" || (name == "case" && engine::namesToml(value));
    if (namesFile && !value.empty()) throw engine::InputError("A lesson's run cannot name a file.");
  }
}

}  // namespace isobar::views
