#include "app/cli/sample_capture.h"

#include "app/worker/request.h"
#include "profiler/capture/capture_file.h"
#include "profiler/trace/recording.h"

namespace isobar::app {

void writeSampleCapture(const WorkloadOptions& workload, std::vector<wire::Record> findings) {
  profiler::Session session = openSession(workload.request(), {.keepHistory = false, .expectCounters = false});
  profiler::Recording recording;
  for (wire::Record& record : session.opening()) {
    if (!record.has_mesh() || !workload.noFields) recording.apply(std::move(record));
  }
  session.advance(3);
  wire::Slice slice;
  for (; !workload.noFields && slice.field() < (session.hasState() ? 1 : session.info().fields_size());
       slice.set_field(slice.field() + 1))
    recording.apply(session.frame(slice, session.step()));
  recording.apply(session.takeActivity());
  for (wire::Record& record : findings) recording.apply(std::move(record));
  profiler::CaptureWriter capture(workload.output, workload.overwrite());
  recording.save(capture);
  capture.finish();
}

}  // namespace isobar::app
