#include "engine/fields/data_set.h"

#include <fmt/format.h>

#include <list>
#include <map>

#include "engine/core/error.h"
#include "engine/fields/file_field.h"
#include "engine/fields/level_axis.h"
#include "engine/fields/naming.h"

namespace isobar::engine::fields {
namespace {

/// A field's part of one file.
struct Piece {
  std::size_t file = 0;
  Layout layout;
};

struct Record {
  std::size_t piece = 0;
  std::size_t index = 0;
};

struct Field {
  FieldInfo info;
  std::vector<Piece> pieces;
  std::map<double, Record> records;  ///< By time; empty for a constant field, which is its first piece.
};

class DataSet final : public FieldSource {
 public:
  DataSet(std::vector<std::filesystem::path> files, std::shared_ptr<const Grid> grid, std::string title)
      : files_(std::move(files)) {
    contents_ = {.title = std::move(title), .grid = std::move(grid)};
    for (std::size_t file = 0; file < files_.size(); ++file) addFile(file);
    if (fields_.empty()) {
      if (files_[0] != contents_.grid->path) throw InputError(fmt::format("{} holds no fields.", files_[0].string()));
      return;
    }
    if (!firstTimed_) numberFiles();
    addTerrain();
    complete();
  }

  std::vector<double> read(const Selection& selection) override {
    const Field& field = fields_.at(selection.field);
    const Grid& grid = *contents_.grid;
    Record record;
    if (!field.records.empty()) {
      const auto found = field.records.find(contents_.times.seconds.at(selection.time));
      const std::size_t places = (field.info.isOnCorners ? grid.corners : grid.cells).sources.size();
      if (found == field.records.end())
        return std::vector<double>(selection.levels * (selection.place ? 1 : places), NAN);
      record = found->second;
    }
    Selection inFile = selection;
    inFile.time = record.index;
    const Piece& piece = field.pieces[record.piece];
    return readField(open(piece.file), grid, piece.layout, inFile);
  }

 private:
  /// Valid until the next call.
  const NetcdfFile& open(std::size_t file) {
    constexpr std::size_t kMostOpen = 4;
    const auto found = std::ranges::find(open_, files_[file], &NetcdfFile::path);
    if (found == open_.end()) {
      open_.emplace_front(files_[file]);
    } else {
      open_.splice(open_.begin(), open_, found);
    }
    if (open_.size() > kMostOpen) open_.pop_back();
    return open_.front();
  }

  void addFile(std::size_t file) {
    FileFields found = fieldsIn(open(file), *contents_.grid);
    leftOut_.insert(found.leftOut.begin(), found.leftOut.end());
    for (FileField& own : found.fields) {
      Field& field = fieldFor(own.info, file);
      // Of a field that never changes, one copy is enough.
      if (!own.times && !found.times.empty() && !field.pieces.empty()) continue;
      field.pieces.push_back({file, std::move(own.layout)});
      if (own.times) addRecords(field, found.times[*own.times], file);
    }
  }

  Field& fieldFor(const FieldInfo& info, std::size_t file) {
    const auto [number, isNew] = numbers_.try_emplace(info.name, fields_.size());
    if (isNew) return fields_.emplace_back(Field{info});
    Field& field = fields_[number->second];
    const auto refuse = [&](const std::string& what) {
      return InputError(fmt::format("{} has other {} in {} than in {}.", info.name, what, files_[file].string(),
                                    files_[field.pieces[0].file].string()));
    };
    if (info.isOnCorners != field.info.isOnCorners) throw refuse("places");
    if (!areSameLevels(info.levels, field.info.levels)) throw refuse("levels");
    if (!areSameUnits(info.unit, field.info.unit))
      throw refuse(fmt::format("units ({}, not {})", info.unit, field.info.unit));
    return field;
  }

