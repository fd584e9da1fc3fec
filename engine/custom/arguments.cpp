#include "engine/custom/arguments.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

#include "engine/arrays/npy.h"
#include "engine/core/error.h"
#include "engine/core/text.h"

namespace isobar::engine::custom {
namespace {

/// Fills the guards. As a float it is 1.5e16, so a read past the end spoils the result as well.
constexpr unsigned char kGuardByte = 0x5a;
/// Fills an output with no fill of its own. As a float it is NaN.
constexpr unsigned char kPoisonByte = 0xff;

std::vector<std::byte> firstContents(const Argument& argument) {
  const NumberType& type = *argument.type;
  const std::int64_t elements = argument.elements();
  if (argument.fill == Argument::Fill::File) return readNpy(argument.file, type, elements);
  std::vector<std::byte> values(elements * type.bytes);
  const bool isWhole = type.elements == Elements::Bytes;
  const double indexLimit =
      isWhole ? std::ldexp(1.0, static_cast<int>(8 * type.bytes) - (type.name[0] == 'u' ? 0 : 1)) : 0x1p60;
  constexpr std::int64_t kChunk = 1 << 16;
#pragma omp parallel for
  for (std::int64_t first = 0; first < elements; first += kChunk) {
    std::mt19937 random(std::hash<std::string>()(argument.name) + first / kChunk);
    for (std::int64_t i = first; i < std::min(first + kChunk, elements); ++i) {
      double value = argument.value;
      if (argument.fill == Argument::Fill::Index) value = std::fmod(static_cast<double>(i), indexLimit);
      if (argument.fill == Argument::Fill::Random)
        value = isWhole ? static_cast<double>(random() % 100) : static_cast<double>(random() >> 8) * 0x1p-24;
      type.store(&values[i * type.bytes], value);
    }
  }
  return values;
}

std::size_t alignmentOf(const Argument& argument) {
  if (argument.type) return argument.shape.empty() ? argument.type->bytes : sizeof(void*);
  std::size_t widest = 1;
  for (const Argument& field : argument.fields) widest = std::max(widest, alignmentOf(field));
  return widest;
}

/// Each array has a pristine copy, and each output an expected one.
double bytesNeeded(const std::vector<Argument>& arguments) {
  double bytes = 0;
  for (const Argument& argument : arguments) {
    const double own = argument.shape.empty() ? 0 : static_cast<double>(argument.elements() * argument.type->bytes);
    bytes += (argument.isOutput ? 3 : 2) * own + bytesNeeded(argument.fields);
  }
  return bytes;
}

/// Of an argument's arrays with their guards, each aligned as an allocation of its own would be.
std::size_t roomFor(const Argument& argument) {
  constexpr std::size_t kAlignment = 512;
  std::size_t bytes =
      argument.shape.empty() ? 0 : argument.elements() * argument.type->bytes + 2 * GuardedArray::kGuardBytes;
  for (const Argument& field : argument.fields) bytes += roomFor(field);
  return (bytes + kAlignment - 1) / kAlignment * kAlignment;
}

}  // namespace

GuardedArray::GuardedArray(Executor& executor, const Argument& argument, std::byte* live)
    : executor_(executor),
      argument_(argument),
      pristine_(executor.allocate(argument.elements() * argument.type->bytes + 2 * kGuardBytes)),
      live_(live) {
  executor.fill(pristine_.data(), kGuardByte, pristine_.bytes());
  if (argument.fill == Argument::Fill::Nothing) {
    executor.fill(pristine_.data() + kGuardBytes, kPoisonByte, bytes());
  } else {
    executor.copy(pristine_.data() + kGuardBytes, firstContents(argument).data(), bytes());
  }
  if (!argument.expected.empty())
    expected = executor.upload(readNpy(argument.expected, *argument.type, argument.elements()));
  restore();
}

void GuardedArray::checkUntouched() const {
  const auto changedAt = [&](std::size_t from, std::size_t to) {
    return executor_.firstDifference({live_ + from, pristine_.data() + from, to - from});
  };
  const auto refuse = [&](const char* where) { return RunError(fmt::format(fmt::runtime(where), argument_.name)); };
  if (changedAt(0, kGuardBytes)) throw refuse("The kernel wrote before the start of '{}'.");
  // The end of an array of bytes need not be aligned for a comparison, so its first few guard bytes are fetched.
  const std::size_t end = kGuardBytes + bytes();
  const std::size_t aligned = (end + 7) / 8 * 8;
  const auto ragged = aligned > end ? executor_.download(reinterpret_cast<unsigned char*>(live_) + end, aligned - end)
                                    : std::vector<unsigned char>();
  if (changedAt(aligned, pristine_.bytes()) || std::ranges::count(ragged, kGuardByte) != std::ssize(ragged))
    throw refuse("The kernel wrote past the end of '{}'.");
  if (!argument_.isOutput && changedAt(kGuardBytes, end))
    throw refuse("The kernel changed '{}', which does not have output = true.");
}

Arguments::Arguments(Executor& executor, const std::vector<Argument>& arguments) {
  if (const double needed = bytesNeeded(arguments); needed > static_cast<double>(executor.freeBytes())) {
    throw MemoryError(fmt::format("The arrays need {} of GPU memory, with their spare copies, and {} is free.",
                                  bytesText(needed), bytesText(executor.freeBytes())),
                      needed - static_cast<double>(executor.freeBytes()));
  }
  std::size_t room = 0;
  for (const Argument& argument : arguments) room += roomFor(argument);
  memory_ = executor.allocate(room);
  for (const Argument& argument : arguments) pack(executor, argument, values_.emplace_back());
  for (std::vector<std::byte>& value : values_) pointers_.push_back(value.data());
}

void Arguments::pack(Executor& executor, const Argument& argument, std::vector<std::byte>& bytes) {
  const std::size_t alignment = alignmentOf(argument);
  const auto align = [&] { bytes.resize((bytes.size() + alignment - 1) / alignment * alignment); };
  align();
  for (const Argument& field : argument.fields) pack(executor, field, bytes);
  align();
  if (!argument.type) return;
  bytes.resize(bytes.size() + alignment);
  std::byte* slot = &bytes[bytes.size() - alignment];
  if (argument.shape.empty()) {
    argument.type->store(slot, argument.value);
  } else {
    const void* address = arrays_.emplace_back(executor, argument, memory_.data() + usedBytes_).data();
    usedBytes_ += roomFor(argument);
    std::memcpy(slot, &address, alignment);
  }
}

std::optional<NamedRange> Arguments::arrayBehind(const Site& site) const {
  if (site.parameter == 0 || site.parameter > values_.size()) return std::nullopt;
  const std::vector<std::byte>& value = values_[site.parameter - 1];
  std::uint64_t pointer = 0;
  if (site.offset + sizeof pointer <= value.size()) std::memcpy(&pointer, &value[site.offset], sizeof pointer);
  for (const GuardedArray& array : arrays_) {
    if (reinterpret_cast<std::uintptr_t>(array.data()) == pointer)
      return NamedRange{array.argument().name, {pointer, array.bytes()}};
  }
  return std::nullopt;
}

std::vector<std::size_t> Arguments::sizes() const {
  std::vector<std::size_t> all(values_.size());
  std::ranges::transform(values_, all.begin(), &std::vector<std::byte>::size);
  return all;
}

}  // namespace isobar::engine::custom
