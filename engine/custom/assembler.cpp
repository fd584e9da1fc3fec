#include "engine/custom/assembler.h"

#include <fmt/core.h>
#include <nvJitLink.h>

#include <memory>

#include "engine/core/error.h"
#include "engine/core/optional_libraries.h"

namespace isobar::engine::custom {

std::string assemble(const CheckedPtx& ptx, int mostRegisters) {
  static const SharedLibrary kLinker(kJitLink);
  const std::string target = "-arch=" + ptx.target;
  const std::string registers = fmt::format("-maxrregcount={}", mostRegisters);
  std::array options{target.c_str(), registers.c_str(), "-Xptxas=-O1", "-no-cache"};
  nvJitLinkHandle link = nullptr;
  if (ISOBAR_FIND(kLinker, nvJitLinkCreate)(&link, options.size(), options.data()) != NVJITLINK_SUCCESS)
    throw CompileError(fmt::format("{} cannot assemble for {}", kLinker.path(), ptx.target));
  const std::unique_ptr<nvJitLinkHandle, decltype(&nvJitLinkDestroy)> owner(&link,
                                                                            ISOBAR_FIND(kLinker, nvJitLinkDestroy));

  const bool succeeded = ISOBAR_FIND(kLinker, nvJitLinkAddData)(link, NVJITLINK_INPUT_PTX, ptx.text.c_str(),
                                                                ptx.text.size() + 1, "checked")
                             == NVJITLINK_SUCCESS
                         && ISOBAR_FIND(kLinker, nvJitLinkComplete)(link) == NVJITLINK_SUCCESS;
  std::size_t bytes = 0;
  (succeeded ? ISOBAR_FIND(kLinker, nvJitLinkGetLinkedCubinSize) : ISOBAR_FIND(kLinker, nvJitLinkGetErrorLogSize))(
      link, &bytes);
  std::string product(bytes, '\0');
  if (!succeeded) {
    ISOBAR_FIND(kLinker, nvJitLinkGetErrorLog)(link, product.data());
    throw CompileError(product.substr(0, product.find_first_of(std::string("\n\0", 2))));
  }
  ISOBAR_FIND(kLinker, nvJitLinkGetLinkedCubin)(link, product.data());
  return product;
}

}  // namespace isobar::engine::custom
