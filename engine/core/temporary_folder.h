#pragma once

#include <cstdlib>
#include <filesystem>

#include "engine/core/error.h"

namespace isobar::engine {

/// A new folder that only its owner can enter. It goes, with all in it, when this does.
class TemporaryFolder {
 public:
  TemporaryFolder() {
    std::string name = std::filesystem::temp_directory_path() / "isobar-XXXXXX";
    if (!mkdtemp(name.data())) throw RunError("No folder could be made at " + name + ".");
    path_ = name;
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace isobar::engine
