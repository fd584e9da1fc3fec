#pragma once

#include <QThreadPool>
#include <map>
#include <stop_token>

#include "profiler/capture/stream.pb.h"

namespace isobar::profiler {
class Recording;
}

namespace isobar::views {

/// Answers queries from the frames of a recording that no longer changes, on a background thread.
class StoredAnswers final : public QObject {
 public:
  using Receiver = std::function<void(const wire::Answer&)>;

  /// `receive` is called on this object's thread, and never once it is destroyed.
  StoredAnswers(const profiler::Recording& recording, Receiver receive);
  ~StoredAnswers() override;

  /// Cancels the asker's last, if that is unfinished.
  void ask(const wire::Query& query, std::int64_t shownStep);

 private:
  struct Material;

  std::unique_ptr<Material> material_;
  Receiver receive_;
  std::map<std::string, std::stop_source> jobs_;
  QThreadPool thread_;
};

}  // namespace isobar::views
