#pragma once

#include <algorithm>
#include <cstdlib>
#include <new>
#include <type_traits>
#include <utility>

namespace isobar::profiler {

/// A vector of plain values that grows by realloc. A large one is then moved by remapping its pages, so growing neither
/// copies it nor holds it twice.
template <class Value>
class Column {
  static_assert(std::is_trivially_copyable_v<Value>);

 public:
  Column() = default;
  Column(const Column& other) {
    reserve(size_ = other.size_);
    std::copy(other.begin(), other.end(), values_);
  }
  Column(Column&& other) noexcept
      : values_(std::exchange(other.values_, nullptr)),
        size_(std::exchange(other.size_, 0)),
        capacity_(std::exchange(other.capacity_, 0)) {}
  Column& operator=(Column other) noexcept {
    std::swap(values_, other.values_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
    return *this;
  }
  ~Column() { std::free(values_); }

  std::size_t size() const { return size_; }
  const Value* begin() const { return values_; }
  const Value* end() const { return values_ + size_; }
  const Value& operator[](std::size_t index) const { return values_[index]; }

  void append(const Value& value) {
    if (size_ == capacity_) reserve(2 * size_ + 1);
    values_[size_++] = value;
  }
  /// Or all, if there are fewer.
  void dropFirst(std::size_t count) {
    if (count > 0) size_ = std::copy(begin() + std::min(count, size_), end(), values_) - values_;
  }

 private:
  void reserve(std::size_t capacity) {
    if (capacity == 0) return;
    void* moved = std::realloc(values_, capacity * sizeof(Value));
    if (!moved) throw std::bad_alloc();
    values_ = static_cast<Value*>(moved);
    capacity_ = capacity;
  }

  Value* values_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace isobar::profiler
