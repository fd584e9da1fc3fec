#pragma once

// NumPy's .npy files.

#include <filesystem>
#include <vector>

#include "engine/arrays/number_type.h"

namespace isobar::engine {

struct ArrayLayout {
  std::vector<std::int64_t> shape;
  const NumberType* type = nullptr;  ///< Of each part, if the elements are complex.
  bool isComplex = false;

  std::int64_t elements() const;
  std::int64_t numbers() const { return elements() * (isComplex ? 2 : 1); }
  /// "(3, 4)"
  std::string shapeText() const;
};

class NpyFile {
 public:
  /// Reads only the header. Throws InputError, naming the file, unless it holds the whole of an array of numbers.
  explicit NpyFile(std::filesystem::path path);

  const ArrayLayout& layout() const { return layout_; }
  /// Its numbers as `type`, in C order, whatever type, byte order and layout it was saved with. Throws InputError if
  /// it holds what the type cannot.
  std::vector<std::byte> read(const NumberType& type) const;

 private:
  void parse(const std::string& header);
  [[noreturn]] void refuse(const std::string& predicate) const;

  std::filesystem::path path_;
  ArrayLayout layout_;
  std::size_t dataStart_ = 0;
  bool isFortran_ = false;
  bool isBigEndian_ = false;
};

/// Also throws InputError if the file is complex, or has another number of elements.
std::vector<std::byte> readNpy(const std::filesystem::path& path, const NumberType& type, std::int64_t elements);

/// What comes before the numbers in a file of C order.
std::string npyHeader(const ArrayLayout& layout);

}  // namespace isobar::engine
