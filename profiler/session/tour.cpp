#include "profiler/session/tour.h"

#include <algorithm>

namespace isobar::profiler {
namespace {

std::vector<wire::Shape> stopsAround(const wire::KernelInfo& kernel) {
  std::vector<wire::Shape> shapes{kernel.current().shape()};
  const auto add = [&](const wire::Shape& shape) {
    if (!sameShape(shape, shapes.front())) shapes.push_back(shape);
  };
  for (const auto* slider : {&kernel.along_x(), &kernel.along_y()}) {
    for (const wire::ShapeOption& stop : *slider) {
      if (stop.refusal().empty()) add(stop.shape());
    }
  }
  for (const wire::Axis& knob : kernel.axes()) {
    if (knob.name() == "x" || knob.name() == "y") continue;
    for (const std::string& value : knob.values()) add(toWire(fromWire(shapes.front()).with(fromWire(knob), value)));
  }
  std::rotate(shapes.begin(), shapes.begin() + 1, shapes.end());  // It ends where it began.
  return shapes;
}

/// Returns false if the kernel refuses the shape.
bool visit(Session& session, const std::string& kernel, const wire::Shape& shape, const RecordSink& sink) {
  try {
    sink(session.setShape(kernel, fromWire(shape)));
  } catch (const engine::InputError&) {
    return false;
  }
  session.timeShapes();
  sink(session.takeActivity());
  return true;
}

}  // namespace

void tourKernels(Session& session, const std::vector<std::string>& kernels, const Sweeper& sweep,
                 const RecordSink& sink, const std::function<bool()>& isCancelled) {
  const bool isGpu = session.executor().isGpu();
  wire::Record end;
  for (const wire::KernelInfo& kernel : session.kernels()) {
    if (!kernels.empty() && std::ranges::count(kernels, kernel.name()) == 0) continue;
    wire::Tune request;
    request.add_kernels(kernel.name());
    request.set_with_counters(true);
    *request.mutable_baseline() = kernel.current().shape();
    for (const wire::Shape& shape : stopsAround(kernel)) {
      if ((sameShape(shape, request.baseline()) || !isCancelled()) && visit(session, kernel.name(), shape, sink))
        *request.add_shapes() = shape;
    }
    if (isCancelled()) break;
    if (session.info().ranks() > 1) continue;
    sweep(request, [&](const wire::Record& record) {
      record.has_tuned() ? end.mutable_tuned()->mutable_winners()->MergeFrom(record.tuned().winners()) : sink(record);
    });
    try {
      if (isGpu) sink(session.mapBlocks(kernel.name()));
    } catch (const engine::InputError&) {
      continue;  // Not every kernel can be instrumented.
    }
  }
  if (isGpu && session.info().ranks() < 2 && !isCancelled()) {
    sink(session.measure(kernels.size() == 1 ? kernels.front() : "", true));
    sink(session.ceilings());
  }
  session.timeShapes();  // So that the timeline ends on a step with the usual shapes.
  sink(session.takeActivity());
  end.mutable_tuned()->set_was_cancelled(isCancelled());
  sink(end);
}

}  // namespace isobar::profiler
