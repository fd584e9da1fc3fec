#include "engine/fields/netcdf_writer.h"

#include <fmt/core.h>

#include <utility>

#include "engine/core/error.h"
#include "engine/core/interrupts.h"
#include "engine/fields/netcdf_api.h"

namespace isobar::engine {

NetcdfWriter::NetcdfWriter(const std::filesystem::path& path, Format format, std::string shownName)
    : shownName_(std::move(shownName)) {
  const std::string name = localName(path);
  check(ISOBAR_NETCDF(nc_create, name.c_str(), format == Format::Hdf5 ? NC_NETCDF4 : NC_64BIT_DATA, &id_));
  if (format == Format::Classic) ISOBAR_NETCDF(nc_set_fill, id_, NC_NOFILL, nullptr);
}

NetcdfWriter::~NetcdfWriter() {
  if (id_ >= 0) ISOBAR_NETCDF(nc_close, id_);
}

void NetcdfWriter::check(int status) const {
  if (status != NC_NOERR)
    throw RunError(fmt::format("Cannot write {}: {}.", shownName_, ISOBAR_NETCDF(nc_strerror, status)));
}

void NetcdfWriter::addDimension(const std::string& name, std::size_t length) {
  int dimension = 0;
  check(ISOBAR_NETCDF(nc_def_dim, id_, name.c_str(), length, &dimension));
}

int NetcdfWriter::addVariable(const std::string& name, NetcdfType type, const std::vector<std::string>& dimensions,
                              const std::vector<std::size_t>& chunk) {
  std::vector<int> ids;
  for (const std::string& dimension : dimensions)
    check(ISOBAR_NETCDF(nc_inq_dimid, id_, dimension.c_str(), &ids.emplace_back()));
  int variable = 0;
  check(ISOBAR_NETCDF(nc_def_var, id_, name.c_str(), static_cast<nc_type>(type), static_cast<int>(ids.size()),
                      ids.data(), &variable));
  if (!chunk.empty()) check(ISOBAR_NETCDF(nc_def_var_chunking, id_, variable, NC_CHUNKED, chunk.data()));
  return variable;
}

void NetcdfWriter::setText(int variable, const std::string& name, const std::string& text) {
  if (!text.empty()) check(ISOBAR_NETCDF(nc_put_att_text, id_, variable, name.c_str(), text.size(), text.data()));
}

void NetcdfWriter::setString(int variable, const std::string& name, const std::string& text) {
  const char* letters = text.c_str();
  check(ISOBAR_NETCDF(nc_put_att_string, id_, variable, name.c_str(), 1, &letters));
}

void NetcdfWriter::setNumbers(int variable, const std::string& name, NetcdfType type,
                              const std::vector<double>& values) {
  check(ISOBAR_NETCDF(nc_put_att_double, id_, variable, name.c_str(), static_cast<nc_type>(type), values.size(),
                      values.data()));
}

void NetcdfWriter::endDefinitions() {
  if (std::exchange(isDefining_, false)) check(ISOBAR_NETCDF(nc_enddef, id_));
}

template <class T>
void NetcdfWriter::write(int variable, const Slab& slab, const T* values) {
  endDefinitions();
  const std::size_t* start = slab.start.data();
  const std::size_t* count = slab.count.data();
  if constexpr (std::is_same_v<T, char>) {
    check(ISOBAR_NETCDF(nc_put_vara_text, id_, variable, start, count, values));
  } else if constexpr (std::is_same_v<T, float>) {
    check(ISOBAR_NETCDF(nc_put_vara_float, id_, variable, start, count, values));
  } else {
    check(ISOBAR_NETCDF(nc_put_vara_double, id_, variable, start, count, values));
  }
}

template void NetcdfWriter::write(int, const Slab&, const char*);
template void NetcdfWriter::write(int, const Slab&, const float*);
template void NetcdfWriter::write(int, const Slab&, const double*);

void NetcdfWriter::flush() {
  endDefinitions();
  int status = NC_NOERR;
  {
    // HDF5 rewrites its index in place, and half of that leaves no readable file.
    const auto sync = ISOBAR_FIND(netcdfLibrary(), nc_sync);
    const std::scoped_lock lock(netcdfMutex());
    outliveKill([&] { status = sync(id_); });
  }
  check(status);
  check(ISOBAR_NETCDF(nc_sync, id_));  // In case that was not done.
}

void NetcdfWriter::close() { check(ISOBAR_NETCDF(nc_close, std::exchange(id_, -1))); }

}  // namespace isobar::engine
