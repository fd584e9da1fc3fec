#pragma once

#include <vector>

namespace isobar::engine {

/// The items that two ranks swap, by this one's numbers, and in an order that both agree on.
struct Border {
  int peer = 0;
  std::vector<int> sent;
  std::vector<int> received;
};

}  // namespace isobar::engine
