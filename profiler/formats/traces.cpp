#include "profiler/formats/traces.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>

#include "engine/core/interrupts.h"
#include "engine/core/suffix.h"
#include "engine/core/temporary_folder.h"
#include "engine/core/text.h"
#include "profiler/formats/database.h"
#include "profiler/formats/readers.h"
#include "profiler/formats/trace_emitter.h"
#include "profiler/trace/names.h"

namespace isobar::profiler {
namespace {

namespace fs = std::filesystem;
using engine::InputError;

enum class Format { Capture, Sqlite, Xml, Json, NsightReport, Utf16, Empty, Unknown };

struct Sniffed {
  Format format;
  bool isPacked;
};

Sniffed sniff(const fs::path& path) {
  TraceInput input(path);
  std::string head;
  input.append(head, 4096);
  const std::size_t first = head.find_first_not_of(" \t\r\n", head.starts_with("\xef\xbb\xbf") ? 3 : 0);
  const char letter = first == std::string::npos ? ' ' : head[first];
  const Format format = head.starts_with("ISOBAR")            ? Format::Capture
                        : head.starts_with("SQLite format 3") ? Format::Sqlite
                        : letter == '<'                       ? Format::Xml
                        : letter == '{' || letter == '['      ? Format::Json
                        : head.starts_with("NVIDIA Tegra Profiler Report") || path.extension() == ".nsys-rep"
                                || path.extension() == ".qdrep"
                            ? Format::NsightReport
                        : head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff") ? Format::Utf16
                        : letter == ' '                                                ? Format::Empty
                        : path.extension() == ".isobar"                                ? Format::Capture
                                                                                       : Format::Unknown;
  return {format, input.isPacked()};
}

std::string shellWord(const std::string& text) {
  if (std::regex_match(text, std::regex(R"([\w./][\w./+-]*)"))) return text;
  return (text.starts_with('-') ? "./" : "") + engine::shellQuoted(text);
}

void readDatabase(const fs::path& path, ProgramTrace& trace, const Progress& progress) {
  Database database(path, progress);
  std::uint64_t events = 0;
  for (const std::string& table : database.unreadTables()) {
    const bool isLarge = file_size(path) > ProgramTrace::kMostEvents;
    if (isLarge
        && std::regex_search(table, std::regex("KIND_(CONCURRENT_KERNEL|KERNEL|MEMCPY|MEMSET|RUNTIME|DRIVER)$")))
      events += database.count(table);
  }
  if (events > ProgramTrace::kMostEvents) throw InputError("is over the limit of 200 million events");
  if (database.has("StringIds")) return readNsightSystems(database, trace);
  if (database.has("StringTable")) return readNvprof(database, trace);
  if (database.isCutOff()) throw InputError("is a database that is cut off before its list of tables");
  const bool isRocm = std::ranges::any_of(database.unreadTables(),
                                          [](const std::string& table) { return table.starts_with("rocpd_"); });
  throw InputError(isRocm ? "is rocprofv3's database; record with `rocprofv3 --output-format json` instead"
                          : "is an SQLite database, but not from Nsight Systems or nvprof");
}

/// Part of a job's progress.
Progress partOf(const Progress& whole, double from, double share) {
  return [=](double fraction) { whole(from + share * fraction); };
}

void readOne(const fs::path& path, ProgramTrace& trace, const Progress& progress,
             bool isInner = false) {  // NOLINT(misc-no-recursion)
  const auto [format, isPacked] = sniff(path);
  if (isInner && format != Format::Sqlite && format != Format::Capture)
    throw InputError("holds a profile that is not nvprof's");
  if (isPacked && (format == Format::Sqlite || format == Format::Capture)) {
    const engine::TemporaryFolder folder;
    TraceInput(path).copyTo(folder.path() / "unpacked", partOf(progress, 0, 0.3));
    return readOne(folder.path() / "unpacked", trace, partOf(progress, 0.3, 0.7), true);
  }
  switch (format) {
    case Format::Capture:
      return readCaptureAsTrace(path, trace, progress);
    case Format::Sqlite:
      return readDatabase(path, trace, progress);
    case Format::Json:
      return readJsonTrace(path, trace, progress);
    case Format::Xml: {
      const engine::TemporaryFolder folder;
      const std::vector<fs::path> parts = unpackSession(path, folder.path(), partOf(progress, 0, 0.2));
      const double share = 0.8 / static_cast<double>(parts.size());
      for (int part = 0; part < std::ssize(parts); ++part)
        readOne(parts[part], trace, partOf(progress, 0.2 + part * share, share), true);
      trace.format = "Visual Profiler";
      return;
    }
    case Format::NsightReport:
      throw InputError(fmt::format(
          "is in Nsight Systems' closed format; run `nsys export --type sqlite {}`, and open the .sqlite file",
          shellWord(path.string())));
    case Format::Utf16:
      throw InputError("is UTF-16 text; save it as UTF-8");
    case Format::Empty:
      throw InputError("is empty");
    case Format::Unknown:
      throw InputError("is not a capture, Chrome or rocprofv3 JSON, an Nsight Systems export or an nvprof profile");
  }
}

/// For each trace, the time on its own clock that becomes 0.
std::vector<std::int64_t> originsOf(const std::deque<ProgramTrace>& traces) {
  std::multimap<std::int64_t, std::pair<std::int64_t, std::size_t>> spans;
  for (std::size_t index = 0; index < traces.size(); ++index) {
    if (const auto extent = traces[index].extent())
      spans.insert({traces[index].baseNs + extent->startNs, {traces[index].baseNs + extent->endNs, index}});
  }
  std::vector<std::int64_t> origins(traces.size());
  TimeSpan together{0, INT64_MIN};
  for (const auto& [startNs, rest] : spans) {
    const auto [endNs, index] = rest;
    together = startNs > together.endNs ? TimeSpan{startNs, endNs}
                                        : TimeSpan{together.startNs, std::max(endNs, together.endNs)};
    origins[index] = together.startNs - traces[index].baseNs;
  }
  return origins;
}

/// Names alone, or numbered if any two are the same.
std::vector<std::string> namesOf(std::span<const fs::path> paths) {
  std::vector<std::string> names;
  for (const fs::path& path : paths) names.push_back(asUtf8(path.filename().string()));
  if (std::set(names.begin(), names.end()).size() == names.size()) return names;
  for (std::size_t index = 0; index < names.size(); ++index) names[index] += fmt::format(" #{}", index + 1);
  return names;
}

CaptureEnd importTraces(std::span<const fs::path> paths, const RecordVisitor& visit) {
  constexpr double kReading = 0.85;  // Of the whole time.
  double done = 0;
  std::uint64_t events = 1;
  TraceEmitter emitter([&](wire::Record&& record) {
    done += (1 - kReading) * record.activity().events().track_size() / static_cast<double>(events);
    if (!visit(std::move(record), done)) throw Cancelled();
  });
  const Progress progress = [&](double fraction) {
    if (!visit({}, done = fraction)) throw Cancelled();
  };
  std::deque<ProgramTrace> traces;
  std::vector<const ProgramTrace*> all;
  std::set<std::string> formats;
  const double share = kReading / static_cast<double>(paths.size());
  for (const fs::path& path : paths) {
    const auto number = static_cast<int>(traces.size());
    ProgramTrace& trace = traces.emplace_back(emitter.types(), number);
    try {
      readOne(path, trace, partOf(progress, number * share, share));
      if ((events += trace.size()) > ProgramTrace::kMostEvents + 1)
        throw InputError("brings these files over the limit of 200 million events");
    } catch (const InputError& predicate) {
      throw InputError(fmt::format("{} {}.", path.string(), predicate.what()));
    }
    if (trace.isCutOff && paths.size() > 1) trace.remarks.emplace_back("It is cut off.");
    all.push_back(&trace);
    formats.insert(trace.format);
  }
  const std::vector<std::int64_t> origins = originsOf(traces);
  const std::vector<std::string> names = namesOf(paths);
  wire::RunInfo run;
  run.set_title(fmt::format("{}", fmt::join(formats, ", ")));
  (*run.mutable_settings())["files"] = fmt::format("{}", fmt::join(names, "\n"));
  run.set_clock_origin_ns(origins[0] + traces[0].baseNs);
  emitter.begin(run, all);
  const auto labelOf = [&](std::size_t index) { return paths.size() > 1 ? names[index] + ": " : ""; };
  for (std::size_t index = 0; index < traces.size(); ++index)
    emitter.emitEvents(traces[index], origins[index], labelOf(index));
  emitter.emitKernels();
  for (std::size_t index = 0; index < traces.size(); ++index) emitter.emitRemarks(traces[index], labelOf(index));
  return std::ranges::any_of(traces, &ProgramTrace::isCutOff) ? CaptureEnd::CutOff : CaptureEnd::Whole;
}

std::optional<Sniffed> trySniffing(const fs::path& path) {
  try {
    return sniff(path);
  } catch (const InputError&) {
    return std::nullopt;  // Reading it will say why.
  }
}

bool isOneCapture(std::span<const fs::path> paths) {
  const std::optional<Sniffed> only = paths.size() == 1 ? trySniffing(paths[0]) : std::nullopt;
  return only && only->format == Format::Capture && !only->isPacked;
}

}  // namespace

bool looksLikeTrace(const fs::path& path) {
  if (engine::namesToml(path) || path.extension() == ".md") return false;  // They too may begin with a bracket.
  const std::optional<Sniffed> sniffed = trySniffing(path);
  if (sniffed && sniffed->format != Format::Unknown && sniffed->format != Format::Empty) return true;
  return std::set<fs::path>{".isobar", ".json", ".gz", ".sqlite", ".nvvp", ".nvprof", ".nsys-rep"}.contains(
      path.extension());
}

bool areProgramTraces(std::span<const fs::path> paths) {
  if (paths.empty() || !std::ranges::all_of(paths, looksLikeTrace)) return false;
  bool isTrace = true;
  if (isOneCapture(paths)) {
    readCapture(paths[0], [&](const wire::Record& first, double) {
      isTrace = isProgramTrace(first.run());
      return false;
    });
  }
  return isTrace;
}

CaptureEnd readTraces(std::span<const fs::path> paths, const RecordVisitor& visit) {
  const RecordVisitor unlessInterrupted = [&](wire::Record&& record, double fraction) {
    engine::throwIfInterrupted();
    return visit(std::move(record), fraction);
  };
  try {
    return isOneCapture(paths) ? readCapture(paths[0], unlessInterrupted) : importTraces(paths, unlessInterrupted);
  } catch (const Cancelled&) {
    return CaptureEnd::Cancelled;
  } catch (const std::bad_alloc&) {
    throw InputError(fmt::format("{} needs more memory than is free.", paths[0].string()));
  }
}

CaptureEnd loadTraces(std::span<const fs::path> paths, Recording& recording,
                      const std::function<bool(double)>& goesOn) {
  const CaptureEnd end = readTraces(paths, [&](wire::Record&& record, double fraction) {
    recording.apply(std::move(record));
    return goesOn(fraction);
  });
  if (end != CaptureEnd::Cancelled) recording.settle();
  return end;
}

}  // namespace isobar::profiler
