#pragma once

#include "app/desktop/worker_process.h"
#include "views/model/side_job.h"

namespace isobar::app {

/// Gives a job a worker process for as long as it runs. Ending the job kills the worker.
inline void serveSideJob(views::SideJob& job, const QString& program) {
  auto* worker = new WorkerProcess(program);
  worker->setParent(&job);
  QObject::connect(&job, &views::SideJob::started, worker, [worker](const wire::Command& command) {
    worker->launch(command.has_climb());
    worker->send(command);
  });
  QObject::connect(&job, &views::SideJob::ended, worker, &WorkerProcess::abandon);
  QObject::connect(worker, &WorkerProcess::lost, &job, &views::SideJob::end);
  QObject::connect(worker, &WorkerProcess::received, &job, [&job](const wire::Record& record) {
    if (record.has_rung() || record.has_spread()) emit job.received(record);
    if (record.has_ended()) job.end(QString::fromStdString(record.ended()));
  });
}

}  // namespace isobar::app
