#pragma once

#include "engine/mesh/mesh.h"
#include "engine/olam/model.h"
#include "engine/olam/profiles.h"

namespace isobar::engine::olam {

/// How a run of the model presents itself: its title, sizes and fields.
WorkloadFacts describeModel(const ModelOptions& options, const Resolution& resolution,
                            const std::shared_ptr<const Mesh>& mesh, int realBytes);

}  // namespace isobar::engine::olam
