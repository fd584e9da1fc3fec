#include "views/model/stored_answers.h"

#include "profiler/inspect/stored_answer.h"
#include "profiler/trace/recording.h"

namespace isobar::views {

struct StoredAnswers::Material {
  wire::RunInfo run;
  profiler::FrameStore frames;  // The frames themselves are shared, not copied.
  std::optional<profiler::Geometry> geometry;
};

StoredAnswers::StoredAnswers(const profiler::Recording& recording, Receiver receive)
    : material_(new Material{recording.run(), recording.frames()}), receive_(std::move(receive)) {
  if (recording.mesh()) material_->geometry.emplace(recording.mesh());
  thread_.setMaxThreadCount(1);
}

StoredAnswers::~StoredAnswers() {
  for (auto& [asker, job] : jobs_) job.request_stop();
}

void StoredAnswers::ask(const wire::Query& query, std::int64_t shownStep) {
  std::exchange(jobs_[query.asker()], {}).request_stop();
  if (query.kind() == wire::Query::NONE) return;
  thread_.start([=, this, stop = jobs_[query.asker()].get_token()] {
    if (stop.stop_requested()) return;
    auto answer = profiler::answerFromFrames(query, material_->run, material_->frames,
                                             material_->geometry ? &*material_->geometry : nullptr, shownStep,
                                             [&] { return stop.stop_requested(); });
    if (!answer) return;
    QMetaObject::invokeMethod(
        this, [this, done = std::move(*answer)] { receive_(done); }, Qt::QueuedConnection);
  });
}

}  // namespace isobar::views
