#pragma once

#include "engine/custom/description.h"
#include "engine/custom/offence.h"
#include "engine/exec/executor.h"

namespace isobar::engine::custom {

/// An array argument on the device, between two guard bands.
class GuardedArray {
 public:
  static constexpr std::size_t kGuardBytes = 1 << 16;

  /// `live` has room for the array and its guards.
  GuardedArray(Executor& executor, const Argument& argument, std::byte* live);

  const Argument& argument() const { return argument_; }
  std::byte* data() const { return live_ + kGuardBytes; }
  std::size_t bytes() const { return pristine_.bytes() - 2 * kGuardBytes; }

  /// Puts back the first contents, and the guards.
  void restore() { executor_.copy(live_, pristine_.data(), pristine_.bytes()); }
  /// Throws RunError if a guard has been written to, or an array that is not an output.
  void checkUntouched() const;

  Buffer expected;  ///< Empty unless a file or a reference kernel says what an output should be.

 private:
  Executor& executor_;
  const Argument& argument_;
  Buffer pristine_;
  std::byte* live_;
};

/// The values that the user's kernel is launched with.
class Arguments {
 public:
  /// Throws InputError, before allocating, if the arrays do not fit.
  Arguments(Executor& executor, const std::vector<Argument>& arguments);

  std::vector<std::size_t> sizes() const;
  /// One pointer to each value.
  const void* list() const { return pointers_.data(); }
  std::deque<GuardedArray>& arrays() { return arrays_; }
  /// All the arrays and their guards lie in one piece, so that one comparison tells a wild address.
  AddressRange extent() const { return {reinterpret_cast<std::uintptr_t>(memory_.data()), memory_.bytes()}; }
  /// The array that an instruction's address comes from, if that is known.
  std::optional<NamedRange> arrayBehind(const Site& site) const;

 private:
  /// Appends the value as C lays it out.
  void pack(Executor& executor, const Argument& argument, std::vector<std::byte>& bytes);

  Buffer memory_;
  std::size_t usedBytes_ = 0;
  std::deque<GuardedArray> arrays_;
  std::vector<std::vector<std::byte>> values_;
  std::vector<void*> pointers_;
};

}  // namespace isobar::engine::custom
