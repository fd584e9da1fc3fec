#include "engine/custom/offence.h"

#include <fmt/format.h>

#include "engine/core/text.h"

namespace isobar::engine::custom {
namespace {

constexpr std::uint64_t kNearNull = 1 << 20;

std::string indexText(const std::array<std::uint32_t, 3>& index) {
  if (index[2] > 0) return fmt::format("({})", fmt::join(index, ", "));
  return index[1] > 0 ? fmt::format("({}, {})", index[0], index[1]) : std::to_string(index[0]);
}

std::string placeOf(const Offence& offence, const std::optional<NamedRange>& array) {
  const Site& site = offence.site;
  if (offence.address % site.alignment != 0)
    return fmt::format("at an address that is not a multiple of {}", site.alignment);
  if (site.space == Space::Shared) return "outside the block's shared memory";
  if (site.space == Space::Local)
    return site.deed == Deed::Update ? "in local memory, where atomics cannot work" : "outside its local arrays";
  if (site.space == Space::Constant) return "outside the __constant__ variables";
  if (array) {
    const auto [start, bytes] = array->range;
    const auto ahead = static_cast<std::int64_t>(offence.address - start);
    if (ahead < 0)
      return fmt::format("{} before the start of '{}'", bytesText(-static_cast<double>(ahead)), array->name);
    if (offence.address < start + bytes) return fmt::format("across the end of '{}'", array->name);
    return fmt::format("{} past the end of '{}'", bytesText(static_cast<double>(ahead - bytes)), array->name);
  }
  if (offence.address < kNearNull) return "through a null pointer";
  return fmt::format("at {:#x}, outside the kernel's arrays", offence.address);
}

std::string deedOf(const Offence& offence, const std::optional<NamedRange>& array) {
  const Deed deed = offence.site.deed;
  if (deed == Deed::Trap) return "reached a trap";
  if (deed == Deed::Assert) return "failed an assertion";
  if (deed == Deed::Free) return "freed memory that malloc had not given";
  return fmt::format("{} {} byte{} {}",
                     deed == Deed::Read    ? "read"
                     : deed == Deed::Write ? "wrote"
                                           : "updated",
                     offence.bytes, offence.bytes == 1 ? "" : "s", placeOf(offence, array));
}

}  // namespace

std::string offenceText(const Offence& offence, const std::optional<NamedRange>& array, const std::string& file) {
  return fmt::format("Thread {} of block {} {}{}.", indexText(offence.thread), indexText(offence.block),
                     deedOf(offence, array),
                     offence.site.line > 0 ? fmt::format(", at {} line {}", file, offence.site.line) : "");
}

}  // namespace isobar::engine::custom
