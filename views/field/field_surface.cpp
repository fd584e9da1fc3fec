#include "views/field/field_surface.h"

#include <vtkActor.h>
#include <vtkCellArray.h>
#include <vtkCommand.h>
#include <vtkFloatArray.h>
#include <vtkOpenGLPolyDataMapper.h>
#include <vtkOpenGLRenderWindow.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkProperty.h>
#include <vtkShaderProgram.h>
#include <vtkShaderProperty.h>
#include <vtkTextureObject.h>
#include <vtkTypeInt32Array.h>

#include <array>

#include "engine/mesh/vector3.h"
#include "profiler/capture/stream.pb.h"

namespace isobar::views {
namespace {

constexpr int kTextureWidth = 4096;

constexpr const char* kVertexDeclarations = R"(
uniform sampler2D values;
uniform vec2 toBands;
out float band;
out float facing;
)";
constexpr const char* kVertexBody = R"(
  int width = textureSize(values, 0).x;
  band = (texelFetch(values, ivec2(gl_VertexID % width, gl_VertexID / width), 0).r - toBands.x) * toBands.y;
  facing = -dot(normalize(vec3(MCDCMatrix[0].z, MCDCMatrix[1].z, MCDCMatrix[2].z)), vertexMC.xyz);
)";
constexpr const char* kFragmentDeclarations = R"(
uniform sampler2D colours;
uniform float bands;
in float band;
in float facing;
)";
// Bands blend over one pixel, and a faint contour runs between them wherever they are wide enough to hold one.
constexpr const char* kFragmentBody = R"(
  float perPixel = max(fwidth(band), 1e-6);
  float boundary = clamp(floor(band + 0.5), 1.0, max(bands - 1.0, 1.0));
  float pixels = (band - boundary) / perPixel;
  vec3 colour = texture(colours, vec2((boundary + clamp(pixels, -0.5, 0.5)) / bands, 0.5)).rgb;
  float contour = max(0.0, 1.0 - abs(pixels)) * clamp(1.5 - 3.0 * perPixel, 0.0, 1.0);
  gl_FragData[0] = vec4(colour * (1.0 - 0.3 * contour) * (0.8 + 0.2 * sqrt(max(facing, 0.0))), 1.0);
)";

/// Three cells meet at each corner of a Voronoi mesh, and their centres make a triangle.
vtkSmartPointer<vtkCellArray> trianglesBetweenCentres(const wire::Mesh& mesh) {
  struct Meeting {
    int count = 0;
    std::array<int, 3> cells{};
  };
  std::vector<Meeting> meetings(mesh.corners_size() / 3);
  for (int cell = 0, entry = 0; cell < mesh.cell_sides_size(); ++cell) {
    for (std::uint32_t side = 0; side < mesh.cell_sides(cell); ++side) {
      Meeting& meeting = meetings[mesh.cell_corners(entry++)];
      if (meeting.count < 3) meeting.cells[meeting.count++] = cell;
    }
  }
  const auto centre = [&](int cell) {
    return engine::Vector3{mesh.centres(3 * cell), mesh.centres(3 * cell + 1), mesh.centres(3 * cell + 2)};
  };
  vtkNew<vtkTypeInt32Array> vertices;
  vertices->Allocate(3 * std::ssize(meetings));
  for (auto [count, cells] : meetings) {
    if (count < 3) continue;
    if (dot(cross(centre(cells[0]), centre(cells[1])), centre(cells[2])) < 0) std::swap(cells[1], cells[2]);
    for (const int cell : cells) vertices->InsertNextValue(cell);
  }
  auto triangles = vtkSmartPointer<vtkCellArray>::New();
  triangles->SetData(3, vertices);
  return triangles;
}

}  // namespace

