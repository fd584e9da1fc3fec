#include "views/field/time_means.h"

#include "views/model/labels.h"

namespace isobar::views {

void TimeMeans::want(const std::vector<profiler::SliceId>& slices, double skip) {
  const profiler::Recording& recording = model_.recording();
  if (means_.empty() || recording.status().state() != wire::Status::RUNNING) lastStep_ = recording.furthestStep();
  const auto firstStep = static_cast<std::int64_t>(skip * static_cast<double>(lastStep_));
  std::erase_if(means_, [&](const auto& entry) {
    const wire::Query& asked = entry.second.answer.query();
    if (std::ranges::count(slices, entry.first) > 0 && asked.first_step() == firstStep
        && asked.last_step() == lastStep_)
      return false;
    wire::Query withdrawal;
    withdrawal.set_asker(asked.asker());
    model_.ask(withdrawal);
    return true;
  });
  for (const profiler::SliceId slice : slices) {
    if (means_.contains(slice)) continue;
    wire::Query& query = *means_[slice].answer.mutable_query();
    query.set_asker("map mean " + std::to_string(slice.field) + " " + std::to_string(slice.level));
    query.set_kind(wire::Query::TIME_MEAN);
    query.mutable_slice()->set_field(slice.field);
    query.mutable_slice()->set_level(slice.level);
    query.set_first_step(firstStep);
    query.set_last_step(lastStep_);
    model_.ask(query);
  }
}

bool TimeMeans::take(const wire::Answer& answer) {
  const auto found = means_.find({answer.query().slice().field(), answer.query().slice().level()});
  if (found == means_.end() || found->second.answer.query().asker() != answer.query().asker()) return false;
  Mean& mean = found->second;
  mean.answer = answer;
  auto frame = std::make_shared<wire::FieldFrame>();
  frame->mutable_values()->Swap(mean.answer.mutable_values());
  if (answer.progress() >= 1 && answer.refusal().empty()) mean.frame = std::move(frame);
  return true;
}

Frames TimeMeans::frames() const {
  Frames complete;
  for (const auto& [slice, mean] : means_) {
    if (mean.frame) complete[slice] = mean.frame;
  }
  return complete;
}

double TimeMeans::progress() const {
  double sum = 0;
  for (const auto& [slice, mean] : means_) sum += mean.answer.refusal().empty() ? mean.answer.progress() : 1;
  return means_.empty() ? 1 : sum / static_cast<double>(means_.size());
}

QStringList TimeMeans::refusals() const {
  QStringList sentences;
  for (const auto& [slice, mean] : means_) {
    if (!mean.answer.refusal().empty()) sentences << text(mean.answer.refusal());
  }
  return sentences;
}

QString TimeMeans::describe(profiler::SliceId slice) const {
  const wire::Answer& answer = means_.at(slice).answer;
  const wire::RunInfo& run = model_.recording().run();
  return RunModel::tr("Mean of %1 times, %2 to %3")
      .arg(QString::number(answer.samples()), momentLabel(run, answer.first_step()),
           momentLabel(run, answer.last_step()));
}

}  // namespace isobar::views
