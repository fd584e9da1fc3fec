#include "views/timeline/event_text.h"

#include "profiler/trace/names.h"
#include "views/model/labels.h"

namespace isobar::views {
namespace {

QString launchLine(const RunModel& model, const wire::EventType& type) {
  if (type.extents_size() != 6)
    return (model.hasBlocks() ? LaneLayer::tr("%1 blocks of %2 threads") : LaneLayer::tr("%1 tiles of %2"))
        .arg(type.blocks())
        .arg(shapeLabel(type.shape()));
  const auto three = [&](int first) {
    QStringList sizes;
    for (int axis = first; axis < first + 3; ++axis) sizes << QString::number(type.extents(axis));
    while (sizes.size() > 1 && sizes.back() == "1") sizes.pop_back();
    return sizes.join("×");
  };
  return LaneLayer::tr("%1 blocks of %2 threads").arg(three(0), three(3));
}

}  // namespace

QString describeHit(const RunModel& model, const LaneLayer::Hit& hit) {
  constexpr int kLineLetters = 100;
  const profiler::Event& event = hit.event;
  const wire::EventType& type = model.recording().totals().types()[event.type];
  const QString name = text(profiler::readableName(type));
  QStringList lines;
  for (int at = 0; at < std::clamp<int>(name.size(), 1, 6 * kLineLetters); at += kLineLetters)
    lines << name.mid(at, kLineLetters);
  lines.back() += (name.size() > qsizetype{6} * kLineLetters ? "…: " : ": ") + durationLabel(event.durationNs());
  if (event.step > 0) lines << LaneLayer::tr("Step %1").arg(event.step);
  if (model.isTrace()) lines << LaneLayer::tr("Begins at %1 s").arg(1e-9 * event.startNs, 0, 'f', 9);
  if (type.blocks() > 0) lines << launchLine(model, type);
  if (type.registers() > 0)
    lines << LaneLayer::tr("%1 registers, %2 shared").arg(type.registers()).arg(bytesLabel(type.shared_bytes()));
  if (event.bytes > 0 && event.durationNs() > 0)
    lines << LaneLayer::tr("%1 at %2 GB/s")
                 .arg(bytesLabel(event.bytes), numberLabel(1.0 * event.bytes / event.durationNs()));
  for (const auto& [call, work] : profiler::launchLinks(model.recording(), {event.correlation})) {
    if (work != hit.place || work.startNs < call.startNs) continue;
    const std::uint32_t caller = model.recording().events().lanes(call.track)[call.lane].types()[call.index];
    lines << LaneLayer::tr("%1 after %2 began")
                 .arg(durationLabel(work.startNs - call.startNs),
                      text(model.recording().totals().types()[caller].name()));
  }
  if (hit.count > 1) lines << LaneLayer::tr("The longest of %1 events here").arg(hit.count);
  return "<p style='white-space:pre'>" + lines.join('\n').toHtmlEscaped() + "</p>";
}

}  // namespace isobar::views
