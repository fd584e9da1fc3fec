#include "engine/fields/olam_winds.h"

#include <array>

#include "engine/fields/olam_reader.h"

namespace isobar::engine::fields {
namespace {

class OlamWinds final : public FieldSource {
 public:
  OlamWinds(std::unique_ptr<FieldSource> source, std::array<int, 3> components)
      : source_(std::move(source)), components_(components) {
    contents_ = source_->contents();
    for (const OlamVariable* known : {olamVariable("UE"), olamVariable("VE")}) {
      FieldInfo field = contents_.fields[components[0]];
      field.name = known->name;
      field.label = known->label;
      field.standardName = known->standardName;
      contents_.fields.push_back(std::move(field));
    }
  }

  std::vector<double> read(const Selection& selection) override {
    const auto east = std::ssize(source_->contents().fields);
    if (selection.field < east) return source_->read(selection);
    std::array<std::vector<double>, 3> wind;
    for (int axis = 0; axis < 3; ++axis) {
      Selection component = selection;
      component.field = components_[axis];
      wind[axis] = source_->read(component);
    }
    const Grid& grid = *contents_.grid;
    std::vector<double> values(wind[0].size());
    for (std::size_t index = 0; index < values.size(); ++index) {
      const Vector3 centre = grid.centre(selection.place.value_or(index % grid.polygons.cells()));
      values[index] = dot({wind[0][index], wind[1][index], wind[2][index]},
                          selection.field == east ? eastAt(centre) : northAt(centre));
    }
    return values;
  }

 private:
  std::unique_ptr<FieldSource> source_;
  std::array<int, 3> components_;
};

}  // namespace

std::unique_ptr<FieldSource> withOlamWinds(std::unique_ptr<FieldSource> source) {
  const std::vector<FieldInfo>& fields = source->contents().fields;
  const auto numberOf = [&](const char* name) {
    const auto found = std::ranges::find(fields, name, &FieldInfo::name);
    return found == fields.end() || !found->hasLevels || found->isOnCorners ? -1
                                                                            : static_cast<int>(found - fields.begin());
  };
  const std::array components{numberOf("VXE"), numberOf("VYE"), numberOf("VZE")};
  if (!source->contents().grid->olam || numberOf("UE") >= 0 || std::ranges::count(components, -1) > 0) return source;
  return std::make_unique<OlamWinds>(std::move(source), components);
}

}  // namespace isobar::engine::fields
