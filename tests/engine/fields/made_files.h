#pragma once

// Small NetCDF files as other programs write them, and checks of the meshes that are read from them.

#include <map>
#include <numeric>

#include "engine/core/error.h"
#include "engine/fields/field_source.h"
#include "engine/fields/netcdf_writer.h"
#include "tests/support/scratch.h"

namespace isobar::engine::fields {

struct MadeVariable {
  std::string name;
  std::vector<std::string> dimensions;
  std::vector<double> values;  ///< None are written if there are none.
  std::map<std::string, std::string> texts;
  std::map<std::string, std::vector<double>> numbers;  ///< A fill value or a valid range has the variable's type.
  NetcdfType type = NetcdfType::Double;
  std::string letters;
  std::vector<std::size_t> chunk;
};

struct MadeFile {
  std::map<std::string, std::size_t> dimensions;
  std::vector<MadeVariable> variables;
  std::map<std::string, std::string> texts;
  NetcdfWriter::Format format = NetcdfWriter::Format::Hdf5;

  MadeVariable& operator[](const std::string& name) { return *std::ranges::find(variables, name, &MadeVariable::name); }

  std::string write(const std::filesystem::path& path) const {
    NetcdfWriter file(path, format, path);
    for (const auto& [name, length] : dimensions) file.addDimension(name, length);
    for (const auto& [name, text] : texts) file.setText(NetcdfWriter::kFile, name, text);
    for (const MadeVariable& variable : variables) {
      const int id = file.addVariable(variable.name, variable.type, variable.dimensions, variable.chunk);
      for (const auto& [name, text] : variable.texts) file.setText(id, name, text);
      for (const auto& [name, values] : variable.numbers)
        file.setNumbers(id, name, name == "_FillValue" || name == "valid_range" ? variable.type : NetcdfType::Double,
                        values);
    }
    for (int id = 0; id < std::ssize(variables); ++id) {
      const MadeVariable& variable = variables[id];
      Slab slab{std::vector<std::size_t>(variable.dimensions.size())};
      for (const std::string& name : variable.dimensions) slab.count.push_back(dimensions.at(name));
      if (!variable.values.empty()) file.write(id, slab, variable.values.data());
      if (!variable.letters.empty()) file.write(id, slab, variable.letters.data());
    }
    file.close();
    return path;
  }

  /// Adds a variable whose value is a function of the index along each dimension, by name.
  template <class Function>
  MadeVariable& tabulate(const std::string& name, const std::vector<std::string>& along, Function value) {
    MadeVariable variable{name, along};
    std::size_t size = 1;
    for (const std::string& dimension : along) size *= dimensions.at(dimension);
    for (std::size_t flat = 0; flat < size; ++flat) {
      std::map<std::string, std::size_t> index;
      for (std::size_t axis = along.size(), rest = flat; axis-- > 0; rest /= dimensions.at(along[axis]))
        index[along[axis]] = rest % dimensions.at(along[axis]);
      variable.values.push_back(value(index));
    }
    return variables.emplace_back(std::move(variable));
  }

  void addAxis(const std::string& name, const std::vector<double>& values,
               const std::map<std::string, std::string>& about) {
    dimensions[name] = values.size();
    variables.push_back({name, {name}, values, about});
  }
};

inline std::vector<double> evenly(double first, double step, int count) {
  std::vector<double> values(count);
  for (int index = 0; index < count; ++index) values[index] = first + step * index;
  return values;
}

/// It differs from place to place, so a value that is read into the wrong cell shows.
inline double pattern(Vector3 point) { return 3 * point.x + 5 * point.y + 7 * point.z; }

/// Of the unit sphere, as a fraction. A cell that runs clockwise, or does not hold its centre, fails the test.
inline double areaOf(const Grid& grid) {
  double area = 0;
  const Polygons& mesh = grid.polygons;
  for (std::size_t cell = 0, first = 0; cell < mesh.cells(); first += mesh.cellSides[cell++]) {
    for (std::size_t side = 0; side < mesh.cellSides[cell]; ++side) {
      const Vector3 a = grid.centre(cell);
      const Vector3 b = grid.corner(mesh.cellCorners[first + side]);
      const Vector3 c = grid.corner(mesh.cellCorners[first + (side + 1) % mesh.cellSides[cell]]);
      const double part = 2 * std::atan2(dot(a, cross(b - a, c - a)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
      if (!(part > 0)) return ADD_FAILURE() << "cell " << cell, NAN;
      area += part;
    }
  }
  return area / (4 * std::numbers::pi);
}

/// How many sides belong to one cell only.
inline std::size_t openSides(const Polygons& mesh) {
  std::set<std::pair<std::uint32_t, std::uint32_t>> sides;
  for (std::size_t cell = 0, first = 0; cell < mesh.cells(); first += mesh.cellSides[cell++]) {
    for (std::size_t side = 0; side < mesh.cellSides[cell]; ++side) {
      const std::uint32_t from = mesh.cellCorners[first + side];
      const std::uint32_t to = mesh.cellCorners[first + (side + 1) % mesh.cellSides[cell]];
      if (sides.erase({to, from}) == 0) sides.emplace(from, to);
    }
  }
  return sides.size();
}

inline void expectWholeSphere(const Grid& grid) {
  EXPECT_NEAR(areaOf(grid), 1, 1e-6);
  EXPECT_EQ(openSides(grid.polygons), 0);
}

inline int fieldNamed(const FieldSource& source, const std::string& name) {
  const std::vector<FieldInfo>& fields = source.contents().fields;
  const auto found = std::ranges::find(fields, name, &FieldInfo::name);
  if (found == fields.end()) throw std::runtime_error("No field " + name);
  return static_cast<int>(found - fields.begin());
}

/// The slice is the pattern plus `offset`, read whole and at one place.
inline void expectPattern(FieldSource& source, Selection selection, double offset = 0, double tolerance = 1e-5) {
  const Grid& grid = *source.contents().grid;
  const bool isOnCorners = source.contents().fields[selection.field].isOnCorners;
  const std::vector<double> values = source.read(selection);
  ASSERT_EQ(3 * values.size(), (isOnCorners ? grid.polygons.corners : grid.polygons.centres).size());
  for (std::size_t place = 0; place < values.size(); ++place)
    ASSERT_NEAR(values[place], offset + pattern(isOnCorners ? grid.corner(place) : grid.centre(place)), tolerance)
        << place;
  selection.place = 2 * values.size() / 3;
  EXPECT_THAT(source.read(selection), testing::ElementsAre(values[*selection.place]));
}

class FieldFilesTest : public testing::Test {
 protected:
  std::unique_ptr<FieldSource> open(const MadeFile& file) { return openFields({{file.write(folder / "a.nc")}}); }

  static void expectRefusal(const FieldFiles& files, const std::string& cause) {
    EXPECT_THAT([&] { openFields(files); }, tests::throwsSaying<InputError>(cause));
  }

  tests::ScratchFolder folder;
};

}  // namespace isobar::engine::fields
