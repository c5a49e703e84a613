#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "world/transaction.hpp"

/// How messages and labels are found and counted without reading a whole mailbox.
namespace sandlot::google::gmail {

/// The last millisecond that an index can hold.
inline constexpr std::int64_t latest_millis = 999'999'999'999'999;

std::vector<Index> message_indexes();
std::vector<Index> label_indexes();
/// Hidden. The ids of the messages with each label that is not among `by::labels`, and the counts of labels and
/// threads.
const Collection& labelled_ids();
const Collection& label_counts();

/// Messages of one mailbox, from the oldest.
struct Shelf {
  Records records;     ///< Messages, or their ids
  std::string prefix;  ///< Of the keys

  /// The keys of messages from this millisecond on are no lower, and those of earlier ones are.
  std::string key_at(std::int64_t millis) const;
  std::string key_of(const Value& message) const;
};

Shelf whole_shelf(const World& world, std::string_view mailbox);
Shelf label_shelf(const World& world, std::string_view mailbox, std::string_view label);
Shelf thread_shelf(const World& world, std::string_view mailbox, std::string_view thread);
Shelf message_id_shelf(const World& world, std::string_view mailbox, std::string_view message_id);
/// The message that a shelf's record stands for.
Value shelved_message(const World& world, const Value& record);

/// Call it for each change to a message. `before` is null for a new one, and `after` for one that is deleted.
void note_labels(Transaction& tx, const Value& before, const Value& after);
/// `messagesTotal`, `messagesUnread`, `threadsTotal` and `threadsUnread`.
Value counts_of(const World& world, std::string_view mailbox, std::string_view label);

/// As it is typed in a search: "Clients/Big Co" is "clients-big-co".
std::string hyphenated(std::string_view name);
/// The user's labels whose names are the same as this one once they are `hyphenated`.
std::vector<Value> labels_like(const World& world, std::string_view mailbox, std::string_view name);

}  // namespace sandlot::google::gmail
