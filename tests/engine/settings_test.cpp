#include "engine/workload/settings.h"

#include "engine/core/error.h"
#include "engine/registry.h"
#include "tests/support/scratch.h"

namespace isobar::engine {
namespace {

using tests::throwsSaying;

auto making(const char* workload, const Settings::Values& given) {
  return [=] { return Settings(workloadType(workload).parameters, given); };
}

TEST(Settings, FillsInDefaults) {
  const Settings settings = making("olam", {{"nxp", "12"}, {"levels", ""}})();
  EXPECT_EQ(settings.integer("nxp"), 12);
  EXPECT_EQ(settings.text("precision"), "fp32");
  for (const char* leftToTheCase : {"levels", "dt"}) EXPECT_FALSE(settings.has(leftToTheCase));
}

TEST(Settings, RefusesWithTheCause) {
  EXPECT_THAT(making("olam", {{"case", "storm"}}),
              throwsSaying<InputError>("no case 'storm'; choose one of baroclinic-wave"));
  EXPECT_THAT(making("olam", {{"nxpp", "3"}}), throwsSaying<InputError>("no setting 'nxpp'"));
  EXPECT_THAT(making("olam", {{"levels", "257"}}), throwsSaying<InputError>("to 256, not '257'"));
  for (const char* text : {"1", "3.5", "12x", "99999999999999999999"}) {
    EXPECT_THAT(making("olam", {{"nxp", text}}), throwsSaying<InputError>("nxp must be a whole number"));
  }
  for (const char* text : {"nan", "inf", "0", "1,5"}) {
    EXPECT_THAT(making("olam", {{"dt", text}}), throwsSaying<InputError>("dt must be a number"));
  }
  for (const char* text : {"0", "268435456"}) {
    EXPECT_THAT(making("fft", {{"size", text}}), throwsSaying<InputError>("a whole number from 1 to 134217728"));
  }
}

}  // namespace
}  // namespace isobar::engine
