#include "engine/workload/variant.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/error.h"

namespace isobar::engine {

const Variant& topVariant(std::span<const Variant> variants) {
  return std::ranges::find_if(variants, &Variant::isBeside)[-1];
}

Parameter variantParameter(std::span<const Variant> variants) {
  Parameter parameter{.name = kVariant,
                      .label = "Variant",
                      .help = "A rung of the optimisation ladder; the default is the fastest",
                      .kind = Parameter::Kind::Choice,
                      .fallback = topVariant(variants).name};
  for (const Variant& variant : variants) parameter.choices.push_back(variant.name);
  return parameter;
}

const Variant* variantIn(std::span<const Variant> variants, const Settings::Values& settings) {
  const auto setting = settings.find(kVariant);
  if (setting == settings.end()) return nullptr;
  const auto found = std::ranges::find(variants, setting->second, &Variant::name);
  return found == variants.end() ? nullptr : &*found;
}

Settings::Values withVariantDefaults(std::span<const Variant> variants, Settings::Values settings) {
  if (const Variant* variant = variantIn(variants, settings); variant && settings["precision"].empty())
    settings["precision"] = variant->precision;
  return settings;
}

Device chooseDeviceFor(const Variant* variant, std::string_view backend, int gpu) {
  if (!variant || !variant->backend) return chooseDevice(backend, gpu);
  const std::string_view own = backendName(*variant->backend);
  if (!backend.empty() && backend != "auto" && backend != own)
    throw InputError(fmt::format("The variant {} runs on the {} back end, not on {}.", variant->name, own, backend));
  if (const std::string why = variant->backend == Backend::Cuda ? findDevices().whyNoGpu : ""; !why.empty())
    throw InputError(fmt::format("The variant {} needs a GPU. {}", variant->name, why));
  return chooseDevice(own, gpu);
}

bool isSameProblem(Settings::Values a, Settings::Values b) {
  for (Settings::Values* settings : {&a, &b}) {
    std::erase_if(*settings, [](const auto& one) { return one.first == kVariant || one.first == "precision"; });
  }
  return a == b;
}

}  // namespace isobar::engine
