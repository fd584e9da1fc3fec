#include "engine/mesh/partition.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "engine/core/error.h"
#include "engine/mesh/refinement.h"
#include "engine/transfer/words.h"
#include "tests/support/scratch.h"

namespace isobar::engine {
namespace {

std::vector<int> wholeNumbers(const ItemPart& part, int peer, std::vector<int> Border::*side) {
  std::vector<int> numbers;
  const auto border = std::ranges::find(part.borders, peer, &Border::peer);
  if (border == part.borders.end()) return numbers;
  for (const int item : (*border).*side) numbers.push_back(part.numbers[item]);
  return numbers;
}

TEST(Partition, EachItemHasOneOwnerAndBordersMatch) {
  for (const auto& [nxp, ranks] : {std::pair{2, 3}, {5, 2}, {9, 7}, {16, 24}}) {
    const Mesh whole = icosahedralMesh(nxp);
    const std::vector<int> owners = partitionCells(whole, ranks);
    std::vector<std::pair<Mesh, MeshPart>> parts;
    parts.reserve(ranks);
    for (int rank = 0; rank < ranks; ++rank) parts.push_back(partOf(whole, owners, rank));
    for (const auto& [kind, count] : {std::pair{&MeshPart::cells, &MeshCounts::cells},
                                      {&MeshPart::edges, &MeshCounts::edges},
                                      {&MeshPart::corners, &MeshCounts::corners}}) {
      std::vector<int> timesOwned(whole.whole.*count);
      for (int rank = 0; rank < ranks; ++rank) {
        const auto& [mesh, part] = parts[rank];
        const ItemPart& items = part.*kind;
        for (int item = 0; item < mesh.owned.*count; ++item) ++timesOwned[items.numbers[item]];
        std::int64_t copies = 0;
        for (const Border& border : items.borders) {
          EXPECT_EQ(wholeNumbers(items, border.peer, &Border::sent),
                    wholeNumbers(parts[border.peer].second.*kind, rank, &Border::received));
          for (const int item : border.sent) EXPECT_TRUE(item >= items.interior && item < mesh.owned.*count);
          copies += std::ssize(border.received);
        }
        EXPECT_EQ(mesh.owned.*count + copies, std::ssize(items.numbers));
      }
      EXPECT_EQ(std::ranges::count(timesOwned, 1), std::ssize(timesOwned));
    }
  }
}

TEST(Partition, PartsAreEvenAndCompact) {
  const Mesh whole = icosahedralMesh(32);
  const std::vector<int> owners = partitionCells(whole, 8);
  for (int rank = 0; rank < 8; ++rank) {
    const Mesh part = partOf(whole, owners, rank).first;
    EXPECT_NEAR(part.owned.cells, whole.whole.cells / 8.0, 0.01 * whole.whole.cells / 8);
    // A hexagon of so many cells has 3.5 times their square root around it.
    EXPECT_LT(std::ssize(part.cells) - part.owned.cells, 5 * std::sqrt(part.owned.cells));
  }
  EXPECT_THAT([] { partitionCells(icosahedralMesh(2), 4); }, tests::throwsSaying<InputError>("3 ranks at most"));
}

TEST(TransferCheck, SeesAWordThatIsWrongOrMisplaced) {
  std::vector<std::uint32_t> words(1000);
  transfer::fillWords(words);
  for (std::uint32_t& word : words) {
    for (int round = 0; round < 37; ++round) word = transfer::Round()(word);
  }
  EXPECT_EQ(transfer::wrongWords(words, transfer::Round().times(37)), 0);
  EXPECT_GT(transfer::wrongWords(words, transfer::Round().times(36)), 990);
  std::swap(words[3], words[900]);
  words[7] ^= 1U << 31;
  EXPECT_EQ(transfer::wrongWords(words, transfer::Round().times(37)), 3);
}

}  // namespace
}  // namespace isobar::engine
