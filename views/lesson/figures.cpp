#include "views/lesson/figures.h"

#include "profiler/compare/fits.h"
#include "profiler/ladder/standings.h"
#include "profiler/occupancy/occupancy.h"
#include "profiler/trace/rank_totals.h"
#include "views/model/labels.h"
#include "views/model/run_model.h"

namespace isobar::views {
namespace {

struct Lacking {};

template <class Value>
const Value& needed(const Value* value) {
  if (!value) throw Lacking();
  return *value;
}

template <class Range, class Test>
const auto& firstOf(const Range& range, Test test) {
  const auto found = std::ranges::find_if(range, test);
  return needed(found == range.end() ? nullptr : &*found);
}

double positive(double value) {
  if (!(value > 0 && std::isfinite(value))) throw Lacking();
  return value;
}

QString timesLabel(double ratio) { return QString::number(ratio, 'f', ratio < 3 ? 2 : ratio < 30 ? 1 : 0); }
QString rateLabel(double bytesPerSecond) { return QString::number(1e-9 * bytesPerSecond, 'f', 0) + " GB/s"; }
QString metricLabel(const wire::Metric& metric) {
  return (numberLabel(metric.value()) + " " + text(metric.unit())).trimmed();
}

/// The data on show, as one mention asks for them. Each throws Lacking.
struct Asked {
  const RunModel& model;
  const QMap<QString, QString>& choices;
  const QStringList& arguments;
  const profiler::Recording& recording = model.recording();

  std::string argument(int index) const { return arguments.value(index).toStdString(); }
  const wire::KernelInfo& kernel() const { return needed(model.selectedKernel()); }
  wire::Shape shape() const {
    return arguments.isEmpty() ? kernel().current().shape() : profiler::toWire(engine::parseShape(argument(0)));
  }
  double timeNs(const wire::Shape& at) const { return positive(recording.launches(kernel().name(), at).typicalNs()); }
  const wire::Trial& trial() const { return needed(recording.findings().trial(kernel().name(), shape())); }
  double occupancy() const {
    return positive(arguments.isEmpty() ? kernel().current().occupancy() : trial().occupancy());
  }

  const wire::Shape& fastest() const {
    const wire::Shape* best = nullptr;
    for (const wire::ShapeOption& stop : kernel().along_x()) {
      if (stop.refusal().empty() && (!best || timeNs(stop.shape()) < timeNs(*best))) best = &stop.shape();
    }
    return needed(best);
  }

  const wire::Metric& reading() const {
    const auto& all = recording.readings();
    const auto isIt = [this](const wire::Metric& metric) { return metric.key() == argument(0); };
    const auto distance = [this](const auto& entry) { return std::abs(entry.first - model.shownStep()); };
    if (all.empty()) return firstOf(recording.status().metrics(), isIt);
    return firstOf(std::ranges::min_element(all, {}, distance)->second.metrics(), isIt);
  }

  /// The timeline also shows the calls that launched a step, and so may show the end of the step before.
  std::vector<profiler::Event> eventsOfStep(wire::EventType::Kind kind) const {
    const profiler::TimeSpan span = model.shownWork().value_or(profiler::TimeSpan());
    const std::vector<profiler::Event> launches = recording.eventsWithin(span, wire::EventType::KERNEL);
    if (launches.empty()) throw Lacking();
    const std::int64_t step = std::ranges::max(launches, {}, &profiler::Event::step).step;
    std::vector<profiler::Event> events = recording.eventsWithin(span, kind);
    std::erase_if(events, [&](const profiler::Event& event) {
      return event.step != step || (step == 0 && kind == wire::EventType::COPY);
    });
    return events;
  }

  profiler::Tally inStep(wire::EventType::Kind kind) const {
    profiler::Tally tally;
    for (const profiler::Event& event : eventsOfStep(kind)) {
      ++tally.count;
      tally.totalNs += event.durationNs();
      tally.bytes += event.bytes;
    }
    return tally;
  }

  double stepNs() const {
    profiler::TimeSpan span{INT64_MAX, INT64_MIN};
    for (const auto kind : {wire::EventType::KERNEL, wire::EventType::COPY}) {
      for (const profiler::Event& event : eventsOfStep(kind))
        span = {std::min(span.startNs, event.startNs), std::max(span.endNs, event.endNs)};
    }
    return static_cast<double>(span.endNs - span.startNs);
  }

  profiler::Standing standing() const {
    const auto all = profiler::standingsOf(recording.findings().ladder());
    return firstOf(all, [this](const profiler::Standing& one) { return one.rung->name() == argument(0); });
  }

