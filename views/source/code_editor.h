#pragma once

#include <Qsci/qsciscintilla.h>

namespace isobar::views {

/// One file with C++ highlighting, in the palette's colours, and the compiler's messages under their lines.
class CodeEditor final : public QsciScintilla {
 public:
  CodeEditor();

  /// The file's bytes are kept as they are. Returns false if it cannot be read.
  bool load(const QString& path);
  /// Returns why it could not, or nothing.
  QString save();
  const QString& path() const { return path_; }

  /// Shows the lines of a log that are about this file: "FILE(LINE): ..." or "FILE, line LINE...". Returns how many.
  int annotateFrom(const QString& log);

 private:
  void changeEvent(QEvent* event) override;
  void applyPalette();

  QString path_;
};

}  // namespace isobar::views
