#include "views/field/render/renderer.h"

#include <vtkCullerCollection.h>
#include <vtkGenericOpenGLRenderWindow.h>
#include <vtkObjectFactory.h>
#include <vtkOpenGLBufferObject.h>
#include <vtkOpenGLShaderCache.h>
#include <vtkOpenGLState.h>
#include <vtkOpenGLVertexArrayObject.h>
#include <vtkProp.h>
#include <vtkRenderer.h>
#include <vtkShaderProgram.h>
#include <vtkTextureObject.h>
#include <vtk_glew.h>

#include "views/field/sheet.h"

namespace isobar::views {
namespace {

constexpr const char* kProjection =
#include "projection.glsl.inc"
    ;
constexpr const char* kSurfaceVertices =
#include "surface.vert.inc"
    ;

struct Program {
  const char* vertices;
  const char* fragments;
  const char* geometry = nullptr;
};
constexpr Program kColours{
    kSurfaceVertices,
#include "colours.frag.inc"
};
constexpr Program kRelief{
    kSurfaceVertices,
#include "relief.frag.inc"
};
constexpr Program kContours{
    kSurfaceVertices,
#include "contours.frag.inc"
};
constexpr Program kLines{
#include "lines.vert.inc"
    ,
#include "lines.frag.inc"
    ,
#include "lines.geom.inc"
};
constexpr Program kIsosurface{
#include "isosurface.vert.inc"
    ,
#include "isosurface.frag.inc"
};

/// Vertices and indices on the card, for as long as their source lives.
struct Geometry {
  std::weak_ptr<const void> source;
  vtkNew<vtkOpenGLBufferObject> vertices;
  vtkNew<vtkOpenGLBufferObject> indices;
};

/// A layer's values on the card, by node.
struct NodeTexture {
  std::weak_ptr<const void> owner;
  std::weak_ptr<const Surface> surface;
  vtkNew<vtkOpenGLBufferObject> buffer;
  vtkNew<vtkTextureObject> texture;
};

/// One pass over a sheet, from the ground up.
class SheetProp final : public vtkProp {
 public:
  vtkTypeMacro(SheetProp, vtkProp);
  static SheetProp* New() { VTK_STANDARD_NEW_BODY(SheetProp); }

  int RenderOpaqueGeometry(vtkViewport*) override {
    std::erase_if(geometry_, [](const auto& entry) { return entry.second.source.expired(); });
    const Scene& scene = sheet->scene;
    vtkOpenGLState& state = *window->GetState();
    state.SetEnumState(GL_BLEND, false);
    state.SetEnumState(GL_DEPTH_TEST, scene.isosurface != nullptr);
    state.vtkglDepthFunc(GL_ALWAYS);
    state.vtkglBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    if (!scene.colours.surface || !scene.colours.surface->isClosed) drawGround();
    if (scene.colours.surface) drawColours(kColourValues, scene.colours, kNoDataColour);

    state.SetEnumState(GL_BLEND, true);
    state.SetEnumState(GL_DEPTH_TEST, false);
    if (scene.relief) drawSurface(use(kRelief), kReliefValues, scene.relief, 0, 1);
    if (scene.contours.surface) drawContours();
    for (const Stroke& stroke : sheet->strokes) drawStroke(stroke);

    state.SetEnumState(GL_DEPTH_TEST, true);
    state.vtkglDepthFunc(GL_LEQUAL);
    if (scene.isosurface && !scene.isosurface->triangles.empty()) drawIsosurface();
    return 1;
  }

  void ReleaseGraphicsResources(vtkWindow* from) override {
    for (NodeTexture& values : values_) values.texture->ReleaseGraphicsResources(from);
    palette_->ReleaseGraphicsResources(from);
  }

  vtkOpenGLRenderWindow* window = nullptr;
  const Sheet* sheet = nullptr;
  double density = 1;
  QRect tile;

 private:
  enum Values { kGroundValues, kColourValues, kReliefValues, kContourValues, kValueSets };

