#pragma once

#include <map>

#include "engine/custom/offence.h"

namespace isobar::engine::custom {

/// Follows a module in the order of its text, to say where an instruction and its address come from. It serves only
/// to word a message.
class PtxOrigins {
 public:
  PtxOrigins(const std::vector<std::string>& statements, std::string entry, const std::string& file);

  void enterFunction() { pointers_.clear(); }
  void readLocation(std::string_view directive);
  void follow(const Instruction& instruction);
  /// The present line, and the parameter that the register `base` comes from.
  Site siteOf(const std::string& base) const;

 private:
  struct Pointer {
    std::uint8_t parameter;
    std::uint16_t offset;
    bool isSure;  // A 64-bit parameter may be a mere number until it is converted to a global address.
  };

  std::string entry_;
  std::string fileNumber_;
  std::map<std::string, int> lines_;  // For a place in a header, the line of the file that it is inlined at.
  int line_ = 0;
  std::map<std::string, Pointer> pointers_;
};

}  // namespace isobar::engine::custom
