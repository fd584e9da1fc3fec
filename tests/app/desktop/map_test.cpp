#include <QCheckBox>
#include <QDialog>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QSpinBox>
#include <QToolButton>

#include "profiler/inspect/interpolator.h"
#include "tests/app/desktop/window_fixture.h"
#include "tests/support/programs.h"
#include "tests/support/wire_meshes.h"
#include "views/field/field_panel.h"
#include "views/field/globe.h"

namespace isobar::tests {
namespace {

using engine::pointAt;
using engine::Vector3;
using testing::HasSubstr;
using ViewState = QMap<QString, QString>;

int distance(QColor a, QColor b) {
  return std::max({std::abs(a.red() - b.red()), std::abs(a.green() - b.green()), std::abs(a.blue() - b.blue())});
}

class Map : public Window {
 protected:
  views::FieldPanel& panel() const { return *window->findChild<views::FieldPanel*>(); }
  views::Globe& map() const { return *window->findChild<views::Globe*>(); }

  /// Missing in a cap of the Indian Ocean, and 10 K warmer at each step.
  static double heat(Vector3 point, int step = 0) {
    return angleBetween(point, pointAt(-10, 80)) < 20 ? NAN
                                                      : 280 + 10 * step + 20 * point.x + 12 * point.y - 9 * point.z;
  }

  void showHeat(const wire::Mesh& mesh, bool isOnCorners = false, int steps = 1) {
    profiler::Recording recording;
    wire::Record record;
    record.mutable_run()->set_step_seconds(86400);
    wire::FieldInfo& field = *record.mutable_run()->add_fields();
    field.set_name("heat");
    field.set_label("Heat");
    field.set_unit("K");
    field.set_is_on_corners(isOnCorners);
    recording.apply(wire::Record(record));
    *record.mutable_mesh() = mesh;
    recording.apply(wire::Record(record));
    const auto& points = isOnCorners ? mesh.corners() : mesh.centres();
    for (int step = 0; step < steps; ++step) {
      wire::Record slice;
      slice.mutable_frame()->set_step(step);
      for (int i = 0; i < points.size() / 3; ++i)
        slice.mutable_frame()->add_values(static_cast<float>(heat(profiler::pointOf(points, i), step)));
      recording.apply(std::move(slice));
    }
    window->model().showFile(std::move(recording));
    AWAIT(panel().isSettled());
  }

  void view(const ViewState& state) {
    panel().restoreViewState(state);
    AWAIT(panel().isSettled());
  }

  QPoint pixelAt(double latitude, double longitude) const {
    const views::Pixel at = map().projection().pixelOf(pointAt(latitude, longitude)).value();
    return {qRound(at.x), qRound(at.y)};
  }