  static void set(vtkShaderProgram& program, const char* name, std::initializer_list<double> numbers) {
    const std::vector<float> values(numbers.begin(), numbers.end());
    if (values.size() == 1) program.SetUniformf(name, values[0]);
    if (values.size() == 2) program.SetUniform2f(name, values.data());
    if (values.size() == 3) program.SetUniform3f(name, values.data());
    if (values.size() == 4) program.SetUniform4f(name, values.data());
  }

  vtkShaderProgram* compile(const Program& code) const {
    const auto stage = [](const char* declarations, const char* body) {
      return body ? std::string("//VTK::System::Dec\n") + declarations + kProjection + body : std::string();
    };
    return window->GetShaderCache()->ReadyShaderProgram(stage("", code.vertices).c_str(),
                                                        stage("//VTK::Output::Dec\n", code.fragments).c_str(),
                                                        stage("", code.geometry).c_str());
  }

  /// Null, once VTK has said why, if the driver will not compile it.
  vtkShaderProgram* use(const Program& code) {
    const auto [known, isNew] = programs_.try_emplace(&code);
    if (isNew) known->second = compile(code);
    if (!known->second) return nullptr;
    vtkShaderProgram& program = *window->GetShaderCache()->ReadyShaderProgram(known->second);
    const Projection& view = sheet->projection;
    const Viewpoint& viewpoint = view.viewpoint();
    const std::array axes{narrowed(view.axes()[0]), narrowed(view.axes()[1]), narrowed(view.axes()[2])};
    program.SetUniformi("mapKind", viewpoint.isPolar() ? 2 : static_cast<int>(viewpoint.kind));
    program.SetUniform3fv("axes", 3, axes[0].data());
    set(program, "origin", {view.origin().x, view.origin().y, view.origin().z});
    set(program, "middleLongitude", {viewpoint.longitude * engine::kDegree});
    set(program, "tilt", {std::cos(viewpoint.tilt * engine::kDegree), std::sin(viewpoint.tilt * engine::kDegree)});
    set(program, "polarEdge", {std::sin(kPolarEdge * engine::kDegree)});
    set(program, "scale", {view.scale()});
    set(program, "density", {density});
    set(program, "toDevice",
        {2 * density / tile.width(), 2 * density / tile.height(),
         (view.width() * density - 2 * tile.x()) / tile.width() - 1,
         1 - (view.height() * density - 2 * tile.y()) / tile.height()});
    return &program;
  }

  /// Binds them to the present vertex array.
  template <class Vertices, class Indices>
  Geometry& geometryOf(const std::shared_ptr<const void>& source, const Vertices& vertices, const Indices& indices) {
    const auto [entry, isNew] = geometry_.try_emplace(source.get());
    Geometry& geometry = entry->second;
    if (isNew) {
      geometry.source = source;
      geometry.vertices->Upload(vertices, vtkOpenGLBufferObject::ArrayBuffer);
      geometry.indices->Upload(indices, vtkOpenGLBufferObject::ElementArrayBuffer);
    }
    geometry.indices->Bind();
    return geometry;
  }

  vtkTextureObject& textureOf(NodeTexture& values, const Layer& layer) {
    if (values.owner.lock() != layer.owner || values.surface.lock() != layer.surface) {
      values.owner = layer.owner;
      values.surface = layer.surface;
      layer.surface->spread(layer.values, nodeValues_);
      values.buffer->SetType(vtkOpenGLBufferObject::TextureBuffer);
      values.buffer->Upload(nodeValues_, vtkOpenGLBufferObject::TextureBuffer);
      values.texture->SetContext(window);
      values.texture->CreateTextureBuffer(nodeValues_.size(), 2, VTK_FLOAT, values.buffer);
    }
    return *values.texture;
  }

