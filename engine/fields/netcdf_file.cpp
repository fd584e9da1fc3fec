#include "engine/fields/netcdf_file.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <map>
#include <memory>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/fields/netcdf_api.h"

namespace isobar::engine {
namespace {

/// Where the library is to put a name. It copies out whatever length a damaged classic header claims, so this is far
/// longer than any true name, and ends in a page that cannot be written.
char* nameBuffer() {
  constexpr std::size_t kBytes = 1 << 20;
  const auto release = [](char* pages) { munmap(pages, 2 * kBytes); };
  thread_local const std::unique_ptr<char, decltype(release)> kPages([] {
    void* pages = mmap(nullptr, 2 * kBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages, kBytes, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
    return static_cast<char*>(pages);
  }());
  return kPages.get();
}

std::vector<std::string> takeStrings(std::vector<char*>& owned) {
  std::vector<std::string> texts;
  texts.reserve(owned.size());
  for (const char* text : owned) texts.emplace_back(text ? text : "");
  ISOBAR_NETCDF(nc_free_string, owned.size(), owned.data());
  return texts;
}

double bytesOf(NetcdfType type) {
  constexpr std::array kBytes{1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
  return kBytes.at(static_cast<std::size_t>(type) - 1);
}

/// The least size of a file in one of the classic formats, from their specification.
double classicBytes(int id, int format, const std::vector<NetcdfVariable>& variables) {
  const double count = format == NC_FORMAT_CDF5 ? 8 : 4;
  const double offset = format == NC_FORMAT_CLASSIC ? 4 : 8;
  const auto counted = [&](double bytes) { return count + 4 * std::ceil(bytes / 4); };
  const auto attributeBytes = [&](int variable) {
    double bytes = 4 + count;
    for (const std::string& name : NetcdfAttributes(id, variable).names()) {
      nc_type type = NC_BYTE;
      std::size_t length = 0;
      ISOBAR_NETCDF(nc_inq_att, id, variable, name.c_str(), &type, &length);
      bytes += counted(name.size()) + 4 + counted(length * bytesOf(NetcdfType{type}));
    }
    return bytes;
  };
  double bytes = 12 + 3 * count + attributeBytes(NC_GLOBAL);
  char* const name = nameBuffer();
  for (int dimension = 0; ISOBAR_NETCDF(nc_inq_dimname, id, dimension, name) == NC_NOERR; ++dimension)
    bytes += counted(std::strlen(name)) + count;
  for (const NetcdfVariable& variable : variables) {
    bytes += counted(variable.name.size()) + count * (2 + variable.dimensions.size()) + attributeBytes(variable.id) + 4
             + offset + Slab::whole(variable).size() * bytesOf(variable.type);
  }
  return bytes;
}

}  // namespace

std::vector<std::string> NetcdfAttributes::names() const {
  int count = 0;
  ISOBAR_NETCDF(nc_inq_varnatts, file_, variable_, &count);
  std::vector<std::string> all;
  for (int number = 0; number < count; ++number) {
    char* const name = nameBuffer();
    ISOBAR_NETCDF(nc_inq_attname, file_, variable_, number, name);
    all.emplace_back(name);
  }
  return all;
}

std::optional<NetcdfType> NetcdfAttributes::type(const std::string& name) const {
  nc_type found = NC_NAT;
  if (ISOBAR_NETCDF(nc_inq_atttype, file_, variable_, name.c_str(), &found) != NC_NOERR) return std::nullopt;
  return NetcdfType{found};
}

std::string NetcdfAttributes::text(const std::string& name) const {
  nc_type found = NC_NAT;
  std::size_t length = 0;
  if (ISOBAR_NETCDF(nc_inq_att, file_, variable_, name.c_str(), &found, &length) != NC_NOERR || length == 0) return {};
  if (found == NC_STRING) {
    std::vector<char*> owned(length);
    ISOBAR_NETCDF(nc_get_att_string, file_, variable_, name.c_str(), owned.data());
    return takeStrings(owned).front();
  }
  std::vector<char> letters(length + 1);
  if (found == NC_CHAR) ISOBAR_NETCDF(nc_get_att_text, file_, variable_, name.c_str(), letters.data());
  return letters.data();
}

std::vector<double> NetcdfAttributes::numbers(const std::string& name) const {
  std::size_t length = 0;
  if (ISOBAR_NETCDF(nc_inq_attlen, file_, variable_, name.c_str(), &length) != NC_NOERR) return {};
  std::vector<double> values(length);
  if (ISOBAR_NETCDF(nc_get_att_double, file_, variable_, name.c_str(), values.data()) == NC_NOERR) return values;
  const std::optional<double> spelt = parseNumber<double>(text(name));
  return spelt ? std::vector{*spelt} : std::vector<double>();
}

std::optional<double> NetcdfAttributes::number(const std::string& name) const {
  const std::vector<double> values = numbers(name);
  return values.empty() ? std::nullopt : std::optional(values.front());
}

Slab Slab::whole(const NetcdfVariable& variable) {
  Slab slab{.start = std::vector<std::size_t>(variable.dimensions.size())};
  for (const NetcdfDimension& dimension : variable.dimensions) slab.count.push_back(dimension.length);
  return slab;
}

std::size_t Slab::size() const {
  std::size_t product = 1;
  for (const std::size_t length : count) {
    if (__builtin_mul_overflow(product, length, &product)) product = std::numeric_limits<std::size_t>::max();
  }
  return product;
}

NetcdfFile::NetcdfFile(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code error;
  if (!is_regular_file(path_, error)) {
    throw InputError(
        fmt::format("{} cannot be read: {}.", path_.string(), error ? error.message() : "it is not an ordinary file"));
  }
  const std::string name = localName(path_);
  const int status = ISOBAR_NETCDF(nc_open, name.c_str(), NC_NOWRITE, &id_);
  if (status == NC_ENOTNC) throw InputError(fmt::format("{} is not a NetCDF or HDF5 file.", path_.string()));
  check(status);
  try {
    listVariables();
    requireWhole();
  } catch (const InputError&) {
    ISOBAR_NETCDF(nc_close, id_);
    throw;
  }
}

NetcdfFile::~NetcdfFile() { ISOBAR_NETCDF(nc_close, id_); }

void NetcdfFile::check(int status) const {
  if (status == NC_NOERR) return;
  throw InputError(fmt::format("{} cannot be read: {}.", path_.string(),
                               status == NC_EHDFERR ? "it is damaged or cut off" : ISOBAR_NETCDF(nc_strerror, status)));
}

void NetcdfFile::listVariables() {
  int count = 0;
  std::map<int, NetcdfDimension> known;  // The length of an unlimited one costs a look at every variable.
  const auto dimensionOf = [&](int dimension) {
    const auto [entry, isNew] = known.try_emplace(dimension);
    if (isNew) {
      char* const name = nameBuffer();
      std::size_t length = 0;
      check(ISOBAR_NETCDF(nc_inq_dim, id_, dimension, name, &length));
      entry->second = {name, length};
    }
    return entry->second;
  };

  check(ISOBAR_NETCDF(nc_inq_nvars, id_, &count));
  for (int id = 0; id < count; ++id) {
    char* const name = nameBuffer();
    nc_type type = NC_NAT;
    int rank = 0;
    check(ISOBAR_NETCDF(nc_inq_var, id_, id, name, &type, &rank, nullptr, nullptr));
    std::vector<int> dimensions(rank);
    check(ISOBAR_NETCDF(nc_inq_vardimid, id_, id, dimensions.data()));
    NetcdfVariable variable{.name = name, .id = id, .type = NetcdfType{type}, .attributes = {id_, id}};
    std::ranges::transform(dimensions, std::back_inserter(variable.dimensions), dimensionOf);
    variables_.push_back(std::move(variable));
  }
}

/// The library reads zeros past the end of a classic file.
void NetcdfFile::requireWhole() const {
  int format = 0;
  check(ISOBAR_NETCDF(nc_inq_format, id_, &format));
  if (format == NC_FORMAT_NETCDF4 || format == NC_FORMAT_NETCDF4_CLASSIC) return;
  const double needed = classicBytes(id_, format, variables_);
  if (const std::uintmax_t size = file_size(path_); static_cast<double>(size) < needed) {
    throw InputError(
        fmt::format("{} is cut off: it has {} bytes, and its contents need {:.0f}.", path_.string(), size, needed));
  }
}

void NetcdfFile::requireRoom(const NetcdfVariable& variable, const Slab& slab, std::size_t elementBytes) const {
  const double bytes = static_cast<double>(slab.size()) * static_cast<double>(elementBytes);
  const double memory = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (bytes < memory / 2) return;
  throw InputError(fmt::format("Reading {} from {} needs {}, and this machine has {}.", variable.name, path_.string(),
                               bytesText(bytes), bytesText(memory)));
}

const NetcdfVariable* NetcdfFile::find(std::string_view name) const {
  const auto found = std::ranges::find(variables_, name, &NetcdfVariable::name);
  return found == variables_.end() ? nullptr : &*found;
}

const NetcdfVariable& NetcdfFile::need(std::string_view name) const {
  if (const NetcdfVariable* found = find(name)) return *found;
  throw InputError(fmt::format("{} has no variable {}.", path_.string(), name));
}

template <class T>
std::vector<T> NetcdfFile::read(const NetcdfVariable& variable, const Slab& slab) const {
  if (slab.start.size() != variable.dimensions.size() || slab.count.size() != slab.start.size())
    throw InputError(fmt::format("{} in {} has the wrong number of dimensions.", variable.name, path_.string()));
  requireRoom(variable, slab, sizeof(T));
  std::vector<T> values(slab.size());
  if (values.empty()) return values;
  if constexpr (std::is_same_v<T, float>) {
    check(ISOBAR_NETCDF(nc_get_vara_float, id_, variable.id, slab.start.data(), slab.count.data(), values.data()));
  } else {
    check(ISOBAR_NETCDF(nc_get_vara_double, id_, variable.id, slab.start.data(), slab.count.data(), values.data()));
  }
  return values;
}

template std::vector<float> NetcdfFile::read(const NetcdfVariable&, const Slab&) const;
template std::vector<double> NetcdfFile::read(const NetcdfVariable&, const Slab&) const;

std::vector<std::string> NetcdfFile::readTexts(const NetcdfVariable& variable) const {
  const Slab slab = Slab::whole(variable);
  requireRoom(variable, slab, sizeof(std::string));
  if (slab.size() == 0) return {};
  if (variable.type == NetcdfType::String) {
    std::vector<char*> owned(slab.size());
    check(ISOBAR_NETCDF(nc_get_var_string, id_, variable.id, owned.data()));
    return takeStrings(owned);
  }
  std::string letters(slab.size(), '\0');
  check(ISOBAR_NETCDF(nc_get_var_text, id_, variable.id, letters.data()));
  const std::size_t width = slab.count.empty() ? 1 : slab.count.back();
  std::vector<std::string> rows;
  for (std::size_t first = 0; first < letters.size(); first += width)
    rows.emplace_back(&letters[first], strnlen(&letters[first], width));
  return rows;
}

}  // namespace isobar::engine
