#include "views/lesson/lesson.h"

#include <QRegularExpression>
#include <QStringDecoder>

#include "engine/core/error.h"
#include "engine/core/user_files.h"
#include "views/lesson/cue_reader.h"
#include "views/lesson/figures.h"
#include "views/model/labels.h"

namespace isobar::views {
namespace {

constexpr std::size_t kMostLessonBytes = 1 << 20;
constexpr int kMostSteps = 500;
constexpr std::size_t kMostMentions = 100;

/// Takes a file's lines in turn.
class LessonReader {
 public:
  explicit LessonReader(const std::filesystem::path& path) : lesson_{path} {}

  void take(const QByteArray& bytes) {
    ++line_;
    QStringDecoder decoder(QStringDecoder::Utf8, QStringDecoder::Flag::Stateless);
    const QString words = decoder(bytes);
    if (decoder.hasError() || words.contains(QChar(0))) throw mistake("this is not UTF-8 text");
    const QString bare = words.trimmed().replace(QChar::Nbsp, ' ');
    if (fenceLine_ > 0) return bare.startsWith("```") ? closeBlock() : void(block_ += bare + '\n');
    static const QRegularExpression kFormatLine(R"(^<!-- *format *= *(\S+?) *-->$)");
    if (const auto format = kFormatLine.match(bare); format.hasMatch()) {
      if (format.captured(1) != "1")
        throw engine::otherFormat(lesson_.path.string(), format.captured(1).toStdString(), 1);
      return;
    }
    if (bare.startsWith("```")) return openBlock(bare.mid(3).trimmed());
    if (bare.startsWith("## ")) return beginStep(bare.mid(3).trimmed());
    if (bare.startsWith("# ")) {
      if (!lesson_.title.isEmpty()) throw mistake("a lesson has one title; a step begins with ##");
      lesson_.title = bare.mid(2).trimmed();
    } else if (bare.startsWith("##")) {
      throw mistake("a step begins with two # and a space");
    } else if (lesson_.beats.empty()) {
      lesson_.summary = (lesson_.summary + ' ' + bare).trimmed();
    } else {
      takeText(bare);
    }
  }

  Lesson finish() {
    if (fenceLine_ > 0) throw mistake("this block is never closed with ```", fenceLine_);
    if (lesson_.beats.empty()) throw mistake("the lesson has no step; each begins with ## and its title");
    endStep();
    return std::move(lesson_);
  }

 private:
  QString place(int line) const { return text(lesson_.path.string()) + ", line " + QString::number(line); }
  engine::InputError mistake(const QString& what, int line = 0) const {
    return engine::InputError((place(line > 0 ? line : line_) + ": " + what + ".").toStdString());
  }
  Beat& beat() { return lesson_.beats.back(); }
  bool isAnswering() const {
    return !lesson_.beats.back().passages.empty() && lesson_.beats.back().passages.front().isQuestion;
  }

  void beginStep(const QString& title) {
    if (lesson_.title.isEmpty()) throw mistake("the lesson's own title, after one #, must come first");
    Beat next{.title = title, .cue = {.place = place(line_)}};
    if (!lesson_.beats.empty()) {
      endStep();
      next.step = beat().step + 1;
      next.cue.recording = beat().cue.recording;
      next.cue.run = beat().cue.run;
    }
    if (next.step == kMostSteps) throw mistake(QString("a lesson has at most %1 steps").arg(kMostSteps));
    lesson_.beats.push_back(std::move(next));
    hasBlock_ = false;
    isParagraphOver_ = true;
  }

  void endStep() {
    requireCoherent(beat().cue);
    if (questionLine_ > 0 && (!isAnswering() || beat().passages.size() < 2))
      throw mistake("this question has no answer after it", questionLine_);
    questionLine_ = 0;
  }

  /// The answer's beat starts as the question's.
  void beginAnswer() {
    if (questionLine_ == 0 || isAnswering()) return;
    requireCoherent(beat().cue);
    Beat answer = beat();
    answer.passages = {beat().passages.back()};
    answer.cue.place = place(line_);
    answer.cue.fromDay.reset();
    answer.cue.watch.clear();
    lesson_.beats.push_back(std::move(answer));
    hasBlock_ = false;
  }

