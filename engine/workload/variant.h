#pragma once

#include <optional>
#include <span>

#include "engine/exec/device.h"
#include "engine/workload/settings.h"

namespace isobar::engine {

/// The setting that names a variant.
inline constexpr const char* kVariant = "variant";

/// One rung of a workload's ladder: the same computation as on the rung below, with one idea more.
struct Variant {
  std::string name;
  std::string idea;                ///< One sentence.
  std::optional<Backend> backend;  ///< Set if it runs on no other.
  std::string precision;           ///< Unless the user gives one.
  /// Keys of the figures that explain what the idea gains, best first; see profiler/ladder/evidence.h.
  std::vector<std::string> evidence;
  bool isBeside = false;  ///< It is no rung, but is measured after them for comparison.
};

/// The last that is not beside the ladder.
const Variant& topVariant(std::span<const Variant> variants);

/// `variant`, whose default is the top one.
Parameter variantParameter(std::span<const Variant> variants);

/// Null if the settings name none of them.
const Variant* variantIn(std::span<const Variant> variants, const Settings::Values& settings);

/// The settings, with the precision of the variant that they name if they have none of their own.
Settings::Values withVariantDefaults(std::span<const Variant> variants, Settings::Values settings);

/// As chooseDevice, but a variant that is bound to a back end takes it for "auto", and refuses any other.
Device chooseDeviceFor(const Variant* variant, std::string_view backend, int gpu);

/// Whether two runs differ at most in how they are computed: in variant or precision.
bool isSameProblem(Settings::Values a, Settings::Values b);

}  // namespace isobar::engine
