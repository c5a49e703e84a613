#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "services/google/core/matching.hpp"
#include "services/google/gmail/indexes.hpp"
#include "world/world.hpp"

namespace sandlot::google::gmail {

/// What every match of a search has, so that no other message need be tried.
struct Bounds {
  std::vector<std::string> labels;  ///< Their ids
  std::string message_id;           ///< Empty for any
  std::int64_t from_millis = 0;
  std::int64_t before_millis = latest_millis;
};

/// What is typed into Gmail's search box.
struct Query {
  Test matches;
  Bounds bounds;
  bool reaches_spam_and_trash = false;
};

/// Refuses one that is broken. With an operator as `within`, plain words are its values.
Query parse_query(const World& world, std::string_view mailbox, std::string_view text, std::string_view within = {});

/// From a filter's criteria. Refuses as `parse_query` does.
Test criteria_test(const World& world, std::string_view mailbox, const Value& criteria);

}  // namespace sandlot::google::gmail