  /// The shader is given (value - offset) / unit.
  void drawSurface(vtkShaderProgram* program, Values slot, const Layer& layer, double offset, double unit) {
    const Surface& surface = *layer.surface;
    if (!program || surface.triangles.empty()) return;
    vtkTextureObject& texture = textureOf(values_[slot], layer);
    texture.Activate();
    program->SetUniformi("nodeValues", texture.GetTextureUnit());
    set(*program, "toUnits", {offset, 1 / unit});
    const vtkNew<vtkOpenGLVertexArrayObject> array;
    array->Bind();
    const Geometry& geometry = geometryOf(layer.surface, surface.vertices, surface.triangles);
    const auto attribute = [&](const char* name, int offsetBytes, int type, int count) {
      array->AddAttributeArray(program, geometry.vertices, name, offsetBytes, sizeof(Surface::Vertex), type, count,
                               false);
    };
    attribute("point", offsetof(Surface::Vertex, point), VTK_FLOAT, 3);
    attribute("longitude", offsetof(Surface::Vertex, longitude), VTK_FLOAT, 1);
    attribute("node", offsetof(Surface::Vertex, node), VTK_UNSIGNED_SHORT, 2);

    const Projection& view = sheet->projection;
    const MapKind kind = view.viewpoint().kind;
    window->GetState()->SetEnumState(GL_CULL_FACE, kind == MapKind::Globe);
    for (const GLenum plane : {GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE1}) kind == MapKind::Globe ? void() : glEnable(plane);
    constexpr double kPi = std::numbers::pi;
    const double reach = std::min(kPi, view.width() / (2 * view.scale()));
    for (const int turns : {-1, 0, 1}) {
      const double turn = 2 * kPi * turns - view.viewpoint().longitude * engine::kDegree;
      if (kind == MapKind::Flat ? turn - kPi > reach || turn + 2 * kPi < -reach : turns != 0) continue;
      set(*program, "turn", {turn});
      glDrawElements(GL_TRIANGLES, 3 * surface.triangles.size(), GL_UNSIGNED_INT, nullptr);
    }
    for (const GLenum plane : {GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE1}) glDisable(plane);
    window->GetState()->SetEnumState(GL_CULL_FACE, false);
    array->Release();
    texture.Deactivate();
  }

  void drawColours(Values slot, const Layer& layer, QColor missing) {
    const Scene& scene = sheet->scene;
    const ColourScale& scale = scene.key.scale;
    vtkShaderProgram* program = use(kColours);
    if (!program) return;
    if (std::exchange(paletteScale_, scale) != scale) {
      std::vector<unsigned char> rgba;
      for (int band = 0; band < scale.bands; ++band) {
        const QColor colour = scale.colourOfBand(band);
        for (const int channel : {colour.red(), colour.green(), colour.blue(), 255}) rgba.push_back(channel);
      }
      palette_->SetContext(window);
      palette_->SetMinificationFilter(vtkTextureObject::Linear);
      palette_->SetMagnificationFilter(vtkTextureObject::Linear);
      palette_->SetWrapS(vtkTextureObject::ClampToEdge);
      palette_->Create2DFromRaw(scale.bands, 1, 4, VTK_UNSIGNED_CHAR, rgba.data());
    }
    palette_->Activate();
    program->SetUniformi("colours", palette_->GetTextureUnit());
    set(*program, "bands", {static_cast<double>(scale.bands)});
    set(*program, "outline", {scene.isFlat || scene.contours || scene.hasStreamlines ? 0 : 0.3});
    set(*program, "missing", {missing.redF(), missing.greenF(), missing.blueF()});
    drawSurface(program, slot, layer, scale.low, (scale.high - scale.low) / scale.bands);
    palette_->Deactivate();
  }

  void drawGround() {
    static const auto kSphere = std::make_shared<const Surface>(makeSphere());
    static constexpr std::array kNothing{NAN};
    drawColours(kGroundValues, {.owner = kSphere, .values = kNothing, .surface = kSphere}, sheet->ground);
  }

  void drawContours() {
    vtkShaderProgram* program = use(kContours);
    if (!program) return;
    set(*program, "ink", {kMapInk.redF(), kMapInk.greenF(), kMapInk.blueF(), 0.9});
    program->SetUniformi("omitsZero", sheet->scene.omitsZeroContour ? 1 : 0);
    drawSurface(program, kContourValues, sheet->scene.contours, 0, sheet->scene.contourInterval);
  }