FieldSurface::FieldSurface(vtkOpenGLRenderWindow& window) : window_(window) {
  actor_->SetMapper(mapper_);
  actor_->GetProperty()->SetLighting(false);
  actor_->GetProperty()->SetBackfaceCulling(true);
  mapper_->SetVBOShiftScaleMethod(0);
  mapper_->AddObserver(vtkCommand::UpdateShaderEvent, this, &FieldSurface::setUniforms);
  vtkShaderProperty& shaders = *actor_->GetShaderProperty();
  const auto after = [](const char* tag, const char* code) { return tag + std::string(code); };
  shaders.AddVertexShaderReplacement("//VTK::Normal::Dec", true, after("//VTK::Normal::Dec", kVertexDeclarations),
                                     false);
  shaders.AddVertexShaderReplacement("//VTK::Normal::Impl", true, after("//VTK::Normal::Impl", kVertexBody), false);
  shaders.AddFragmentShaderReplacement("//VTK::Normal::Dec", true, after("//VTK::Normal::Dec", kFragmentDeclarations),
                                       false);
  shaders.AddFragmentShaderReplacement("//VTK::Light::Impl", true, kFragmentBody, false);
  colours_->SetMinificationFilter(vtkTextureObject::Linear);
  colours_->SetMagnificationFilter(vtkTextureObject::Linear);
  colours_->SetWrapS(vtkTextureObject::ClampToEdge);
}

FieldSurface::~FieldSurface() = default;

vtkActor* FieldSurface::actor() const { return actor_; }

void FieldSurface::setMesh(const wire::Mesh& mesh) {
  vtkNew<vtkFloatArray> coordinates;
  coordinates->SetNumberOfComponents(3);
  coordinates->SetNumberOfTuples(mesh.cell_sides_size());
  std::ranges::copy(mesh.centres(), coordinates->GetPointer(0));
  vtkNew<vtkPoints> points;
  points->SetData(coordinates);
  vtkNew<vtkPolyData> surface;
  surface->SetPoints(points);
  surface->SetPolys(trianglesBetweenCentres(mesh));
  mapper_->SetInputData(surface);
}

void FieldSurface::setFrame(std::shared_ptr<const wire::FieldFrame> frame, const ColourScale& scale) {
  pending_ = std::move(frame);
  scale_ = scale;
}

void FieldSurface::bind() {
  if (const auto frame = std::exchange(pending_, nullptr)) {
    const int rows = (frame->values_size() + kTextureWidth - 1) / kTextureWidth;
    std::vector<float> padded(frame->values().begin(), frame->values().end());
    padded.resize(static_cast<std::size_t>(rows) * kTextureWidth);
    values_->SetContext(&window_);
    values_->Create2DFromRaw(kTextureWidth, rows, 1, VTK_FLOAT, padded.data());

    std::vector<unsigned char> rgba;
    for (int band = 0; band < scale_.bands; ++band) {
      const QColor colour = scale_.colourOfBand(band);
      for (const int channel : {colour.red(), colour.green(), colour.blue(), 255}) rgba.push_back(channel);
    }
    colours_->SetContext(&window_);
    colours_->Create2DFromRaw(scale_.bands, 1, 4, VTK_UNSIGNED_CHAR, rgba.data());
  }
  values_->Activate();
  colours_->Activate();
}

void FieldSurface::unbind() {
  values_->Deactivate();
  colours_->Deactivate();
}

void FieldSurface::release() {
  values_->ReleaseGraphicsResources(&window_);
  colours_->ReleaseGraphicsResources(&window_);
}

void FieldSurface::setUniforms(vtkObject*, unsigned long, void* shaderProgram) {
  auto& program = *static_cast<vtkShaderProgram*>(shaderProgram);
  const float toBands[] = {static_cast<float>(scale_.low),
                           static_cast<float>(scale_.bands / (scale_.high - scale_.low))};
  program.SetUniformi("values", values_->GetTextureUnit());
  program.SetUniformi("colours", colours_->GetTextureUnit());
  program.SetUniform2f("toBands", toBands);
  program.SetUniformf("bands", static_cast<float>(scale_.bands));
}

}  // namespace isobar::views