  /// Answers an export's questions, and returns once it has ended: with why, if it failed.
  QString exportTo(const char* action, const std::string& name, QSize pixels = {}, bool cancels = false) {
    std::optional<QString> outcome;
    QObject listener;
    QObject::connect(&panel(), &views::FieldPanel::exported, &listener, [&] { outcome = ""; });
    QObject::connect(&panel(), &views::FieldPanel::failed, &listener, [&](const QString& why) { outcome = why; });
    find<QAction>(action)->trigger();
    if (pixels.isValid()) {
      find<QSpinBox>("exportWidth")->setValue(pixels.width());
      find<QSpinBox>("exportHeight")->setValue(pixels.height());
      if (auto* frames = window->findChild<QSpinBox*>("exportFrames")) frames->setValue(7);
      find<QDialog>("exportDialog")->accept();
    }
    auto* files = window->findChild<QFileDialog*>();
    find<QLineEdit>("fileNameEdit")->setText(QString::fromStdString(folder / name));
    static_cast<QDialog*>(files)->accept();
    if (cancels) {
      app::runUntil([&] { return window->model().hasPick(); }, 30);
      find<QDialog>("exportProgress")->reject();
    }
    app::runUntil([&] { return outcome || cancels; }, 60);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    return outcome.value_or("no outcome");
  }
};

TEST_F(Map, EveryMeshHasTheRightColoursInTheRightPlacesOnEveryMap) {
  const wire::Mesh regional = rectangles(25, 160, 20, 30, 2);
  for (const auto& [mesh, isOnCorners, cells] : {std::tuple{hexagons(12), false, "smooth"},
                                                 {triangles(hexagons(12)), false, "flat"},
                                                 {rectangles(-90, 0, 36, 72, 5), false, "smooth"},
                                                 {hexagons(12), true, "auto"},
                                                 {regional, false, "auto"}}) {
    showHeat(mesh, isOnCorners);
    const profiler::Interpolator finder(mesh);
    for (const char* projection : {"globe", "flat", "north", "south"}) {
      view({{"projection", projection},
            {"cells", cells},
            {"coastlines", "off"},
            {"graticule", "off"},
            {"low", "250"},
            {"high", "310"},
            {"tilt", isOnCorners ? "40" : "0"}});
      const QImage picture = map().grabFramebuffer();
      const views::Projection seen = map().projection();
      const views::ColourScale scale = map().scene().key.scale;
      int checked = 0;
      int wrong = 0;
      for (int y = 0; y < picture.height(); y += 3) {
        for (int x = 0; x < picture.width(); ++x) {
          const auto point = seen.pointAt({x + 0.5, y + 0.5});
          const bool isInland = seen.pointAt({x - 2.0, y - 2.0}) && seen.pointAt({x + 3.0, y + 3.0})
                                && seen.pointAt({x - 2.0, y + 3.0}) && seen.pointAt({x + 3.0, y - 2.0});
          if (!isInland || seen.facing(*point) < 0.3 || !finder.cellAt(*point)
              || std::abs(angleBetween(*point, pointAt(-10, 80)) - 20) < 7)
            continue;
          const double band = (heat(*point) - scale.low) / (scale.high - scale.low) * scale.bands;
          const QColor expected = std::isnan(band) ? views::kNoDataColour : scale.colourOfBand(static_cast<int>(band));
          // The next band, the lines between bands and the globe's shading all stay within this; a hole does not.
          const QColor drawn = picture.pixelColor(x, y);
          const double light = static_cast<double>(expected.value()) / std::max(drawn.value(), 1);
          wrong +=
              light > 1.65
                      || distance(QColor::fromHsv(drawn.hue(), drawn.saturation(), expected.value()), expected) > 24
                  ? 1
                  : 0;
          ++checked;
        }
      }
      const bool isOutOfSight = mesh.cell_sides_size() == regional.cell_sides_size() && projection[0] == 's';
      EXPECT_EQ(checked > 1000, !isOutOfSight);
      // Only pixels on the edge of a region may be mixed.
      EXPECT_LE(wrong, mesh.cell_sides_size() == regional.cell_sides_size() ? checked / 100 : 0)
          << mesh.cell_sides_size() << " cells, " << projection;
    }
  }
}

TEST_F(Map, HoverReadsAValueAClickPicksAPlaceAndADragPicksTwo) {
  showHeat(hexagons(12));
  view({{"projection", "flat"}});
  // It is repeated, for the display's own pointer may enter the window and take the hover away.
  const auto readoutAt = [&](double latitude, double longitude) {
    QTest::mouseMove(window->windowHandle(), map().mapTo(window.get(), pixelAt(0, 150)));
    QTest::mouseMove(window->windowHandle(), map().mapTo(window.get(), pixelAt(latitude, longitude)));
    map().grab();
    return map().accessibleDescription();
  };
  AWAIT(readoutAt(30, 200).contains(" K at "));
  EXPECT_NEAR(map().accessibleDescription().section(' ', 0, 0).toDouble(), heat(pointAt(30, 200)), 0.3);
  EXPECT_THAT(map().accessibleDescription().toStdString(),
              testing::ContainsRegex("(29|30)...?.?N 1(59|60)...?.?W, cell"));
  AWAIT(readoutAt(-10, 80).startsWith("no data at"));

  const std::vector<wire::Place>& places = window->model().places();
  QTest::mouseClick(&map(), Qt::LeftButton, {}, pixelAt(45, 170));
  AWAIT(places.size() == 1 && panel().isSettled());
  EXPECT_LT(angleBetween(pointAt(places[0].latitude(), places[0].longitude()), pointAt(45, 170)), 1);
  app::runUntil([] { return false; }, 0.1);  // The plots may open, and move the map.
  QTest::mousePress(&map(), Qt::LeftButton, Qt::ShiftModifier, pixelAt(10, 100));
  QTest::mouseMove(&map(), pixelAt(-30, 220));
  QTest::mouseRelease(&map(), Qt::LeftButton, Qt::ShiftModifier, pixelAt(-30, 220));
  ASSERT_EQ(places.size(), 2);
  EXPECT_NEAR(places[1].longitude(), -140, 1);
  AWAIT(map().scene().places.size() == 2);
  EXPECT_FALSE(panel().viewState().contains("longitude"));
  QTest::keyClick(&map(), Qt::Key_Escape);
  EXPECT_TRUE(places.empty());
}

TEST_F(Map, EachOverlayChangesThePictureAndTheViewIsRestored) {
  runFor(1);
  QImage last = globe();
  const auto expectChange = [&] {
    AWAIT(panel().isSettled());
    const QImage now = map().grabFramebuffer();
    EXPECT_NE(std::exchange(last, now), now);
    EXPECT_THAT(panel().unmetRequests(), testing::IsEmpty());
  };
  choose("level", "500 hPa");
  expectChange();
  QTest::mouseClick(find("layers"), Qt::LeftButton);
  EXPECT_FALSE(find("relief")->isEnabled());
  EXPECT_THAT(label("lacks").toStdString(), HasSubstr("no surface altitude"));
  choose("contours", "Height");
  expectChange();
  EXPECT_THAT(map().scene().legend.front().toStdString(),
              testing::MatchesRegex("Height at 500 hPa, contours every [0-9]+ m"));
  for (const char* box : {"arrows", "streamlines", "edges", "mean", "mean"}) {
    QTest::keyClick(find(box), Qt::Key_Space);
    expectChange();
  }
  snap("map-layers");
  choose("isosurface", "Eastward wind");
  expectChange();
  find("layersPanel")->hide();
  type("isoValue", "20");
  expectChange();
  EXPECT_THAT(map().scene().legend.join(' ').toStdString(), HasSubstr("isosurface at 20 m/s"));
  QTest::keyClick(&map(), Qt::Key_PageUp);
  QTest::keyClick(&map(), Qt::Key_Left);
  expectChange();

  const ViewState state = panel().viewState();
  const QImage picture = globe();
  view({{"variable", "vorticity"}});
  EXPECT_NE(globe(), picture);
  view(state);
  EXPECT_EQ(globe(), picture);
}

TEST_F(Map, TheRangeCanBeTypedFittedAndFreed) {
  showHeat(hexagons(8), false, 4);
  const auto range = [&] { return find("colourBar")->accessibleName(); };
  EXPECT_EQ(range(), "255 – 335 K");
  QTest::mouseClick(find("colours"), Qt::LeftButton);
  QTest::mouseClick(find("fitRange"), Qt::LeftButton);
  EXPECT_EQ(range(), "285 – 335 K");
  type("low", "400");
  EXPECT_EQ(range(), "285 – 335 K");
  type("low", "300");
  EXPECT_EQ(range(), "300 – 335 K");
  QTest::keyClick(find("lockRange"), Qt::Key_Space);
  EXPECT_EQ(range(), "255 – 335 K");
}

TEST_F(Map, OnlyTheModelsOwnMeshIsOfferedForRefinement) {
  const auto refineAction = [&] {
    delete window->findChild<QMenu*>("mapMenu");
    QContextMenuEvent event(QContextMenuEvent::Mouse, pixelAt(40, 100), map().mapToGlobal(pixelAt(40, 100)));
    QCoreApplication::sendEvent(&map(), &event);
    return find<QAction>("refineHere");
  };
  showHeat(hexagons(8));
  EXPECT_FALSE(refineAction()->isEnabled());
  find("mapMenu")->close();
  runFor(1);
  wire::Place asked;
  QObject::connect(&window->model(), &views::RunModel::refinementRequested, window.get(),
                   [&](const wire::Place& place) { asked = place; });
  refineAction()->trigger();
  EXPECT_LT(angleBetween(pointAt(asked.latitude(), asked.longitude()), pointAt(40, 100)), 1);
}

TEST_F(Map, APictureWiderThanAnyFramebufferHasNoJoins) {
  showHeat(hexagons(8));
  view({{"projection", "flat"},
        {"zoom", "200"},
        {"latitude", "50"},
        {"longitude", "180"},
        {"graticule", "off"},
        {"coastlines", "off"},
        {"low", "255"},
        {"high", "267"}});
  ASSERT_EQ(exportTo("exportPicture", "wide", {17000, 240}), "");
  const QImage picture(QString::fromStdString(folder / "wide.png"));
  ASSERT_EQ(picture.size(), QSize(17000, 240));
  for (int x = 2048; x < 17000; x += 2048) {
    EXPECT_NE(picture.pixelColor(x, 120), QColor(Qt::white));
    EXPECT_LT(distance(picture.pixelColor(x - 3, 120), picture.pixelColor(x + 3, 120)), 30) << x;
  }
  // Bands are half a degree; it is 260.25 K in the middle, and much warmer to the west.
  EXPECT_LT(distance(picture.pixelColor(8500, 120), map().scene().key.scale.colourOfBand(10)), 3);
  EXPECT_GT(picture.pixelColor(3000, 120).green(), picture.pixelColor(8500, 120).green() + 60);

  ASSERT_EQ(exportTo("exportVtk", "frame"), "");
  EXPECT_THAT(readFile(folder / "frame.vtp"),
              testing::AllOf(HasSubstr("NumberOfPolys=\"642\""), HasSubstr("Name=\"heat\"")));
}

TEST_F(Map, AVideoHasEachTimeInOrderAndAFailedOneLeavesNoFile) {
  showHeat(hexagons(8), false, 5);
  view({{"palette", "greys"}, {"graticule", "off"}, {"coastlines", "off"}});
  EXPECT_EQ(exportTo("exportVideo", "cancelled.mp4", {321, 240}, true), "no outcome");
  const QByteArray path = qgetenv("PATH");
  qputenv("PATH", folder.path().c_str());
  EXPECT_THAT(exportTo("exportVideo", "none.mp4", {321, 240}).toStdString(), HasSubstr("needs ffmpeg"));
  qputenv("PATH", path);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));

