#include "engine/arrays/npy.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <numeric>
#include <regex>
#include <utility>

#include "engine/core/error.h"
#include "engine/core/text.h"

namespace isobar::engine {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kLongestHeader = 4096;

}  // namespace

std::int64_t ArrayLayout::elements() const {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
}

std::string ArrayLayout::shapeText() const {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

void NpyFile::refuse(const std::string& predicate) const {
  throw InputError(fmt::format("{} {}.", path_.string(), predicate));
}

NpyFile::NpyFile(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code error;
  const std::uintmax_t size = file_size(path_, error);
  if (error) refuse("cannot be read: " + error.message());
  if (size == 0) refuse("is empty");
  std::string start(std::min<std::uintmax_t>(size, kLongestHeader), '\0');
  if (!std::ifstream(path_, std::ios::binary).read(start.data(), std::ssize(start)))
    refuse(fmt::format("cannot be read: {}", std::strerror(errno)));
  if (start.starts_with("PK")) refuse("is a .npz archive; save the one array with numpy.save");
  if (!start.starts_with(kMagic.substr(0, size))) refuse("is not a NumPy .npy file");

  start.resize(kLongestHeader);
  std::uint32_t headerBytes = 0;
  const std::size_t lengthBytes = start[6] == 1 ? 2 : 4;
  std::memcpy(&headerBytes, &start[8], lengthBytes);
  dataStart_ = 8 + lengthBytes + headerBytes;
  if (size < dataStart_) refuse("is cut off within its header");
  parse(start.substr(8 + lengthBytes, headerBytes));
  if (const std::size_t bytes = layout_.numbers() * layout_.type->bytes; size - dataStart_ < bytes) {
    refuse(fmt::format("is cut off: an array of shape {} needs {} bytes, and it has {}", layout_.shapeText(), bytes,
                       size - dataStart_));
  }
}

void NpyFile::parse(const std::string& header) {
  std::smatch code;
  std::regex_search(header, code, std::regex("'descr': *'([<>|=])(\\w+)'"));
  layout_.isComplex = code.str(2) == "c8" || code.str(2) == "c16";
  const std::string part = layout_.isComplex     ? (code.str(2) == "c8" ? "f4" : "f8")
                           : code.str(2) == "b1" ? "u1"
                                                 : code.str(2);
  const auto type = std::ranges::find(numberTypes(), part, &NumberType::npyCode);
  if (type == numberTypes().end()) {
    refuse(fmt::format("holds {}, and not plain integers or 32- or 64-bit floats, real or complex",
                       code.empty() ? "records" : "the type '" + code.str(2) + "'"));
  }
  layout_.type = &*type;
  isBigEndian_ = code.str(1) == ">";
  isFortran_ = std::regex_search(header, std::regex("'fortran_order': *True"));

  std::smatch shape;
  if (!std::regex_search(header, shape, std::regex("'shape': *\\(([\\dL, ]*)\\)")))
    refuse("has no shape in its header");
  const std::string sizes = shape.str(1);
  const std::regex digits("\\d+");
  double most = 1;
  for (auto size = std::sregex_iterator(sizes.begin(), sizes.end(), digits); size != std::sregex_iterator(); ++size) {
    layout_.shape.push_back(parseNumber<std::int64_t>(size->str()).value_or(INT64_MAX));
    most *= std::max(1.0, static_cast<double>(layout_.shape.back()));
  }
  if (most > 1e15) refuse(fmt::format("claims the impossible shape ({})", sizes));
}

std::vector<std::byte> NpyFile::read(const NumberType& type) const {
  const NumberType& stored = *layout_.type;
  std::vector<std::byte> bytes(layout_.numbers() * stored.bytes);
  std::ifstream file(path_, std::ios::binary);
  if (!file.seekg(static_cast<std::streamoff>(dataStart_))
           .read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)))
    refuse("was cut off while it was read");
  for (std::size_t at = 0; isBigEndian_ && at < bytes.size(); at += stored.bytes)
    std::reverse(&bytes[at], &bytes[at] + stored.bytes);
  if (&stored == &type && !isFortran_) return bytes;

  // An odometer over the elements in C order keeps the place of each in the file.
  const std::vector<std::int64_t> shape = isFortran_ ? layout_.shape : std::vector{layout_.elements()};
  const int parts = layout_.isComplex ? 2 : 1;
  std::vector<std::int64_t> strides(shape.size());
  std::exclusive_scan(shape.begin(), shape.end(), strides.begin(), std::int64_t{parts}, std::multiplies());
  std::vector<std::int64_t> index(shape.size());
  std::vector<std::byte> values(layout_.numbers() * type.bytes);
  std::int64_t source = 0;
  for (std::byte* to = values.data(); to != values.data() + values.size();) {
    for (int part = 0; part < parts; ++part, to += type.bytes) {
      const std::byte* from = &bytes[(source + part) * stored.bytes];
      if (&stored == &type) {
        std::memcpy(to, from, type.bytes);
      } else if (!type.store(to, stored.load(from))) {
        refuse(fmt::format("holds {}, which does not fit in {}", stored.load(from), type.name));
      }
    }
    for (auto axis = std::ssize(shape) - 1; axis >= 0; --axis) {
      source += strides[axis];
      if (++index[axis] < shape[axis]) break;
      source -= strides[axis] * std::exchange(index[axis], 0);
    }
  }
  return values;
}

std::vector<std::byte> readNpy(const std::filesystem::path& path, const NumberType& type, std::int64_t elements) {
  const NpyFile file(path);
  if (file.layout().isComplex)
    throw InputError(fmt::format("{} holds complex numbers, where real ones are needed.", path.string()));
  if (file.layout().elements() != elements)
    throw InputError(
        fmt::format("{} has {} elements where {} are needed.", path.string(), file.layout().elements(), elements));
  return file.read(type);
}

std::string npyHeader(const ArrayLayout& layout) {
  const std::string code =
      layout.isComplex ? fmt::format("c{}", 2 * layout.type->bytes) : std::string(layout.type->npyCode);
  std::string text = fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': {}, }}", code, layout.shapeText());
  text.append(63 - (text.size() + 10) % 64, ' ').push_back('\n');
  return std::string(kMagic) + std::string{1, 0, static_cast<char>(text.size()), static_cast<char>(text.size() >> 8)}
         + text;
}

}  // namespace isobar::engine
