#pragma once

#include "engine/olam/method.h"
#include "engine/workload/variant.h"

namespace isobar::engine::olam {

/// The ladder, from its foot.
std::vector<Variant> variants();

/// Every idea of the ladder up to that of a variant.
Method methodOf(const std::string& variant);

}  // namespace isobar::engine::olam
