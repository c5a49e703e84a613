#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "value/document.hpp"
#include "world/transaction.hpp"

/// Reading the `services.slack` section of a world file. Each function throws InvalidInput.
namespace sandlot::slack {

void seed(Transaction& tx, const Node& section);

/// The user that a node names by a person's handle, or as `agent`.
Value seeded_user(const World& world, const Node& handle);

/// The `id` that `owner` sets, or else one made from `name`. The first of `kinds` is the usual first letter.
std::string read_id(const Node& owner, std::string_view kinds, std::string_view name,
                    const std::function<bool(const std::string& id)>& is_taken);

/// A conversation, and the `messages` that its world file gives it.
struct SeededHistory {
  Value channel;
  Node messages;
};

/// Posts the messages of all conversations in the order of their times, with their replies and reactions.
void seed_messages(Transaction& tx, const std::vector<SeededHistory>& histories);

}  // namespace sandlot::slack
