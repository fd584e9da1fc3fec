#include "engine/fields/fields.h"

#include <fmt/core.h>

#include "engine/core/error.h"
#include "engine/core/words.h"
#include "engine/fields/field_source.h"

namespace isobar::engine::fields {
namespace {

WorkloadFacts factsOf(const Contents& contents) {
  const Grid& grid = *contents.grid;
  const std::vector<double>& times = contents.times.seconds;
  WorkloadFacts facts{
      .title = contents.title,
      .sizeKey = "fields",
      .usualSteps = static_cast<std::int64_t>(contents.timeCount()) - 1,
      .workPerStep = 1,
      .rateKey = "times_per_s",
      .rateUnit = "times/s",
      .sizes = {{"cells", "Cells", "", static_cast<double>(grid.polygons.cells())}},
      .fields = contents.fields,
      .mesh = {contents.grid, &grid.polygons},
      .planetRadius = grid.planetRadius,
      .times = {0},
      .timeLabels = times.empty() ? std::vector<std::string>{"No time given"} : timeLabels(contents.times)};
  for (std::size_t time = 1; time < times.size(); ++time) facts.times.push_back(times[time] - times[0]);
  if (facts.usualSteps > 0 && contents.times.kind != TimeAxis::Kind::Numbered)
    facts.stepSeconds = facts.times.back() / static_cast<double>(facts.usualSteps);
  return facts;
}

class FieldsWorkload final : public Workload {
 public:
  FieldsWorkload(Executor& executor, std::unique_ptr<FieldSource> source, const Settings& settings)
      : executor_(executor),
        source_(std::move(source)),
        facts_(factsOf(source_->contents())),
        time_(executor.allocate(sizeof(std::int64_t))) {
    facts_.settings = settings.values();
    for (const std::string& remark : source_->contents().remarks) fmt::print(stderr, "{}\n", remark);
  }

  const WorkloadFacts& facts() const override { return facts_; }
  std::span<std::byte> state() override { return {time_.data(), time_.bytes()}; }
  void check() override {}
  std::vector<Output> outputs() override { return {}; }
  std::vector<Metric> metrics() override { return {}; }

  void step(std::int64_t) override {
    const std::int64_t next = std::min(time() + 1, facts_.usualSteps);
    executor_.copy(time_.data(), &next, sizeof next);
  }

  std::vector<float> sample(int field, int level) override { return read(field, level, 1, {}); }
  std::vector<float> sampleVolume(int field) override { return read(field, 0, facts_.levelCount(field), {}); }
  float sampleAt(int field, int level, std::int64_t place) override { return read(field, level, 1, place).front(); }

 private:
  std::int64_t time() { return executor_.download(time_.data<std::int64_t>(), 1).front(); }

  std::vector<float> read(int field, std::size_t level, std::size_t levels, std::optional<std::size_t> place) {
    const Polygons& mesh = *facts_.mesh;
    const std::size_t places = facts_.fields.at(field).isOnCorners ? mesh.corners.size() / 3 : mesh.cells();
    if (level >= facts_.levelCount(field) || place >= places)
      throw InputError(fmt::format("The field {} has no such level or place.", facts_.fields[field].name));
    const std::vector<double> values = source_->read({field, static_cast<std::size_t>(time()), level, levels, place});
    return {values.begin(), values.end()};
  }

  Executor& executor_;
  std::unique_ptr<FieldSource> source_;
  WorkloadFacts facts_;
  Buffer time_;
};

std::unique_ptr<Workload> create(Executor& executor, const Settings& settings) {
  const auto paths = [&](const char* name) { return wordsOf(settings.has(name) ? settings.text(name) : "", "\n"); };
  return std::make_unique<FieldsWorkload>(executor, openFields({paths("files"), paths("grid"), paths("minus")}),
                                          settings);
}

}  // namespace

WorkloadType workloadType() {
  const auto paths = [](const char* name, const char* label, const char* help) {
    return Parameter{.name = name, .label = label, .help = help, .kind = Parameter::Kind::Paths};
  };
  return {.name = "fields",
          .summary = "Fields from NetCDF or HDF5 files",
          .example = "isobar fields history/ --grid grid.nc",
          .parameters = {paths("files", "Files", "Files or folders, which make one time axis"),
                         paths("grid", "Grid", "The file that holds the mesh, if they do not"),
                         paths("minus", "Minus", "Files or folders to subtract")},
          .create = create,
          .readsFields = true};
}

}  // namespace isobar::engine::fields
