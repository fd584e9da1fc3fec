#include "views/lesson/prose.h"

#include <QTextBlock>
#include <QTextDocument>
#include <QTextList>

namespace isobar::views {

QString htmlOf(const Passage& passage, const std::function<QString(const Mention&)>& figure) {
  QTextDocument document;
  document.setMarkdown(passage.markdown, QTextDocument::MarkdownNoHTML);
  QString html;
  for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
    html += block.textList() ? "<p>• " : "<p>";
    for (auto piece = block.begin(); !piece.atEnd(); ++piece) {
      const QTextCharFormat format = piece.fragment().charFormat();
      if (format.isImageFormat()) continue;
      QString words;
      for (const QChar letter : piece.fragment().text().toHtmlEscaped()) {
        const std::size_t mention = letter.unicode() - Passage::kFirstMention;
        words += mention < passage.mentions.size()
                     ? "<b>" + figure(passage.mentions[mention]).toHtmlEscaped().replace(' ', QChar::Nbsp) + "</b>"
                     : QString(letter);
      }
      if (format.fontFixedPitch()) words = "<code>" + words + "</code>";
      if (format.fontItalic()) words = "<i>" + words + "</i>";
      html += format.fontWeight() > QFont::Normal ? "<b>" + words + "</b>" : words;
    }
    html += "</p>";
  }
  return html;
}

}  // namespace isobar::views