  const wire::Rung& surveyed(bool isPeer) const {
    const auto& survey = recording.findings().survey();
    return firstOf(survey, [&](const wire::Rung& rung) {
      return std::to_string(rung.size()) == argument(0) && rung.why_skipped().empty()
             && (isPeer ? rung.name() == "cufft" || rung.name() == "fftw" : !rung.is_beside());
    });
  }

  const wire::Curve& curve(wire::Curve::Study study, const std::string& name, const std::string& manner) const {
    return firstOf(recording.findings().curves(), [&](const wire::Curve& one) {
      return one.study() == study && one.name() == name && (manner.empty() || one.manner() == manner);
    });
  }
  const wire::Curve& copies() const {
    const QString way = arguments.value(1, choices["direction"]);
    return curve(wire::Curve::TRANSFER, argument(0),
                 way == "up"     ? "host_to_device"
                 : way == "down" ? "device_to_host"
                                 : way.toStdString());
  }
  const wire::Curve& scaling() const {
    return curve(wire::Curve::SCALING, argument(0), arguments.value(1, "strong").toStdString());
  }
  double speedup() const { return profiler::speedupAt(scaling(), scaling().x_size() - 1); }

  profiler::Occupancy calculated() const {
    const profiler::LaunchResources launch{choices["threads"].toInt(), choices["registers"].toInt(),
                                           choices["shared"].toUInt()};
    return profiler::theoreticalOccupancy(profiler::architecture(choices.value(arguments[0]).toStdString()), launch);
  }

