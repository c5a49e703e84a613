#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/google/gmail/collections.hpp"
#include "world/service.hpp"

/// Every change to a mailbox's messages goes through here, which keeps its history and its counts.
namespace sandlot::google::gmail {

inline constexpr std::string_view system_labels =
    "CHAT SENT INBOX IMPORTANT TRASH DRAFT SPAM CATEGORY_FORUMS CATEGORY_UPDATES CATEGORY_PERSONAL "
    "CATEGORY_PROMOTIONS CATEGORY_SOCIAL STARRED UNREAD";
/// What a mailbox has before its first change.
inline constexpr std::int64_t first_history_id = 1000;

/// The caller's address. Refuses a `userId` that is anyone else's.
std::string mailbox_of(const Context& context);
std::int64_t history_id(const World& world, std::string_view mailbox);
std::string history_key(std::string_view mailbox, std::int64_t id);

/// Refuses an id that is not one of the caller's messages, or threads. A thread's oldest message comes first.
Value own_message(const Context& context, std::string_view id);
std::vector<Value> own_thread(const Context& context, std::string_view id);
std::vector<Value> thread_messages(const World& world, std::string_view mailbox, std::string_view id);
/// The mailbox's copy of the mail with this Message-ID, or null. Of several, the one that travelled.
Value find_copy(const World& world, std::string_view mailbox, std::string_view message_id);
/// The thread of a message that the mail refers to and shares its subject with, or none. If `only` is given, no other.
std::string thread_for(const World& world, std::string_view mailbox, const Value& mail, std::string_view only = {});

struct Placement {
  std::string mailbox;  ///< Empty for mail that was sent and of which the sender has no copy
  Value labels = Value::list();
  std::string thread;        ///< Empty for a new one
  std::optional<Time> time;  ///< Now, if it is empty
  Value marks;               ///< Further fields, such as `is_sent`
  Authorship authorship = Authorship::derived;
};

Value add_message(Transaction& tx, const Value& mail, const Placement& placement);
/// A draft goes with its message.
void erase_message(Transaction& tx, const Value& message, Authorship authorship = Authorship::direct);

bool has_label(const World& world, std::string_view mailbox, std::string_view id);
/// A label's id from its name in any case, or from its id.
std::optional<std::string> find_label(const World& world, std::string_view mailbox, std::string_view name);
/// Refuses `addLabelIds` and `removeLabelIds` unless each is the id of a label that can be changed.
void check_label_change(const World& world, std::string_view mailbox, const Value& change);
/// Applies `addLabelIds` and `removeLabelIds`, and brings the labels' names up to date.
Value relabel(Transaction& tx, const Value& message, const Value& change, Authorship authorship = Authorship::direct);
Value adding(std::string_view label);
Value removing(std::string_view label);

}  // namespace sandlot::google::gmail
