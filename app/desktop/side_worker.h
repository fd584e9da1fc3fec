#pragma once

#include "app/desktop/worker_process.h"
#include "views/model/side_job.h"

namespace isobar::app {

/// Gives a job a worker process for as long as it runs, on one rank of the same place as `beside`. Ending the job kills
/// the worker.
inline void serveSideJob(views::SideJob& job, const QString& program, const WorkerProcess& beside) {
  auto* worker = new WorkerProcess(program);
  worker->setParent(&job);
  QObject::connect(&job, &views::SideJob::started, worker, [worker, &beside](const wire::Command& command) {
    Placement place = beside.placement();
    place.ranks = 1;
    worker->place(place);
    worker->launch(!command.has_twin());
    worker->send(command);
  });
  QObject::connect(&job, &views::SideJob::ended, worker, &WorkerProcess::abandon);
  QObject::connect(worker, &WorkerProcess::lost, &job, &views::SideJob::end);
  QObject::connect(worker, &WorkerProcess::received, &job, [&job](const wire::Record& record) {
    if (record.has_rung() || record.has_spread() || record.has_curve()) emit job.received(record);
    if (record.has_ended()) job.end(QString::fromStdString(record.ended()));
  });
}

}  // namespace isobar::app
