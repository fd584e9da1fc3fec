#pragma once

#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "engine/core/temporary_folder.h"
#include "profiler/formats/trace_input.h"

struct sqlite3;
struct sqlite3_stmt;

namespace isobar::profiler {

/// An SQLite file whose tables and columns come and go between versions. Only stored columns of plain tables are read,
/// so nothing in the file is run. Errors are InputErrors with a predicate.
class Database {
 public:
  /// The values of a row, in the order asked for. One that is missing or null is 0, or empty.
  class Values {
   public:
    explicit Values(sqlite3_stmt* statement) : statement_(statement) {}
    std::int64_t operator[](int column) const;
    std::string_view bytes(int column) const;
    bool has(int column) const;

   private:
    sqlite3_stmt* statement_;
  };

  Database(const std::filesystem::path& path, Progress progress);

  bool has(const std::string& table) const { return columns_.contains(table); }
  bool has(const std::string& table, const std::string& column) const {
    return has(table) && columns_.at(table).contains(column);
  }
  /// Those that have not been visited.
  std::vector<std::string> unreadTables() const;

  /// A table that is missing has no rows. One that runs past the end of a file that was cut off stops there.
  void forEach(const std::string& table, const std::vector<std::string>& columns,
               const std::function<void(const Values&)>& visit);
  std::unordered_map<std::int64_t, std::string> strings(const std::string& table, const std::string& key);
  std::uint64_t count(const std::string& table);

  bool isCutOff() const { return isCutOff_; }

 private:
  void query(const std::string& sql, const std::string& subject, const std::function<void(const Values&)>& visit);

  std::optional<engine::TemporaryFolder> folder_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
  Progress progress_;
  std::map<std::string, std::set<std::string>> columns_;
  std::set<std::string> visited_;
  std::uint64_t rows_ = 0;
  double pages_ = 1;
  bool isCutOff_ = false;
};

}  // namespace isobar::profiler
