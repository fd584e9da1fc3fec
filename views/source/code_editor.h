#pragma once

#include <Qsci/qsciscintilla.h>

#include <QDateTime>

namespace isobar::views {

/// One file with C++ highlighting, in the palette's colours, and the compiler's messages under their lines.
class CodeEditor final : public QsciScintilla {
 public:
  CodeEditor();

  /// The file's bytes are kept as they are. Returns false if it cannot be read.
  bool load(const QString& path);
  /// Returns why it could not, or nothing. What another program has saved meanwhile is replaced only on a second try.
  QString save();
  /// Edits and all, it is from now on that file.
  void moveTo(const QString& path);

  /// Shows the lines of a log that are about this file: "FILE(LINE): ..." or "FILE, line LINE...". Returns how many.
  int annotateFrom(const QString& log);

 private:
  void changeEvent(QEvent* event) override;
  void applyPalette();

  QString path_;
  QDateTime fileTime_;
};

}  // namespace isobar::views
