#include "views/timeline/search_bar.h"

#include "profiler/trace/names.h"
#include "views/model/labels.h"
#include "views/style/theme.h"
#include "views/timeline/timeline_plot.h"

namespace isobar::views {
namespace {

class SearchBar final : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(SearchBar)

 public:
  SearchBar(RunModel& model, TimelinePlot& plot) : model_(model), plot_(plot) {
    describeControl(*field_, "search",
                    tr("Find events by name (/). Enter goes to the next, and Shift+Enter to the one before."));
    field_->setPlaceholderText(tr("Find"));
    field_->setClearButtonEnabled(true);
    field_->setMinimumWidth(3 * fontMetrics().height());
    field_->setMaximumWidth(18 * fontMetrics().height());
    count_->setObjectName("searchCount");
    count_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    count_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 2, 0, 2);
    layout->setSpacing(4);
    layout->addWidget(count_, 1);
    layout->addWidget(field_, 2);
    for (const bool isForward : {false, true}) {
      auto* action =
          new QAction(themedIcon(isForward ? "next" : "back"), isForward ? tr("Find next") : tr("Find previous"), this);
      action->setObjectName(isForward ? "findNext" : "findPrevious");
      action->setShortcut(isForward ? QKeySequence(Qt::Key_F3) : QKeySequence(Qt::SHIFT | Qt::Key_F3));
      connect(action, &QAction::triggered, this, [this, isForward] { go(isForward); });
      auto* button = new QToolButton;
      button->setDefaultAction(action);
      button->setAutoRaise(true);
      layout->addWidget(buttons_[isForward ? 1 : 0] = button);
    }
    addAction(tr("Find in the timeline"), Qt::Key_Slash, this, [this] {
      field_->setFocus();
      field_->selectAll();
    });
    connect(field_, &QLineEdit::textChanged, this, [this] {
      exactName_.clear();
      match();
      plot_.refresh();
    });
    connect(&model, &RunModel::eventsWanted, this, [this](const QString& shown, const std::string& name) {
      field_->setText(shown);
      field_->setCursorPosition(0);
      exactName_ = name;
      match();
      go(true);
    });
    connect(&model, &RunModel::changed, this, [this](int changes) {
      if (changes & RunModel::Run) field_->clear();
      if (changes & RunModel::Activity) match();
    });
    match();
  }

 private:
  void match() {
    const profiler::Totals& totals = model_.recording().totals();
    const QString wanted = field_->text().trimmed();
    std::vector<bool>& matches = plot_.lanes().matches;
    matches = wanted.isEmpty() ? std::vector<bool>() : profiler::typesNamed(totals, wanted.toStdString());
    std::uint64_t count = 0;
    for (std::size_t type = 0; type < matches.size(); ++type) {
      if (!exactName_.empty()) matches[type] = totals.types()[type].name() == exactName_;
      count += matches[type] ? totals.ofType(type).count : 0;
    }
    count_->setText(wanted.isEmpty() ? "" : tr("%1 found").arg(count));
    for (QToolButton* button : buttons_) {
      button->setVisible(!wanted.isEmpty());
      button->defaultAction()->setEnabled(count > 0);
    }
  }

  /// From the highlighted event if it is in view, and otherwise from the view's edge. It goes round at the end.
  void go(bool isForward) {
    const LaneLayer& lanes = plot_.lanes();
    const profiler::TimeSpan view = lanes.view();
    profiler::EventPlace from{isForward ? view.startNs - 1 : view.endNs + 1};
    if (const auto& hit = lanes.highlighted;
        hit && hit->event.endNs >= view.startNs && hit->event.startNs <= view.endNs)
      from = hit->place;
    auto found = profiler::findEvent(model_.recording(), lanes.matches, from, isForward);
    if (!found)
      found = profiler::findEvent(model_.recording(), lanes.matches, {isForward ? INT64_MIN : INT64_MAX}, isForward);
    if (found) plot_.reveal(*found);
  }

  void keyPressEvent(QKeyEvent* event) override {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
      return go(!(event->modifiers() & Qt::ShiftModifier));
    if (event->key() != Qt::Key_Escape) return QWidget::keyPressEvent(event);
    field_->clear();
    plot_.setFocus();
  }

  RunModel& model_;
  TimelinePlot& plot_;
  QLineEdit* field_ = new QLineEdit;
  QLabel* count_ = plainLabel(Voice::Quiet);
  std::array<QToolButton*, 2> buttons_{};
  std::string exactName_;
};

}  // namespace

QWidget* makeSearchBar(RunModel& model, TimelinePlot& plot) { return new SearchBar(model, plot); }

}  // namespace isobar::views