  for (const std::string name : {"-a b;c.mp4", "a.gif", "a.webm"}) {
    ASSERT_EQ(exportTo("exportVideo", name, {321, 240}), "");
    const std::string middles =
        runShell(folder, "ffmpeg -i 'file:" + name + "' -vf crop=8:8,scale=1:1 -pix_fmt gray -f rawvideo -").output;
    ASSERT_EQ(middles.size(), 5) << name;
    for (std::size_t frame = 1; frame < 5; ++frame)
      EXPECT_GT(static_cast<unsigned char>(middles[frame]), static_cast<unsigned char>(middles[frame - 1]) + 8);
  }
  AWAIT(label("moment") == "Day 4, 00:00");
}

TEST_F(Map, AVideoOfALiveRunIsRecomputedWithItsOverlays) {
  runFor(1, "openmp", 4);
  view({{"arrows", "on"}, {"isosurface", "zonal_wind"}});
  ASSERT_EQ(exportTo("exportVideo", "a.mp4", {240, 240}), "");
  EXPECT_EQ(runShell(folder, "ffmpeg -i a.mp4 -s 1x1 -pix_fmt gray -f rawvideo -").output.size(), 7);
}

TEST_F(Map, AScreenshotOfWhatTheRunLacksIsRefused) {
  const Outcome outcome = runShell(folder, "isobar-ui --set nxp=4 --steps 1 --view contours=fog --screenshot a.png");
  EXPECT_EQ(outcome.exitCode, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("There is no variable 'fog'."));
  EXPECT_FALSE(exists(folder / "a.png"));
}

}  // namespace
}  // namespace isobar::tests
