#pragma once

#include "engine/mesh/partition.h"
#include "engine/olam/field.h"
#include "engine/olam/model.h"
#include "engine/olam/profiles.h"

namespace isobar::engine::olam {

struct ShownField {
  Field field;
  FieldInfo info;
  int tracer = 0;
};

/// What a case can show, with the one that it shows first in front.
std::vector<ShownField> fieldsOf(const Case& setup);

/// True of the name of any field, of any case, and of any array of the state.
bool isNameOfTheModel(const std::string& name);

/// How a run of the model presents itself: its title, sizes and fields.
WorkloadFacts describeModel(const ModelOptions& options, const Resolution& resolution, const Mesh& mesh, int realBytes);

/// Tells the state's arrays where their items lie on a mesh that has been numbered afresh, or is one rank's part.
void notePlaces(WorkloadFacts& facts, const Mesh& mesh, const MeshPart& part);

Metric nearNeighbours(const Mesh& mesh);

}  // namespace isobar::engine::olam