  void drawStroke(const Stroke& stroke) {
    vtkShaderProgram* program = use(kLines);
    if (!program || stroke.lines->segments.empty()) return;
    if (stroke.isInPixels) program->SetUniformi("mapKind", 3);
    set(*program, "viewSize", {sheet->projection.width(), sheet->projection.height()});
    set(*program, "ink", {stroke.ink.redF(), stroke.ink.greenF(), stroke.ink.blueF(), stroke.ink.alphaF()});
    set(*program, "width", {stroke.width});
    set(*program, "cap", {stroke.ink.alphaF() > 0.7F ? stroke.width / 4 : 0});
    set(*program, "fadeBelow", {stroke.fadeBelow});
    const vtkNew<vtkOpenGLVertexArrayObject> array;
    array->Bind();
    const Geometry& geometry = geometryOf(stroke.lines, stroke.lines->points, stroke.lines->segments);
    array->AddAttributeArray(program, geometry.vertices, "point", 0, sizeof(Point), VTK_FLOAT, 3, false);
    glDrawElements(GL_LINES, 2 * stroke.lines->segments.size(), GL_UNSIGNED_INT, nullptr);
    array->Release();
  }

  void drawIsosurface() {
    vtkShaderProgram* program = use(kIsosurface);
    if (!program) return;
    const Isosurface& surface = *sheet->scene.isosurface;
    set(*program, "depth", {Isosurface::kDepth});
    set(*program, "heights", {surface.lowest, surface.highest});
    set(*program, "rulingEvery", {sheet->scene.isoRuling});
    set(*program, "lift", {sheet->scene.lift});
    const vtkNew<vtkOpenGLVertexArrayObject> array;
    array->Bind();
    const Geometry& geometry = geometryOf(sheet->scene.isosurface, surface.vertices, surface.triangles);
    for (const auto& [name, offsetBytes] :
         {std::pair{"point", offsetof(Isosurface::Vertex, point)}, {"normal", offsetof(Isosurface::Vertex, normal)}})
      array->AddAttributeArray(program, geometry.vertices, name, offsetBytes, sizeof(Isosurface::Vertex), VTK_FLOAT, 3,
                               false);
    glDrawElements(GL_TRIANGLES, 3 * surface.triangles.size(), GL_UNSIGNED_INT, nullptr);
    array->Release();
  }

  std::map<const Program*, vtkShaderProgram*> programs_;
  std::map<const void*, Geometry> geometry_;
  std::array<NodeTexture, kValueSets> values_;
  std::vector<Covered> nodeValues_;
  vtkNew<vtkTextureObject> palette_;
  std::optional<ColourScale> paletteScale_;
};

}  // namespace

struct Renderer::Window {
  vtkNew<vtkGenericOpenGLRenderWindow> window;
  vtkNew<vtkRenderer> renderer;
  vtkNew<SheetProp> prop;
};

Renderer::Renderer() : window_(std::make_unique<Window>()) {
  auto& [window, renderer, prop] = *window_;
  window->SetFrameBlitModeToBlitToCurrent();
  window->AddRenderer(renderer);
  renderer->SetBackgroundAlpha(1);
  renderer->GetCullers()->RemoveAllItems();
  renderer->AddViewProp(prop);
  prop->window = window;
  window->SetIsCurrent(true);
  window->SetReadyForRendering(true);
  window->OpenGLInit();
}

Renderer::~Renderer() { window_->window->Finalize(); }

void Renderer::draw(const Sheet& sheet, double density, QRect tile, int multisamples) {
  auto& [window, renderer, prop] = *window_;
  prop->sheet = &sheet;
  prop->density = density;
  prop->tile = tile;
  renderer->SetBackground(sheet.background.redF(), sheet.background.greenF(), sheet.background.blueF());
  window->SetSize(tile.width(), tile.height());
  window->SetMultiSamples(multisamples);
  window->GetState()->Reset();  // Qt has used the context since VTK last did.
  window->GetState()->Push();
  window->GetShaderCache()->ClearLastShaderBound();
  window->Render();
  window->GetState()->Pop();
}

}  // namespace isobar::views
