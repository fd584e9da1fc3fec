#pragma once

#include <vtkNew.h>

#include <memory>

#include "views/field/colour_scale.h"

class vtkActor;
class vtkObject;
class vtkOpenGLPolyDataMapper;
class vtkOpenGLRenderWindow;
class vtkTextureObject;

namespace isobar::wire {
class FieldFrame;
class Mesh;
}  // namespace isobar::wire

namespace isobar::views {

/// A field on the sphere, as filled contours over the triangles between cell centres.
///
/// The geometry goes to the graphics card once. A frame is one texture of values, which the vertex shader reads by
/// cell number, so a new frame costs four bytes a cell and none of VTK's colour mapping.
class FieldSurface {
 public:
  explicit FieldSurface(vtkOpenGLRenderWindow& window);
  ~FieldSurface();

  vtkActor* actor() const;
  void setMesh(const wire::Mesh& mesh);
  /// The frame has a value for each cell of the mesh.
  void setFrame(std::shared_ptr<const wire::FieldFrame> frame, const ColourScale& scale);

  /// Bracket each render with these, and call `release` before the window goes; the context must be current.
  void bind();
  void unbind();
  void release();

 private:
  void setUniforms(vtkObject*, unsigned long, void* shaderProgram);

  vtkOpenGLRenderWindow& window_;
  vtkNew<vtkActor> actor_;
  vtkNew<vtkOpenGLPolyDataMapper> mapper_;
  vtkNew<vtkTextureObject> values_;
  vtkNew<vtkTextureObject> colours_;
  std::shared_ptr<const wire::FieldFrame> pending_;
  ColourScale scale_;
};

}  // namespace isobar::views
