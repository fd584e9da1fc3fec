#pragma once

#include <QThreadPool>
#include <functional>

namespace isobar::views {

/// Runs work off the GUI thread. Destroying it waits for work that has begun, and drops its result.
class Background final : public QObject {
 public:
  using Sequel = std::function<void()>;

  /// `fail` is given the message of whatever the work throws.
  explicit Background(std::function<void(const QString&)> fail) : fail_(std::move(fail)) {}
  ~Background() override { threads_.clear(); }

  /// What `work` returns is then called on the GUI thread.
  void run(std::function<Sequel()> work) {
    threads_.start([this, work = std::move(work)] {
      Sequel sequel;
      try {
        sequel = work();
      } catch (const std::bad_alloc&) {
        sequel = [this] { fail_(tr("There is not enough memory for that.")); };
      } catch (const std::exception& error) {
        sequel = [this, sentence = QString(error.what())] { fail_(sentence); };
      }
      QMetaObject::invokeMethod(this, std::move(sequel), Qt::QueuedConnection);
    });
  }

 private:
  std::function<void(const QString&)> fail_;
  QThreadPool threads_;
};

}  // namespace isobar::views
