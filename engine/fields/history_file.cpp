#include "engine/fields/history_file.h"

#include <algorithm>
#include <map>

#include "engine/core/interrupts.h"
#include "engine/mesh/polygons.h"
#include "engine/mesh/vector3.h"

namespace isobar::engine::fields {
namespace {

constexpr int kFile = NetcdfWriter::kFile;

/// More than HDF5's own records take: for the header, and for the index of so many chunks of so many variables.
std::size_t overheadBytes(std::size_t variables, std::size_t chunks) {
  return 65536 + 32768 * variables + 256 * chunks;
}

void setTexts(NetcdfWriter& file, int variable, std::initializer_list<std::pair<const char*, std::string>> texts) {
  for (const auto& [name, text] : texts) file.setText(variable, name, text);
}

/// A variable that is written once, when everything has been defined.
struct Table {
  int id = 0;
  std::vector<std::size_t> shape;
  std::vector<double> values;
};

std::vector<double> anglesOf(const std::vector<double>& points, double (*angle)(Vector3)) {
  std::vector<double> angles;
  for (std::size_t x = 0; x < points.size(); x += 3) angles.push_back(angle({points[x], points[x + 1], points[x + 2]}));
  return angles;
}

/// Each cell's corners, padded with -1.
std::vector<double> cornerTable(const Polygons& mesh, std::size_t width) {
  std::vector<double> table(mesh.cells() * width, -1);
  for (std::size_t cell = 0, first = 0; cell < mesh.cells(); first += mesh.cellSides[cell++])
    std::copy_n(&mesh.cellCorners[first], mesh.cellSides[cell], &table[cell * width]);
  return table;
}

/// The mesh is given twice: as UGRID's table, and as the bounds that CDO and other readers of plain CF look for.
std::vector<Table> defineMesh(NetcdfWriter& file, const Polygons& mesh) {
  const std::size_t cells = mesh.cells();
  const std::size_t width = *std::ranges::max_element(mesh.cellSides);
  file.addDimension("n_face", cells);
  file.addDimension("n_node", mesh.corners.size() / 3);
  file.addDimension("n_max_face_nodes", width);
  const int topology = file.addVariable("mesh", NetcdfType::Int, {});
  file.setNumbers(topology, "topology_dimension", NetcdfType::Int, {2});
  setTexts(file, topology,
           {{"cf_role", "mesh_topology"},
            {"node_coordinates", "node_lon node_lat"},
            {"face_coordinates", "face_lon face_lat"},
            {"face_node_connectivity", "face_nodes"},
            {"face_dimension", "n_face"}});
  const int faces = file.addVariable("face_nodes", NetcdfType::Int, {"n_face", "n_max_face_nodes"});
  file.setText(faces, "cf_role", "face_node_connectivity");
  file.setNumbers(faces, "start_index", NetcdfType::Int, {0});
  file.setNumbers(faces, "_FillValue", NetcdfType::Int, {-1});
  std::vector<Table> tables{{topology, {}, {0}}, {faces, {cells, width}, cornerTable(mesh, width)}};

  for (const bool isLongitude : {true, false}) {
    const std::string suffix = isLongitude ? "_lon" : "_lat";
    const auto add = [&](const std::string& place, const std::vector<double>& points) {
      const int id = file.addVariable(place + suffix, NetcdfType::Double, {"n_" + place});
      setTexts(file, id,
               {{"standard_name", isLongitude ? "longitude" : "latitude"},
                {"units", isLongitude ? "degrees_east" : "degrees_north"},
                {"bounds", place == "face" ? "face" + suffix + "_bounds" : ""}});
      tables.push_back({id, {points.size() / 3}, anglesOf(points, isLongitude ? longitudeOf : latitudeOf)});
    };
    add("face", mesh.centres);
    add("node", mesh.corners);
    Table bounds{file.addVariable("face" + suffix + "_bounds", NetcdfType::Double, {"n_face", "n_max_face_nodes"}),
                 {cells, width}};
    for (const double corner : tables[1].values)
      bounds.values.push_back(corner < 0 ? bounds.values.back()
                                         : tables.back().values[static_cast<std::size_t>(corner)]);
    tables.push_back(std::move(bounds));
  }
  return tables;
}

Table defineLevels(NetcdfWriter& file, const std::string& name, const std::vector<double>& values,
                   const std::string& unit) {
  file.addDimension(name, values.size());
  const int id = file.addVariable(name, NetcdfType::Double, {name});
  setTexts(file, id,
           {{"standard_name", unit == "m" ? "altitude" : ""},
            {"units", unit},
            {"positive", values.front() > values.back() ? "down" : "up"},
            {"axis", "Z"}});
  return {id, {values.size()}, values};
}

}  // namespace

HistoryFile::HistoryFile(const std::filesystem::path& path, Overwrite overwrite, const WorkloadFacts& facts,
                         const std::vector<int>& fields)
    : output_(path, overwrite) {
  const Uninterrupted whole;
  const Polygons& mesh = *facts.mesh;
  const std::size_t width = *std::ranges::max_element(mesh.cellSides);
  std::size_t bytes = (20 * width + 16) * mesh.cells() + 8 * mesh.corners.size() + overheadBytes(fields.size(), 0);
  for (const auto& [name, value] : facts.settings) bytes += 2 * value.size();
  // Once to know that the file can be made, and again because making it empties it.
  output_.reserve(bytes);
  NetcdfWriter& file = file_.emplace(output_.temporaryPath(), NetcdfWriter::Format::Hdf5, path);
  output_.reserve(bytes);

  setTexts(file, kFile,
           {{"Conventions", "CF-1.11 UGRID-1.0"}, {"title", facts.title}, {"source", "Isobar " ISOBAR_VERSION}});
  if (facts.planetRadius > 0) file.setNumbers(kFile, "sphere_radius", NetcdfType::Double, {facts.planetRadius});
  for (const auto& [name, value] : facts.settings) file.setText(kFile, "setting_" + name, value);
  file.addDimension("time", NetcdfWriter::kUnlimited);
  time_ = file.addVariable("time", NetcdfType::Double, {"time"});
  setTexts(file, time_,
           {{"standard_name", "time"},
            {"units", "seconds since 2000-01-01 00:00:00"},
            {"calendar", "proleptic_gregorian"},
            {"axis", "T"}});

  std::vector<Table> tables = defineMesh(file, mesh);
  std::map<std::vector<double>, std::string> levelNames;
  for (const int number : fields) {
    const FieldInfo& field = facts.fields[number];
    const std::vector<double>& levels = field.levels.empty() ? facts.levelHeights : field.levels;
    if (field.hasLevels
        && levelNames.try_emplace(levels, field.levels.empty() ? "level" : field.name + "_level").second)
      tables.push_back(defineLevels(file, levelNames[levels], levels, field.levels.empty() ? "m" : field.levelUnit));
    defineField(facts, number, field.hasLevels ? levelNames[levels] : "");
  }
  for (const Table& table : tables)
    file.write(table.id, {std::vector<std::size_t>(table.shape.size()), table.shape}, table.values.data());
  file.flush();
}

void HistoryFile::defineField(const WorkloadFacts& facts, int number, const std::string& levels) {
  const FieldInfo& field = facts.fields[number];
  const std::string place = field.isOnCorners ? "node" : "face";
  Variable variable{.hasTime = !field.isConstant, .levels = facts.levelCount(number)};
  std::vector<std::string> dimensions;
  const auto add = [&](const std::string& dimension, std::size_t count) {
    dimensions.push_back(dimension);
    variable.slab.start.push_back(0);
    variable.slab.count.push_back(count);
  };
  if (variable.hasTime) add("time", 1);
  if (field.hasLevels) add(levels, 1);
  add("n_" + place, field.isOnCorners ? facts.mesh->corners.size() / 3 : facts.mesh->cells());

  variable.id = file_->addVariable(field.name, NetcdfType::Float, dimensions, variable.slab.count);
  file_->setNumbers(variable.id, "_FillValue", NetcdfType::Float, {NAN});
  setTexts(*file_, variable.id,
           {{"long_name", field.label},
            {"standard_name", field.standardName},
            {"units", field.fileUnit.empty() ? field.unit : field.fileUnit},
            {"mesh", "mesh"},
            {"coordinates", place + "_lon " + place + "_lat"}});
  // VTK's UGRID reader fails on a file with levels, but passes over a variable whose location is a string.
  if (field.hasLevels) {
    file_->setString(variable.id, "location", place);
  } else {
    file_->setText(variable.id, "location", place);
  }
  variables_.push_back(std::move(variable));
}

void HistoryFile::append(double seconds, const SliceOf& sliceOf) {
  const Uninterrupted whole;
  const auto slicesOf = [this](const Variable& variable) {
    return variable.hasTime || records_ == 0 ? variable.levels : 0;
  };
  std::size_t bytes = 0;
  std::size_t chunks = 0;
  for (const Variable& variable : variables_) {
    bytes += sizeof(float) * slicesOf(variable) * variable.slab.count.back();
    chunks += slicesOf(variable);
  }
  output_.reserve(bytes + overheadBytes(variables_.size(), chunks));
  for (std::size_t field = 0; field < variables_.size(); ++field) {
    Variable& variable = variables_[field];
    if (variable.hasTime) variable.slab.start[0] = records_;
    for (std::size_t level = 0; level < slicesOf(variable); ++level) {
      if (variable.levels > 1) variable.slab.start.end()[-2] = level;
      file_->write(variable.id, variable.slab, sliceOf(field, level));
    }
  }
  // A record counts once it has a time, so that comes only when the rest is on the disk.
  file_->flush();
  output_.sync();
  file_->write(time_, {{records_++}, {1}}, &seconds);
  file_->flush();
  output_.sync();
  output_.publish();
}

void HistoryFile::close() {
  const Uninterrupted whole;
  file_->close();
}

}  // namespace isobar::engine::fields
