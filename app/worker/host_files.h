#pragma once

#include "profiler/capture/stream.pb.h"

namespace isobar::app {

/// The files that a window on another machine sends to its worker, and those that it asks for.
class HostFiles {
 public:
  HostFiles();
  HostFiles(const HostFiles&) = delete;
  ~HostFiles() { removeMirror(); }

  /// It is made when the first file comes.
  const std::string& mirror() const { return mirror_; }
  void removeMirror() const;

  /// Throws InputError if it cannot be kept.
  void put(const wire::FilePart& part);
  static wire::FilePart get(const wire::FilePart& wanted);
  static wire::Folder list(const std::string& path);

 private:
  std::string mirror_;
  bool hasMirror_ = false;
};

}  // namespace isobar::app