  void openBlock(const QString& language) {
    if (lesson_.beats.empty()) throw mistake("a block belongs to a step, which begins with ##");
    if (!language.isEmpty() && language.toLower() != "toml")
      throw mistake("a lesson's blocks are toml, and set up the step");
    beginAnswer();
    if (std::exchange(hasBlock_, true)) throw mistake("a step has one block, and one more after its question");
    fenceLine_ = line_;
    block_.clear();
  }

  void closeBlock() {
    beat().cue.place = place(fenceLine_);
    readCue(beat().cue, block_, lesson_.path, std::exchange(fenceLine_, 0));
    isParagraphOver_ = true;
  }

  void takeText(const QString& bare) {
    const bool startsParagraph = std::exchange(isParagraphOver_, bare.isEmpty());
    if (bare.isEmpty()) return;
    const bool isQuoted = bare.startsWith('>');
    if (isQuoted && isAnswering()) throw mistake("a step has one question");
    if (!isQuoted && startsParagraph) beginAnswer();
    std::vector<Passage>& columns = beat().passages;
    if (isQuoted && questionLine_ == 0) {
      if (columns.empty()) throw mistake("a question comes after some text");
      questionLine_ = line_;
      if (columns.size() == 2) joinColumns();
      columns.push_back({.isQuestion = true});
    } else if (startsParagraph && columns.size() < 2) {
      columns.emplace_back();
    }
    append(columns.back(), (startsParagraph ? "\n" : "") + bare.mid(isQuoted ? 1 : 0) + '\n');
  }

  void joinColumns() {
    std::vector<Passage>& columns = beat().passages;
    for (const QChar letter : columns[1].markdown) {
      const bool isMention =
          letter.unicode() >= Passage::kFirstMention && letter.unicode() < Passage::kFirstMention + kMostMentions;
      columns[0].markdown +=
          isMention ? QChar(static_cast<int>(letter.unicode() + columns[0].mentions.size())) : letter;
    }
    columns[0].mentions.insert(columns[0].mentions.end(), columns[1].mentions.begin(), columns[1].mentions.end());
    columns.pop_back();
  }

  void append(Passage& passage, const QString& words) const {
    static const QRegularExpression kPieces(R"(`[^`]*`|\\.|\{([^{}]*)\}|\{|[^`\\{]+|.)",
                                            QRegularExpression::DotMatchesEverythingOption);
    static const QRegularExpression kPrivate("[\\x{e000}-\\x{f8ff}]");
    for (const QRegularExpressionMatch& piece : kPieces.globalMatch(words)) {
      if (piece.captured() == "{") throw mistake("a figure needs its } on the same line; write \\{ for a plain brace");
      if (!piece.hasCaptured(1)) {
        passage.markdown += piece.captured().replace(kPrivate, QString(QChar::ReplacementCharacter));
        continue;
      }
      if (passage.isQuestion)
        throw mistake("a question stays on show while the data change, so it cannot hold a figure");
      if (passage.mentions.size() == kMostMentions)
        throw mistake(QString("a step mentions at most %1 figures").arg(kMostMentions));
      const QStringList parts = piece.captured(1).simplified().split(' ');
      const Mention mention{parts.front(), parts.mid(1), place(line_)};
      requireKnown(mention);
      passage.markdown += QChar(static_cast<int>(Passage::kFirstMention + passage.mentions.size()));
      passage.mentions.push_back(mention);
    }
  }

  Lesson lesson_;
  int line_ = 0;
  int fenceLine_ = 0;
  int questionLine_ = 0;
  QString block_;
  bool hasBlock_ = false;
  bool isParagraphOver_ = true;
};

}  // namespace

Lesson readLesson(const std::filesystem::path& path) {
  LessonReader reader(path);
  QByteArray bytes = QByteArray::fromStdString(engine::readFile(path, kMostLessonBytes));
  for (const QByteArray& line : bytes.replace("\r\n", "\n").replace('\r', '\n').split('\n')) reader.take(line);
  return reader.finish();
}

}  // namespace isobar::views
