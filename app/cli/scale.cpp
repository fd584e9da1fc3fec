#include <fmt/core.h>
#include <unistd.h>

#include "app/cli/commands.h"
#include "app/cli/curves.h"
#include "app/cli/sample_capture.h"
#include "app/worker/studies.h"
#include "engine/core/error.h"
#include "engine/core/interrupts.h"
#include "profiler/trace/findings.h"

namespace isobar::app {

void scaleCommand(const WorkloadOptions& workload, int most, bool json) {
  if (!workload.output.empty()) engine::requireWritable(workload.output, workload.overwrite());
  wire::Study request;
  *request.mutable_run() = workload.request();
  request.set_most(most);
  profiler::Findings findings;
  const bool showsProgress = isatty(STDERR_FILENO) != 0;
  const auto isInterrupted = engine::catchInterrupts();
  const auto keep = [&](const wire::Record& record) {
    findings.apply(record);
    const wire::Curve& curve = record.curve();
    if (showsProgress) fmt::print(stderr, "{} {}, {}\033[K\r", *curve.x().rbegin(), curve.name(), curve.manner());
  };
  runStudy(request, keep, isInterrupted);
  if (showsProgress) fmt::print(stderr, "\033[K");
  if (isInterrupted()) throw engine::RunError("The study was interrupted.");

  const wire::Curve& first = findings.curves().front();
  Report report;
  report.json = {{"title", first.title()}, {"device", first.device().name()}};
  report.addLine(first.title());
  report.addLine(fmt::format("Live on {}. Each rank has one thread; a weak run grows with its count.",
                             deviceText(first.device())));
  describeCurves(findings.curves(), report);
  report.print(json);
  if (!workload.output.empty()) writeSampleCapture(workload, findings.records());
}

}  // namespace isobar::app
