#include "views/calculator/wording.h"

#include <QLocale>

#include "views/model/labels.h"

namespace isobar::views {
namespace {

using profiler::Doubt;
using profiler::Limiter;
using profiler::Refusal;

QString count(qint64 number) { return QLocale(QLocale::English).toString(number); }

/// `choices` are in the order of Limiter.
QString pick(Limiter resource, const QStringList& choices) { return choices[static_cast<int>(resource)]; }

}  // namespace

QString Wording::generation() const {
  const QString family = text(std::string(sm_.family));
  return sm_.isAmd() ? tr("AMD %1").arg(family) : tr("%1 (%2)").arg(family, text(sm_.name()));
}

QString Wording::blocks(int count) const {
  if (sm_.isAmd()) return count == 1 ? tr("1 workgroup") : tr("%1 workgroups").arg(count);
  return count == 1 ? tr("1 block") : tr("%1 blocks").arg(count);
}

QString Wording::verdict(Limiter limiter) const {
  return sm_.isAmd() ? pick(limiter, {tr("Limited by wave slots"), tr("Limited by VGPRs"), tr("Limited by LDS"),
                                      tr("Limited by group slots")})
                     : pick(limiter, {tr("Limited by warp slots"), tr("Limited by registers"),
                                      tr("Limited by shared memory"), tr("Limited by block slots")});
}

QString Wording::summary(const profiler::Occupancy& result) const {
  const QString form = !sm_.isAmd()               ? tr("A multiprocessor holds %1: %2 of its %3 warps. %4.")
                       : sm_.isWorkgroupProcessor ? tr("A workgroup processor holds %1: %2 of its %3 waves. %4.")
                                                  : tr("A compute unit holds %1: %2 of its %3 waves. %4.");
  return form.arg(blocks(result.blocksPerSm), count(result.warpsPerSm), count(sm_.warps), verdict(result.limiter));
}

QString Wording::refusal(Refusal refusal, const profiler::LaunchResources& launch) const {
  const bool isAmd = sm_.isAmd();
  switch (refusal) {
    case Refusal::ThreadsPerBlock:
      return (isAmd ? tr("A workgroup holds at most %1 threads here, not %2.")
                    : tr("A block holds at most %1 threads here, not %2."))
          .arg(count(sm_.threadsPerBlock()), count(launch.threads));
    case Refusal::RegistersPerThread:
      return (isAmd ? tr("A thread has at most %1 VGPRs here, not %2.")
                    : tr("A thread has at most %1 registers here, not %2."))
          .arg(count(sm_.registersPerThread), count(launch.registers));
    case Refusal::SharedPerBlock:
      return (isAmd ? tr("A workgroup has at most %1 bytes of LDS here, not %2.")
                    : tr("A block has at most %1 bytes of shared memory here, not %2."))
          .arg(count(sm_.sharedBytesPerBlock()), count(launch.sharedBytes));
    case Refusal::RegisterFile:
      break;
  }
  const bool isByRounding = launch.threads * launch.registers <= sm_.registers;
  const QString form = isByRounding ? tr("Once rounded up, %1 threads at %2 registers each do not fit in a file of %3.")
                                    : tr("%1 threads at %2 registers each do not fit in a file of %3.");
  return form.arg(count(launch.threads), count(launch.registers), count(sm_.registers));
}

QString Wording::star(Limiter resource) const {
  const bool isInDoubt =
      (sm_.doubt == Doubt::RegistersPerBlock && resource == Limiter::Registers)
      || (sm_.doubt == Doubt::SharedUnit && resource == Limiter::SharedMemory)
      || (sm_.doubt == Doubt::BlocksAndShared && (resource == Limiter::SharedMemory || resource == Limiter::Blocks));
  return isInDoubt ? "*" : "";
}

QString Wording::name(Limiter resource) const {
  return (sm_.isAmd() ? pick(resource, {tr("Wave slots"), tr("VGPR files"), tr("LDS"), tr("Group slots")})
                      : pick(resource, {tr("Warp slots"), tr("Register file"), tr("Shared memory"), tr("Block slots")}))
         + star(resource);
}

QString Wording::shortName(Limiter resource) const {
  return (sm_.isAmd() ? pick(resource, {tr("Waves"), tr("VGPRs"), tr("LDS"), tr("Groups")})
                      : pick(resource, {tr("Warps"), tr("Registers"), tr("Shared"), tr("Blocks")}))
         + star(resource);
}

QString Wording::amount(Limiter resource, const profiler::Occupancy& result) {
  const profiler::ResourceUse& use = result.use(resource);
  const std::int64_t taken = use.allotted * result.blocksPerSm;
  if (resource != Limiter::SharedMemory) return tr("%1 of %2").arg(count(taken), count(use.capacity));
  return tr("%1 of %2 KiB").arg(taken / 1024.0, 0, 'f', taken % 1024 == 0 ? 0 : 1).arg(use.capacity / 1024);
}

QString Wording::room(const profiler::ResourceUse& use, bool isShort) const {
  if (!use.blocks) return tr("unused");
  return isShort ? tr("fits %1").arg(*use.blocks) : tr("room for %1").arg(blocks(*use.blocks));
}

QString Wording::rule(Limiter resource) const {
  switch (resource) {
    case Limiter::Warps:
      return (sm_.isAmd() ? tr("A wave is %1 threads.") : tr("A warp is %1 threads.")).arg(sm_.warpSize);
    case Limiter::Registers:
      if (sm_.isAmd()) {
        return tr("Each SIMD has %1 VGPRs a lane, which go to its own waves in units of %2.")
            .arg(sm_.registers / sm_.units.simds / sm_.warpSize)
            .arg(sm_.registerUnit / sm_.warpSize);
      }
      return (sm_.major == 1 ? tr("Registers go to a block in units of %1, for a multiple of %2 warps.")
                             : tr("Registers go to a warp in units of %1, and warps fit in groups of %2."))
          .arg(sm_.registerUnit)
          .arg(sm_.warpGranularity);
    case Limiter::SharedMemory:
      return sm_.reservedSharedBytes() == 0
                 ? tr("It is given out in units of %1 bytes.").arg(sm_.sharedUnit)
                 : tr("It is given out in units of %1 bytes, and the driver adds %2 bytes to each block.")
                       .arg(count(sm_.sharedUnit), count(sm_.reservedSharedBytes()));
    case Limiter::Blocks:
      break;
  }
  return sm_.isAmd() ? tr("At most %1 workgroups of several waves fit; those of one wave need only a wave slot.")
                           .arg(sm_.blocks)
                     : tr("A block takes one slot, however small it is.");
}

QString Wording::explanation(Limiter resource, const profiler::Occupancy& result) const {
  const profiler::ResourceUse& use = result.use(resource);
  QStringList lines{tr("%1: %2 taken.").arg(name(resource), amount(resource, result)), rule(resource)};
  if (use.blocks) {
    const auto share = [resource](qint64 number) {
      return resource == Limiter::SharedMemory ? tr("%1 bytes").arg(count(number)) : count(number);
    };
    const QString room = blocks(*use.blocks);
    lines << (use.asked == use.allotted
                  ? tr("At %1 each, there is room for %2.").arg(share(use.allotted), room)
                  : tr("There is room for %1: each asks for %2 and is given %3. The difference is hatched.")
                        .arg(room, share(use.asked), share(use.allotted)));
  }
  if (!star(resource).isEmpty()) lines << limitDoubt();
  return lines.join('\n');
}

QString Wording::limitDoubt() const {
  switch (sm_.doubt) {
    case Doubt::RegistersPerBlock:
      return tr("That one block may take all 65,536 registers is unconfirmed; one source allows it 32,768.");
    case Doubt::BlocksAndShared:
      return tr("NVIDIA's tuning guide gives 32 blocks and 128 KB; its headers and Programming Guide give these.");
    case Doubt::SharedUnit:
      return tr("The unit in which LDS is given out is unconfirmed.");
    case Doubt::None:
      break;
  }
  return {};
}

QString Wording::footnote() const {
  if (sm_.doubt == Doubt::SharedUnit) return tr("* Its 512-byte unit is unconfirmed");
  return sm_.doubt != Doubt::None || !sm_.units.areSfusConfirmed ? tr("* Unconfirmed") : QString();
}

QString Wording::doubts() const {
  const QString sfus = sm_.units.areSfusConfirmed ? QString() : tr("The number of SFUs is unconfirmed.");
  return (sfus + '\n' + limitDoubt()).trimmed();
}

QString Wording::unitsExplanation() const {
  const profiler::ExecutionUnits& units = sm_.units;
  if (sm_.isAmd()) {
    return tr("%1 SIMDs, each with its own VGPRs and slots for %2 waves of %3 threads.")
        .arg(units.simds)
        .arg(sm_.warps / units.simds)
        .arg(sm_.warpSize);
  }
  QStringList lines{
      tr("Warp schedulers: %1").arg(units.schedulers), tr("FP32 cores: %1").arg(units.cores),
      (units.areSfusConfirmed ? tr("Special function units: %1") : tr("Special function units: %1 (unconfirmed)"))
          .arg(units.sfus)};
  if (units.fp64Units > 0) lines << tr("Double-precision units: %1").arg(units.fp64Units);
  lines << tr("Resident warps take turns on these, so they do not limit occupancy.");
  return lines.join('\n');
}

}  // namespace isobar::views