  void addRecords(Field& field, const TimeAxis& axis, std::size_t file) {
    TimeAxis& all = contents_.times;
    if (!firstTimed_) {
      firstTimed_ = file;
      all = {.kind = axis.kind, .calendar = axis.calendar, .remark = axis.remark};
    }
    if (axis.kind != all.kind || !shareInstants(axis.calendar, all.calendar)) {
      const auto kindOf = [](const TimeAxis& times) {
        return times.kind == TimeAxis::Kind::Dated     ? fmt::format("the {} calendar", calendarName(times.calendar))
               : times.kind == TimeAxis::Kind::Elapsed ? "times without dates"
                                                       : "no times";
      };
      throw InputError(fmt::format("{} has {} and {} has {}, so they cannot be put in order.", files_[file].string(),
                                   kindOf(axis), files_[*firstTimed_].string(), kindOf(all)));
    }
    for (std::size_t index = 0; index < axis.seconds.size(); ++index) {
      if (std::isnan(axis.seconds[index])) continue;
      const double time = axis.kind == TimeAxis::Kind::Numbered ? static_cast<double>(field.records.size())
                                                                : std::round(1000 * axis.seconds[index]) / 1000;
      if (!field.records.insert_or_assign(time, Record{field.pieces.size() - 1, index}).second) repeated_.insert(time);
    }
  }

  /// Where no file has times, each file of a field is one record.
  void numberFiles() {
    for (Field& field : fields_) {
      for (std::size_t piece = 0; field.pieces.size() > 1 && piece < field.pieces.size(); ++piece)
        field.records[static_cast<double>(piece)] = {piece};
    }
  }

  /// It is usually kept with the mesh.
  void addTerrain() {
    const auto isTerrain = [](const auto& field) { return field.info.standardName == "surface_altitude"; };
    const Grid& grid = *contents_.grid;
    if (std::ranges::count(files_, grid.path) > 0 || std::ranges::any_of(fields_, isTerrain)) return;
    files_.push_back(grid.path);
    const std::vector<FileField> own = fieldsIn(open(files_.size() - 1), grid).fields;
    const auto terrain = std::ranges::find_if(own, isTerrain);
    if (terrain != own.end() && !numbers_.contains(terrain->info.name))
      fields_.push_back({terrain->info, {{files_.size() - 1, terrain->layout}}});
  }

  void complete() {
    std::set<double> times;
    for (Field& field : fields_) {
      field.info.isConstant = field.records.empty();
      for (const auto& [time, record] : field.records) times.insert(time);
    }
    contents_.times.seconds.assign(times.begin(), times.end());
    const auto first = std::ranges::max_element(fields_, {}, [](const Field& field) { return interestOf(field.info); });
    std::rotate(fields_.begin(), first, first + 1);
    std::map<std::string, int> labels;
    for (const Field& field : fields_) ++labels[field.info.label];
    for (const Field& field : fields_) {
      FieldInfo& info = contents_.fields.emplace_back(field.info);
      if (labels[info.label] > 1) info.label += fmt::format(" ({})", info.name);
    }

    std::vector<std::string>& remarks = contents_.remarks;
    if (!contents_.times.remark.empty()) remarks.push_back(plainText(contents_.times.remark));
    if (!repeated_.empty()) {
      remarks.push_back(fmt::format("{} of the times occur{} more than once; the last record of each is used.",
                                    repeated_.size(), repeated_.size() == 1 ? "s" : ""));
    }
    if (!leftOut_.empty()) {
      remarks.push_back(fmt::format("Left out, as not on cells or corners or of too many dimensions: {}.",
                                    fmt::join(leftOut_, ", ")));
    }
  }

  std::vector<std::filesystem::path> files_;
  std::list<NetcdfFile> open_;  // The last used is first.
  std::vector<Field> fields_;

  // Used while opening.
  std::map<std::string, std::size_t> numbers_;
  std::optional<std::size_t> firstTimed_;
  std::set<double> repeated_;
  std::set<std::string> leftOut_;
};

}  // namespace

std::unique_ptr<FieldSource> openDataSet(std::vector<std::filesystem::path> files, std::shared_ptr<const Grid> grid,
                                         std::string title) {
  return std::make_unique<DataSet>(std::move(files), std::move(grid), std::move(title));
}

}  // namespace isobar::engine::fields
