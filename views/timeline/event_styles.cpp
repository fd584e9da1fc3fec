#include "views/timeline/event_styles.h"

#include "profiler/trace/names.h"
#include "profiler/trace/rank_totals.h"
#include "views/model/labels.h"
#include "views/style/theme.h"

namespace isobar::views {

QColor eventColour(const profiler::Recording& recording, const wire::EventType& type) {
  // Paler than any kernel's.
  constexpr std::array<QRgb, 6> kSpanColours{0xc5ccd6, 0xb9d0d4, 0xc9d3bd, 0xd6cdbd, 0xd3c3cf, 0xbfc3dc};
  switch (type.kind()) {
    case wire::EventType::KERNEL:
    case wire::EventType::THREAD_SPAN:
      return profiler::isPacking(type) ? kPackingColour : kernelColour(recording, type.name());
    case wire::EventType::WAIT:
      return kWaitingColour;
    case wire::EventType::COPY:
    case wire::EventType::MEMSET:
      return type.name().starts_with("Copy to host") ? 0xb59468 : 0xd9c3a5;
    case wire::EventType::API_CALL:
      return 0x98a4b5;
    case wire::EventType::SPAN:
      return kSpanColours[std::hash<std::string>()(type.name()) % kSpanColours.size()];
    default:
      return kSpanColours[0];
  }
}

void EventStyles::suit(const profiler::Recording& recording, const QFont& font, double pixelRatio) {
  constexpr std::size_t kMostNames = 2000;
  recording_ = &recording;
  if (std::exchange(kernels_, recording.kernels().size()) != kernels_) colours_.clear();
  if (font == font_ && pixelRatio == pixelRatio_ && names_.size() < kMostNames) return;
  font_ = font;
  pixelRatio_ = pixelRatio;
  names_.clear();
  ellipsis_ = set("…");
}

QRgb EventStyles::findColour(std::uint32_t type) {
  colours_.resize(recording_->totals().types().size());
  return colours_[type] = eventColour(*recording_, recording_->totals().types()[type]).rgb();
}

EventStyles::Name EventStyles::set(const QString& words) const {
  QFont font = font_;
  font.setKerning(false);
  font.setStyleStrategy(QFont::StyleStrategy(QFont::NoSubpixelAntialias | QFont::PreferNoShaping));
  const QFontMetricsF metrics(font);
  Name name;
  double width = 0;
  for (const QChar letter : words) name.edges.push_back(width += metrics.horizontalAdvance(letter));
  name.picture = QImage(qCeil((width + 1) * pixelRatio_), qCeil(metrics.height() * pixelRatio_),
                        QImage::Format_ARGB32_Premultiplied);
  name.picture.setDevicePixelRatio(pixelRatio_);
  name.picture.fill(Qt::transparent);
  QPainter painter(&name.picture);
  painter.setFont(font);
  painter.setPen(kInkOnColour);
  painter.drawText(QPointF(0, metrics.ascent()), words);
  return name;
}

void EventStyles::drawName(QPainter& painter, std::uint32_t type, const QRectF& box) {
  constexpr int kMostLetters = 90;
  const wire::EventType& event = recording_->totals().types()[type];
  const auto [entry, isNew] = names_.try_emplace(event.name());
  if (isNew) {
    const QString words = text(profiler::readableName(event)).simplified();
    entry->second = set(words.size() > kMostLetters ? words.left(kMostLetters) + "…" : words);
  }
  const auto& [picture, edges] = entry->second;
  const QPointF corner(box.left(), std::round(box.center().y() - picture.deviceIndependentSize().height() / 2));
  if (edges.empty() || edges.back() <= box.width()) return painter.drawImage(corner, picture);
  const auto fitting = std::ranges::upper_bound(edges, box.width() - ellipsis_.edges.back());
  if (fitting == edges.begin()) return;
  const double width = std::round(*std::prev(fitting));
  painter.drawImage(corner, picture, QRectF(0, 0, width * pixelRatio_, picture.height()));
  painter.drawImage(corner + QPointF(width, 0), ellipsis_.picture);
}

}  // namespace isobar::views
