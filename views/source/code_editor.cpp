#include "views/source/code_editor.h"

#include <Qsci/qscilexercpp.h>

#include <QApplication>
#include <QFileInfo>
#include <QFontDatabase>
#include <QRegularExpression>
#include <QSaveFile>

namespace isobar::views {
namespace {

constexpr int kMessageStyle = 200;

class CudaLexer final : public QsciLexerCPP {
 public:
  using QsciLexerCPP::QsciLexerCPP;

  const char* keywords(int set) const override {
    return set != 2
               ? QsciLexerCPP::keywords(set)
               : "__global__ __device__ __host__ __shared__ __constant__ __restrict__ __launch_bounds__ __syncthreads "
                 "threadIdx blockIdx blockDim gridDim constexpr size_t ISOBAR_HD ISOBAR_UNROLL";
  }
};

}  // namespace

CodeEditor::CodeEditor() {
  setUtf8(true);
  setLexer(new CudaLexer(this));
  SendScintilla(SCI_SETPROPERTY, "lexer.cpp.track.preprocessor", "0");  // Tunables are defined elsewhere.
  SendScintilla(SCI_SETENDATLASTLINE, 0UL);
  setFrameShape(NoFrame);
  setAutoIndent(true);
  setIndentationsUseTabs(false);
  setTabWidth(2);
  setMarginLineNumbers(0, true);
  setMarginWidth(1, 4);
  setScrollWidth(1);
  setScrollWidthTracking(true);
  setAnnotationDisplay(AnnotationBoxed);
  applyPalette();
}

void CodeEditor::applyPalette() {
  const QPalette colours = QApplication::palette();
  QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
  font.setPointSizeF(QApplication::font().pointSizeF());
  QsciLexer& styles = *lexer();
  styles.setDefaultPaper(colours.color(QPalette::Base));
  styles.setPaper(colours.color(QPalette::Base));
  styles.setColor(colours.color(QPalette::Text));
  styles.setFont(font);
  for (const int style : {QsciLexerCPP::Comment, QsciLexerCPP::CommentLine, QsciLexerCPP::CommentDoc,
                          QsciLexerCPP::CommentLineDoc, QsciLexerCPP::PreProcessor}) {
    styles.setColor(colours.color(QPalette::PlaceholderText), style);
  }
  for (const int style : {QsciLexerCPP::Keyword, QsciLexerCPP::KeywordSet2})
    styles.setColor(colours.color(QPalette::Link), style);
  for (const int style : {QsciLexerCPP::Number, QsciLexerCPP::DoubleQuotedString})
    styles.setColor(colours.color(QPalette::LinkVisited), style);
  setCaretForegroundColor(colours.color(QPalette::Text));
  setSelectionBackgroundColor(colours.color(QPalette::Mid));
  resetSelectionForegroundColor();
  setMarginsBackgroundColor(colours.color(QPalette::AlternateBase));
  setMarginsForegroundColor(colours.color(QPalette::PlaceholderText));
  setMarginsFont(font);
  setMarginWidth(0, "88888");
  SendScintilla(SCI_STYLESETFORE, kMessageStyle, colours.color(QPalette::LinkVisited));
  SendScintilla(SCI_STYLESETBACK, kMessageStyle, colours.color(QPalette::AlternateBase));
}

void CodeEditor::changeEvent(QEvent* event) {
  QsciScintilla::changeEvent(event);
  if (event->type() == QEvent::PaletteChange) applyPalette();
}

bool CodeEditor::load(const QString& path) {
  moveTo(path);
  QFile file(path);
  if (!file.open(QIODevice::ReadOnly) || !read(&file)) return false;
  setModified(false);
  return true;
}

void CodeEditor::moveTo(const QString& path) {
  path_ = path;
  fileTime_ = QFileInfo(path).lastModified();
}

QString CodeEditor::save() {
  if (const QDateTime now = QFileInfo(path_).lastModified(); now.isValid() && std::exchange(fileTime_, now) != now)
    return tr("Another program has changed %1; save again to replace it.").arg(QFileInfo(path_).fileName());
  QSaveFile file(path_);
  if (!file.open(QIODevice::WriteOnly) || !write(&file) || !file.commit())
    return tr("Cannot write %1: %2.").arg(path_, file.errorString());
  moveTo(path_);
  setModified(false);
  return {};
}

int CodeEditor::annotateFrom(const QString& log) {
  clearAnnotations();
  const QRegularExpression message(
      "(?:^|/)" + QRegularExpression::escape(QFileInfo(path_).fileName()) + R"((?:\((\d+)\):|, line (\d+)[,:]) (.*)$)",
      QRegularExpression::MultilineOption);
  std::map<int, QStringList> byLine;
  for (const QRegularExpressionMatch& match : message.globalMatch(log))
    byLine[(match.captured(1) + match.captured(2)).toInt() - 1] << match.captured(3);
  for (const auto& [line, messages] : byLine) annotate(line, messages.join('\n'), kMessageStyle);
  const int halfAScreen = static_cast<int>(SendScintilla(SCI_LINESONSCREEN)) / 2;
  if (!byLine.empty()) setFirstVisibleLine(std::max(0, byLine.begin()->first - halfAScreen));
  return static_cast<int>(byLine.size());
}

}  // namespace isobar::views
