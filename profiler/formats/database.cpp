#include "profiler/formats/database.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>

#include "engine/core/error.h"

namespace isobar::profiler {
namespace {

std::string sqlName(const std::string& name) {
  return std::unique_ptr<char, void (*)(void*)>(sqlite3_mprintf("\"%w\"", name.c_str()), sqlite3_free).get();
}

std::uint64_t bigEndian(std::string_view bytes) {
  std::uint64_t number = 0;
  for (const unsigned char byte : bytes) number = number << 8 | byte;
  return number;
}

}  // namespace

std::int64_t Database::Values::operator[](int column) const { return sqlite3_column_int64(statement_, column); }

bool Database::Values::has(int column) const { return sqlite3_column_type(statement_, column) != SQLITE_NULL; }

std::string_view Database::Values::bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return data ? std::string_view(data, sqlite3_column_bytes(statement_, column)) : "";
}

Database::Database(const std::filesystem::path& path, Progress progress)
    : handle_(nullptr, sqlite3_close), progress_(std::move(progress)) {
  // The header has the size of a page, where 1 means 65536, and their number.
  std::string header;
  TraceInput(path).append(header, 32);
  header.resize(32);
  const std::uint64_t pageBytes =
      header.substr(16, 2) == std::string("\0\1", 2) ? 65536 : bigEndian(header.substr(16, 2));
  const std::uint64_t wholePages = file_size(path) / std::max<std::uint64_t>(pageBytes, 1);
  isCutOff_ = wholePages < bigEndian(header.substr(28));
  pages_ = static_cast<double>(std::max<std::uint64_t>(wholePages, 1));

  std::filesystem::path sound = absolute(path);
  if (isCutOff_ && wholePages * pageBytes < file_size(path)) {
    // SQLite would take the missing end of the last page for rows of zeros.
    sound = folder_.emplace().path() / "whole-pages";
    TraceInput(path).copyTo(sound, progress_);
    resize_file(sound, wholePages * pageBytes);
  }

  // Unless it is told that nobody writes to it, SQLite may make files beside a database, even to read it.
  std::string address = "file://";
  for (const unsigned char letter : sound.string()) address += letter == '/' ? "/" : fmt::format("%{:02x}", letter);
  if (!std::filesystem::exists(sound.string() + "-wal")) address += "?immutable=1";
  sqlite3* opened = nullptr;
  const int code =
      sqlite3_open_v2(address.c_str(), &opened, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI, nullptr);
  handle_.reset(opened);
  if (code != SQLITE_OK) throw engine::InputError(fmt::format("cannot be read: {}", sqlite3_errstr(code)));
  sqlite3_db_config(opened, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
  // With this, SQLite reads a file that is shorter than its header says.
  if (isCutOff_) sqlite3_db_config(opened, SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1, nullptr);
  query("PRAGMA cell_size_check = ON", "its header", [](const Values&) {});
  query("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0", "its list of tables",
        [this](const Values& table) { columns_[std::string(table.bytes(0))]; });
  for (auto& table : columns_) {
    query("PRAGMA table_info(" + sqlName(table.first) + ")", "its list of tables",
          [&](const Values& column) { table.second.emplace(column.bytes(1)); });
  }
}

void Database::query(const std::string& sql, const std::string& subject,
                     const std::function<void(const Values&)>& visit) {
  sqlite3_stmt* prepared = nullptr;
  int code = sqlite3_prepare_v2(handle_.get(), sql.c_str(), -1, &prepared, nullptr);
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared, sqlite3_finalize);
  std::uint64_t row = 0;
  if (code == SQLITE_OK) {
    for (; (code = sqlite3_step(prepared)) == SQLITE_ROW; ++row) {
      try {
        visit(Values(prepared));
      } catch (const engine::InputError& predicate) {
        throw engine::InputError(fmt::format("{} in row {} of {}", predicate.what(), row + 1, subject));
      }
      if (++rows_ % 16384 != 0) continue;
      int pagesRead = 0;
      int most = 0;
      sqlite3_db_status(handle_.get(), SQLITE_DBSTATUS_CACHE_MISS, &pagesRead, &most, 0);
      progress_(std::min(1.0, pagesRead / pages_));
    }
  }
  if (code == SQLITE_DONE || (code == SQLITE_CORRUPT && isCutOff_)) return;
  throw engine::InputError(
      fmt::format("cannot be read after row {} of {}: {}", row, subject, sqlite3_errmsg(handle_.get())));
}

std::vector<std::string> Database::unreadTables() const {
  std::vector<std::string> tables;
  for (const auto& [table, columns] : columns_) {
    if (!visited_.contains(table)) tables.push_back(table);
  }
  return tables;
}

void Database::forEach(const std::string& table, const std::vector<std::string>& columns,
                       const std::function<void(const Values&)>& visit) {
  if (!has(table)) return;
  visited_.insert(table);
  std::vector<std::string> present;
  present.reserve(columns.size());
  for (const std::string& column : columns) present.push_back(has(table, column) ? sqlName(column) : "NULL");
  query(fmt::format("SELECT {} FROM {} NOT INDEXED", fmt::join(present, ", "), sqlName(table)), table, visit);
}

std::unordered_map<std::int64_t, std::string> Database::strings(const std::string& table, const std::string& key) {
  std::unordered_map<std::int64_t, std::string> all;
  forEach(table, {key, "value"}, [&](const Values& row) { all[row[0]] = row.bytes(1); });
  return all;
}

std::uint64_t Database::count(const std::string& table) {
  std::uint64_t rows = 0;
  query("SELECT count(*) FROM " + sqlName(table), table, [&](const Values& row) { rows = row[0]; });
  return rows;
}

}  // namespace isobar::profiler
