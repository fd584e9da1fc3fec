#include "engine/fields/field_source.h"

#include <fmt/core.h>

#include <cstring>
#include <fstream>

#include "engine/core/error.h"
#include "engine/core/words.h"
#include "engine/fields/checkpoint.h"
#include "engine/fields/data_set.h"
#include "engine/fields/difference.h"
#include "engine/fields/naming.h"
#include "engine/fields/olam_winds.h"
#include "engine/fields/readers.h"

namespace isobar::engine::fields {
namespace {

using Paths = std::vector<std::filesystem::path>;

/// Something to colour a mesh with when its file has no fields.
class MeshAlone final : public FieldSource {
 public:
  MeshAlone(const std::shared_ptr<const Grid>& grid, std::string title) : areas_(grid->areas()) {
    const double kilometres = grid->planetRadius / 1000;
    for (double& area : areas_) area *= kilometres > 0 ? kilometres * kilometres : 1;
    contents_ = {.title = std::move(title),
                 .grid = grid,
                 .fields = {{.name = "cell_area",
                             .label = "Cell area",
                             .unit = kilometres > 0 ? "km2" : "sr",
                             .isConstant = true}},
                 .remarks = {"The file holds only a mesh; cell_area is calculated from it."}};
  }

  std::vector<double> read(const Selection& selection) override {
    return selection.place ? std::vector{areas_[*selection.place]} : areas_;
  }

 private:
  std::vector<double> areas_;
};

bool isFieldFile(const std::filesystem::path& path) {
  std::error_code ignored;
  if (path.filename().string().starts_with('.') || !is_regular_file(path, ignored)) return false;
  std::string magic(4, '\0');
  std::ifstream(path, std::ios::binary).read(magic.data(), std::ssize(magic));
  if (magic == "CDF\5" && isCheckpoint(NetcdfFile(path))) return false;
  return isOneOf(magic, {"CDF\1", "CDF\2", "CDF\5", "\x89HDF"})
         || isOneOf(folded(path.extension()), {".nc", ".nc4", ".h5"});
}

/// A folder's files come in the order of their names, with numbers counting as numbers.
Paths filesOf(const std::vector<std::string>& names) {
  Paths all;
  for (const std::string& name : names) {
    std::error_code error;
    if (!std::filesystem::is_directory(name, error)) {
      all.emplace_back(name);
      continue;
    }
    Paths inside;
    for (const auto& entry : std::filesystem::directory_iterator(name, error)) {
      if (isFieldFile(entry.path())) inside.push_back(entry.path());
    }
    if (error) throw InputError(fmt::format("{} cannot be read: {}.", name, error.message()));
    if (inside.empty()) throw InputError(fmt::format("The folder {} holds no NetCDF or HDF5 files.", name));
    std::ranges::sort(inside, [](const auto& a, const auto& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
    all.insert(all.end(), inside.begin(), inside.end());
  }
  return all;
}

std::string titleOf(const std::vector<std::string>& names) {
  const std::vector<std::string> parts =
      wordsOf(absolute(std::filesystem::path(names[0])).lexically_normal().string(), "/");
  return plainText(parts.empty() ? "/" : parts.back())
         + (names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : "");
}

std::shared_ptr<const Grid> gridOf(const Paths& files) {
  std::optional<Grid> grid = findGrid(files);
  return grid ? std::make_shared<const Grid>(std::move(*grid)) : nullptr;
}

void widen(FieldRange& range, const std::vector<double>& values) {
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  for (const double value : values) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
  if (least > most) return;
  range.least = std::fmin(range.least, least);
  range.most = std::fmax(range.most, most);
}

[[noreturn]] void refuseMeshless(const std::filesystem::path& path, bool wasGivenAsGrid) {
  const NetcdfFile file(path);
  if (isCheckpoint(file))
    throw InputError(fmt::format("{} is a checkpoint, which holds no fields; give it to --restart.", path.string()));
  throw MissingGridError(fmt::format("{} holds no mesh: {}; give {} grid file with --grid.", path.string(),
                                     whatMeshLacks(file), wasGivenAsGrid ? "another" : "its"));
}

}  // namespace

std::unique_ptr<FieldSource> openFields(const FieldFiles& paths) {
  if (paths.files.empty()) throw InputError("No file of fields was named.");
  const Paths files = filesOf(paths.files);
  const Paths gridFiles = paths.grid.empty() ? files : filesOf(paths.grid);
  const std::shared_ptr<const Grid> grid = gridOf(gridFiles);
  if (!grid) refuseMeshless(gridFiles[0], !paths.grid.empty());
  std::unique_ptr<FieldSource> source = withOlamWinds(openDataSet(files, grid, titleOf(paths.files)));
  if (source->contents().fields.empty()) source = std::make_unique<MeshAlone>(grid, titleOf(paths.files));
  if (paths.minus.empty()) return source;

  // The second set may run through the same grid in another order.
  const Paths others = filesOf(paths.minus);
  const bool isReordered = paths.grid.empty() && grid->format == "latitude-longitude";
  const std::shared_ptr<const Grid> own = isReordered ? gridOf({others[0]}) : nullptr;
  return subtract(std::move(source), withOlamWinds(openDataSet(others, own ? own : grid, titleOf(paths.minus))));
}

std::vector<FieldRange> rangesOf(FieldSource& source, const std::function<void(std::size_t)>& onTime) {
  constexpr std::size_t kValuesAtOnce = std::size_t{1} << 23;
  const Contents& contents = source.contents();
  const std::size_t block = std::max<std::size_t>(1, kValuesAtOnce / contents.grid->polygons.cells());
  std::vector<FieldRange> ranges(contents.fields.size());
  // Time is outermost, so that each file is opened once.
  for (std::size_t time = 0; time < contents.timeCount(); ++time) {
    if (onTime) onTime(time);
    for (int field = 0; field < std::ssize(ranges); ++field) {
      if (time > 0 && contents.fields[field].isConstant) continue;
      const std::size_t levels = std::max<std::size_t>(1, contents.fields[field].levels.size());
      for (std::size_t level = 0; level < levels; level += block)
        widen(ranges[field], source.read({field, time, level, std::min(block, levels - level)}));
    }
  }
  return ranges;
}

}  // namespace isobar::engine::fields
