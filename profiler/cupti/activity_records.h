#pragma once

#include <cupti_activity.h>

namespace isobar::profiler {

#if CUPTI_API_VERSION >= 130000
using KernelRecord = CUpti_ActivityKernel10;
#else
using KernelRecord = CUpti_ActivityKernel9;
#endif

template <class Copy>
bool isPageable(const Copy& copy) {
  return copy.srcKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE || copy.dstKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE;
}

}  // namespace isobar::profiler
