#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "world/world.hpp"

namespace sandlot::google::gmail {

using Test = std::function<bool(const Value& message)>;

/// What is typed into Gmail's search box.
struct Query {
  Test matches;
  std::vector<std::string> labels;  ///< Ids that every match has
  bool reaches_spam_and_trash = false;
};

/// Refuses one that is broken. With an operator as `within`, plain words are its values.
Query parse_query(const World& world, std::string_view mailbox, std::string_view text, std::string_view within = {});

/// From a filter's criteria. Refuses as `parse_query` does.
Test criteria_test(const World& world, std::string_view mailbox, const Value& criteria);

}  // namespace sandlot::google::gmail
