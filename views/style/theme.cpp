#include "views/style/theme.h"

#include <QApplication>
#include <QIconEngine>
#include <QLabel>
#include <QPainter>
#include <QProxyStyle>
#include <QSvgRenderer>
#include <QToolTip>
#include <array>

#include "profiler/trace/recording.h"

/// Resources in a static library must be named once, outside any namespace, for the linker to keep them.
static void loadIcons() { Q_INIT_RESOURCE(icons); }

namespace isobar::views {
namespace {

class TintedIcon final : public QIconEngine {
 public:
  explicit TintedIcon(QString path) : path_(std::move(path)) {}

  QIconEngine* clone() const override { return new TintedIcon(path_); }

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
    painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatioF(), mode, state));
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State) override {
    QPixmap image(size);
    image.fill(Qt::transparent);
    QPainter painter(&image);
    QSvgRenderer(path_).render(&painter);
    painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
    const auto group = mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active;
    painter.fillRect(image.rect(), QApplication::palette().color(group, QPalette::ButtonText));
    return image;
  }

 private:
  QString path_;
};

/// Fusion, without the rules that it draws between toolbars, and with narrower tabs.
class FlatStyle final : public QProxyStyle {
 public:
  FlatStyle() : QProxyStyle("Fusion") {}

  int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override {
    return metric == PM_TabBarTabHSpace ? 10 : QProxyStyle::pixelMetric(metric, option, widget);
  }

  void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                   const QWidget* widget) const override {
    if (element != CE_ToolBar) QProxyStyle::drawControl(element, option, painter, widget);
  }
};

}  // namespace

QPalette themePalette(bool dark) {
  const auto pick = [dark](QRgb inDark, QRgb inLight) { return QColor(dark ? inDark : inLight); };
  QPalette palette(pick(0x2b3039, 0xf4f5f7), pick(0x20242b, 0xeceef1));
  palette.setColor(QPalette::Base, pick(0x15181d, 0xffffff));
  palette.setColor(QPalette::AlternateBase, pick(0x1b1f26, 0xf5f6f8));
  palette.setColor(QPalette::Mid, pick(0x39404b, 0xd0d4da));
  palette.setColor(QPalette::Highlight, pick(0x3576b8, 0x2f74b5));
  palette.setColor(QPalette::HighlightedText, Qt::white);
  palette.setColor(QPalette::Link, pick(0x77b4f0, 0x1f62a3));
  palette.setColor(QPalette::LinkVisited, pick(0xf0a070, 0xb8500f));  // Warnings, and the time cursor.
  palette.setColor(QPalette::ToolTipBase, palette.color(QPalette::Button));
  palette.setColor(QPalette::PlaceholderText, pick(0x98a1ae, 0x5f6875));
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, pick(0xe3e6eb, 0x1d2127));
    palette.setColor(QPalette::Disabled, role, pick(0x6b7380, 0x9aa1ab));
  }
  return palette;
}

void applyTheme(bool dark) {
  loadIcons();
  const QPalette palette = themePalette(dark);
  if (!dynamic_cast<FlatStyle*>(QApplication::style())) QApplication::setStyle(new FlatStyle);
  QApplication::setPalette(palette);
  QToolTip::setPalette(palette);
}

QColor kernelColour(const profiler::Recording& recording, const std::string& name) {
  // Paul Tol's "light" scheme, with a violet in place of its grey; then stronger colours, for the physics.
  constexpr std::array<QRgb, 16> kColours{0x99ddff, 0xffaabb, 0xbbcc33, 0xb79be0, 0xaaaa00, 0x44bb99,
                                          0xeedd88, 0x77aadd, 0xee8866, 0xd9b38c, 0x33ccee, 0xccf2e6,
                                          0xe6e6ff, 0xe07fd0, 0xffb833, 0x7fd67f};
  const wire::KernelInfo* kernel = recording.kernel(name.ends_with("Rim") ? name.substr(0, name.size() - 3) : name);
  return kernel ? kColours[(kernel - recording.kernels().data()) % kColours.size()] : 0xb4bac4;
}

QIcon themedIcon(const QString& name) { return QIcon(new TintedIcon(":/icons/" + name + ".svg")); }

double lineWeight(const QWidget& widget) {
  return std::max(1.0, widget.font().pointSizeF() / QApplication::font().pointSizeF());
}

void describeControl(QWidget& control, const char* name, const QString& meaning) {
  control.setObjectName(name);
  control.setAccessibleName(meaning);
  control.setToolTip(meaning);
}

QLabel* plainLabel(Voice voice, const QString& text) {
  auto* label = new QLabel(text);
  label->setTextFormat(Qt::PlainText);
  if (voice == Voice::Quiet) label->setForegroundRole(QPalette::PlaceholderText);
  if (voice == Voice::Strong) {
    QFont font = label->font();
    font.setBold(true);
    label->setFont(font);
  }
  return label;
}

}  // namespace isobar::views