  /// Of all ranks' time.
  double waitShare() const {
    double waiting = 0;
    double all = 0;
    for (const auto& [rank, own] : profiler::RankTotals(recording.totals()).times) {
      waiting += own.waitNs;
      all += own.waitNs + own.packNs + own.computeNs;
    }
    return positive(waiting / all);
  }
};

struct Figure {
  const char* name;
  int least;
  int most;
  Need need;
  QString (*of)(const Asked&);
};

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define OF(expression) [](const Asked& a) -> QString { return expression; }

const std::vector<Figure>& figures() {
  using enum Need;
  using Kind = wire::EventType;
  static const std::vector<Figure> kFigures{
      {"device", 0, 0, Nothing, OF(text(a.recording.run().device().name()))},
      {"units", 0, 0, Nothing, OF(numberLabel(positive(a.recording.run().device().units())))},
      {"moment", 0, 0, Nothing, OF(momentLabel(a.recording.run(), a.model.shownStep()))},
      {"size", 1, 1, Nothing,
       OF(metricLabel(
           firstOf(a.recording.run().sizes(), [&](const auto& size) { return size.key() == a.argument(0); })))},
      {"reading", 1, 1, Nothing, OF(metricLabel(a.reading()))},
      {"step-time", 0, 0, Nothing, OF(durationLabel(a.stepNs()))},
      {"launches", 0, 0, Nothing, OF(numberLabel(positive(a.inStep(Kind::KERNEL).count)))},
      {"kernel-time", 0, 0, Nothing, OF(durationLabel(positive(a.inStep(Kind::KERNEL).totalNs)))},
      {"copy-time", 0, 0, Nothing, OF(durationLabel(positive(a.inStep(Kind::COPY).totalNs)))},
      {"copied", 0, 0, Nothing, OF(bytesLabel(positive(a.inStep(Kind::COPY).bytes)))},

      {"block", 0, 0, Nothing, OF(shapeLabel(a.shape()))},
      {"blocks", 0, 0, Nothing, OF(QString::number(a.kernel().current().blocks()))},
      {"registers", 0, 0, Nothing, OF(numberLabel(positive(a.kernel().registers())))},
      {"spilled", 0, 0, Nothing, OF(bytesLabel(a.kernel().local_bytes()))},
      {"bandwidth", 0, 0, Nothing, OF(rateLabel(1e9 * a.kernel().bytes() / a.timeNs(a.shape())))},
      {"time", 0, 1, Nothing, OF(durationLabel(a.timeNs(a.shape())))},
      {"slowdown", 0, 1, Tour, OF(timesLabel(a.timeNs(a.shape()) / a.timeNs(a.kernel().default_shape())))},
      {"occupancy", 0, 1, Nothing, OF(percentLabel(a.occupancy()))},
      {"achieved", 0, 1, Tour,
       OF(percentLabel(needed(a.recording.findings().counters(a.kernel().name(), a.shape())).achieved_occupancy()))},
      {"fastest", 0, 0, Tour, OF(shapeLabel(a.fastest()))},
      {"fastest-time", 0, 0, Tour, OF(durationLabel(a.timeNs(a.fastest())))},
      {"ceiling", 0, 0, Tour,
       OF(rateLabel(positive(a.recording.findings().ceilings().value_or(wire::Ceilings()).bytes())))},

      {"fill", 1, 1, Nothing, OF(percentLabel(a.calculated().fraction))},
      {"resident-blocks", 1, 1, Nothing, OF(QString::number(a.calculated().blocksPerSm))},
      {"resident-warps", 1, 1, Nothing, OF(QString::number(a.calculated().warpsPerSm))},

      {"rung-time", 1, 1, Ladder, OF(durationLabel(a.standing().rung->time_ns()))},
      {"rung-gain", 1, 1, Ladder, OF(timesLabel(a.standing().gain))},
      {"rung-speedup", 1, 1, Ladder, OF(timesLabel(a.standing().speedup))},
      {"rung-why", 1, 1, Ladder, OF(text(a.standing().whyText()))},
      {"rung-transfers", 1, 1, Ladder, OF(durationLabel(positive(a.standing().rung->transfer_ns())))},
      {"lead", 1, 1, Survey,
       OF(timesLabel(a.surveyed(true).time_ns() / a.surveyed(true).points() * a.surveyed(false).points()
                     / a.surveyed(false).time_ns()))},

      {"link-rate", 1, 2, Link, OF(rateLabel(*a.copies().work().rbegin() / *a.copies().seconds().rbegin()))},
      {"link-latency", 1, 2, Link, OF(durationLabel(1e9 * positive(profiler::fitLink(a.copies()).latencySeconds)))},
      {"link-half", 1, 2, Link,
       OF(bytesLabel(
           positive(profiler::fitLink(a.copies()).latencySeconds * profiler::fitLink(a.copies()).bytesPerSecond)))},
      {"round-trip", 1, 1, Link,
       OF(durationLabel(1e9 * a.curve(wire::Curve::ROUND_TRIP, a.argument(0), {}).seconds(0)))},
      {"alone", 1, 1, Link, OF(durationLabel(1e9 * a.curve(wire::Curve::OVERLAP, a.argument(0), {}).seconds(0)))},

      {"ranks", 0, 0, Nothing, OF(QString::number(std::max(1, a.recording.run().ranks())))},
      {"waiting", 0, 0, Nothing, OF(percentLabel(a.waitShare()))},
      {"messages", 0, 0, Nothing,
       OF(numberLabel(positive(1.0 * a.recording.totals().ofKind(Kind::SEND).count / a.recording.totals().steps())))},
      {"cores", 1, 2, Scaling, OF(numberLabel(*a.scaling().x().rbegin()))},
      {"speedup", 1, 2, Scaling, OF(timesLabel(a.speedup()))},
      {"efficiency", 1, 2, Scaling, OF(percentLabel(a.speedup() / *a.scaling().x().rbegin()))},
      {"serial-share", 1, 1, Scaling, OF(percentLabel(profiler::serialShare(a.scaling()), 1))}};
  return kFigures;
}

#undef OF

const Figure& figureNamed(const Mention& mention) {
  const auto found = std::ranges::find(figures(), mention.name, &Figure::name);
  if (found != figures().end()) return *found;
  QStringList names;
  for (const Figure& figure : figures()) names << figure.name;
  throw engine::InputError(QString("%1: there is no figure '%2', only %3.")
                               .arg(mention.place, mention.name, names.join(", "))
                               .toStdString());
}

}  // namespace

void requireKnown(const Mention& mention) {
  const Figure& figure = figureNamed(mention);
  if (mention.arguments.size() >= figure.least && mention.arguments.size() <= figure.most) return;
  const QString count = figure.least == figure.most ? QString::number(figure.most)
                                                    : QString("%1 or %2").arg(figure.least).arg(figure.most);
  throw engine::InputError(QString("%1: the figure '%2' takes %3 word%4 after its name.")
                               .arg(mention.place, mention.name, count, count == "1" ? "" : "s")
                               .toStdString());
}

Need needOf(const Mention& mention) {
  const Figure& figure = figureNamed(mention);
  const bool namesShape = figure.least == 0 && !mention.arguments.isEmpty();
  return namesShape ? Need::Tour : figure.need;
}

QString figureOf(const Mention& mention, const RunModel& model, const QMap<QString, QString>& choices) {
  try {
    return figureNamed(mention).of({model, choices, mention.arguments});
  } catch (const Lacking&) {
    return {};
  } catch (const engine::InputError&) {
    return {};
  }
}

}  // namespace isobar::views
