#include "engine/custom/npy.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <regex>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/core/user_files.h"

namespace isobar::engine::custom {

std::vector<std::byte> readNpy(const std::filesystem::path& path, const NumberType& type, std::int64_t elements) {
  const auto refuse = [&](const std::string& why) { return InputError(fmt::format("{} {}.", path.string(), why)); };
  constexpr std::size_t kLongestHeader = 4096;
  const std::string file = readFile(path, 8 * elements + (std::size_t{1} << 30));
  if (file.size() < 12 || !file.starts_with("\x93NUMPY")) throw refuse("is not a NumPy .npy file");
  std::uint32_t headerBytes = 0;
  const std::size_t lengthBytes = file[6] == 1 ? 2 : 4;
  std::memcpy(&headerBytes, &file[8], lengthBytes);
  const std::size_t dataStart = 8 + lengthBytes + headerBytes;
  const std::string header = file.substr(8 + lengthBytes, std::min<std::size_t>(headerBytes, kLongestHeader));

  std::smatch code;
  std::smatch shape;
  std::regex_search(header, code, std::regex("'descr': *'([<>|=])(\\w+)'"));
  const auto stored = std::ranges::find(numberTypes(), code.str(2) == "b1" ? "u1" : code.str(2), &NumberType::npyCode);
  if (stored == numberTypes().end() || !std::regex_search(header, shape, std::regex("'shape': *\\(([\\d, ]*)\\)"))) {
    throw refuse("does not hold an array of plain integers, float32 or float64");
  }
  const std::string sizes = shape.str(1);
  const std::regex digits("\\d+");
  std::vector<std::int64_t> dimensions;
  double count = 1;
  for (auto size = std::sregex_iterator(sizes.begin(), sizes.end(), digits); size != std::sregex_iterator(); ++size) {
    count *= static_cast<double>(dimensions.emplace_back(parseNumber<std::int64_t>(size->str()).value_or(0)));
  }
  if (count != static_cast<double>(elements))
    throw refuse(fmt::format("has {} elements where {} are needed", count, elements));
  if (file.size() < dataStart + elements * stored->bytes) throw refuse("is cut off");

  const bool isFortran = std::regex_search(header, std::regex("'fortran_order': *True"));
  const bool isBigEndian = code.str(1) == ">";
  std::vector<std::byte> values(elements * type.bytes);
  for (std::int64_t index = 0; index < elements; ++index) {
    std::int64_t source = isFortran ? 0 : index;
    for (std::int64_t axis = std::ssize(dimensions) - 1, rest = index; isFortran && axis >= 0;
         rest /= dimensions[axis--]) {
      source = source * dimensions[axis] + rest % dimensions[axis];
    }
    std::array<char, 8> raw{};
    std::memcpy(raw.data(), &file[dataStart + source * stored->bytes], stored->bytes);
    if (isBigEndian) std::reverse(raw.begin(), raw.begin() + stored->bytes);
    if (&*stored == &type) {
      std::memcpy(&values[index * type.bytes], raw.data(), type.bytes);
    } else if (!type.store(&values[index * type.bytes], stored->load(raw.data()))) {
      throw refuse(fmt::format("holds {}, which does not fit in {}", stored->load(raw.data()), type.name));
    }
  }
  return values;
}

}  // namespace isobar::engine::custom
