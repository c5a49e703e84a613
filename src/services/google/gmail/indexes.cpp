#include "services/google/gmail/indexes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "services/common/paging.hpp"
#include "services/google/core/records.hpp"
#include "services/google/gmail/collections.hpp"

namespace sandlot::google::gmail {
namespace {

constexpr const char* by_name = "name";

std::string group_in(std::string_view mailbox, std::string_view group) { return fmt::format("{} {} ", mailbox, group); }

/// Where a message stands in a group of its mailbox's.
std::string place_in(const Value& message, std::string_view group) {
  if (message["mailbox"].is_null()) return {};
  return Shelf{.prefix = key_in(message["mailbox"].text(), group)}.key_of(message);
}

/// What is in the trash or the spam counts only there.
std::int64_t total_in(const Value& message, const Value& label) {
  const bool counts = message["labelIds"].contains(label) && (label == "TRASH" || !message["is_trashed"].is_true()) &&
                      (label == "SPAM" || !message["is_spam"].is_true());
  return counts ? 1 : 0;
}

std::int64_t unread_in(const Value& message, const Value& label) {
  return message["is_unread"].is_true() ? total_in(message, label) : 0;
}

/// A thread's record says how many of its messages count, by "LABEL Total" and "LABEL Unread".
void recount(Transaction& tx, const Value& before, const Value& after, const std::set<std::string_view>& ids) {
  const Value& message = after.is_null() ? before : after;
  const std::string thread_key = group_in(message["mailbox"].text(), message["threadId"].text());
  Value thread = tx.find(label_counts(), thread_key);
  for (const std::string_view id : ids) {
    Value counts = counts_of(tx.world(), message["mailbox"].text(), id);
    for (const auto& [kind, count] : {std::pair("Total", &total_in), std::pair("Unread", &unread_in)}) {
      const std::int64_t step = count(after, id) - count(before, id);
      if (step == 0) continue;
      const auto add = [&, suffix = kind](std::string name) {
        name += suffix;
        counts = counts.with(name, counts[name].integer() + step);
      };
      const std::string own = key_in(id, kind);
      const std::int64_t was = thread[own].integer();
      thread = was + step == 0 ? thread.without(own) : thread.with(own, was + step);
      add("messages");
      if (was == 0 || was + step == 0) add("threads");
    }
    tx.put(label_counts(), key_in(message["mailbox"].text(), id), counts, Authorship::derived);
  }
  if (thread.size() > 0) {
    tx.put(label_counts(), thread_key, thread, Authorship::derived);
  } else {
    tx.erase(label_counts(), thread_key, Authorship::derived);
  }
}

}  // namespace

std::vector<Index> message_indexes() {
  std::vector<Index> indexes{
      {by::date, [](const Value& message) { return place_in(message, ""); }},
      {by::thread, [](const Value& message) { return place_in(message, message["threadId"].string() + " "); }},
      {by::message_id, [](const Value& message) {
         return message["message_id"] == "" ? std::string() : place_in(message, message["message_id"].text());
       }}};
  for (const std::string_view label : split(by::labels, ' ')) {
    indexes.push_back({std::string(label), [label](const Value& message) {
                         return message["labelIds"].contains(label) ? place_in(message, "") : std::string();
                       }});
  }
  return indexes;
}

std::vector<Index> label_indexes() {
  return {{by_name, [](const Value& label) {
             return group_in(label["mailbox"].text(), hyphenated(label["name"].text())) + label["id"].string();
           }}};
}

const Collection& labelled_ids() {
  static const Collection collection{.name = "google.mail_labelled", .hidden = true};
  return collection;
}

const Collection& label_counts() {
  static const Collection collection{.name = "google.mail_label_counts", .hidden = true};
  return collection;
}

std::string Shelf::key_at(std::int64_t millis) const {
  return fmt::format("{}{:015}", prefix, std::clamp<std::int64_t>(millis, 0, latest_millis));
}

std::string Shelf::key_of(const Value& message) const {
  return key_at(message["internalDate"].integer()).append(" ").append(message["id"].text());
}

Shelf whole_shelf(const World& world, std::string_view mailbox) {
  return {world.index(messages(), by::date), key_in(mailbox, "")};
}

Shelf label_shelf(const World& world, std::string_view mailbox, std::string_view label) {
  if (is_listed(label, by::labels)) return {world.index(messages(), label), key_in(mailbox, "")};
  return {world.records(labelled_ids()), group_in(mailbox, label)};
}

Shelf thread_shelf(const World& world, std::string_view mailbox, std::string_view thread) {
  return {world.index(messages(), by::thread), group_in(mailbox, thread)};
}

Shelf message_id_shelf(const World& world, std::string_view mailbox, std::string_view message_id) {
  return {world.index(messages(), by::message_id), key_in(mailbox, message_id)};
}

Value shelved_message(const World& world, const Value& record) {
  return record.is_string() ? world.find(messages(), record.text()) : record;
}

void note_labels(Transaction& tx, const Value& before, const Value& after) {
  const Value& message = after.is_null() ? before : after;
  std::set<std::string_view> ids;
  for (const Value* side : {&before, &after}) {
    for (const Value& label : (*side)["labelIds"].items()) ids.insert(label.text());
  }
  recount(tx, before, after, ids);
  for (const std::string_view id : ids) {
    if (is_listed(id, by::labels)) continue;
    const std::string key = label_shelf(tx.world(), message["mailbox"].text(), id).key_of(message);
    if (after["labelIds"].contains(id)) {
      tx.put(labelled_ids(), key, message["id"], Authorship::derived);
    } else {
      tx.erase(labelled_ids(), key, Authorship::derived);
    }
  }
}

Value counts_of(const World& world, std::string_view mailbox, std::string_view label) {
  static const Value none =
      Value::object({{"messagesTotal", 0}, {"messagesUnread", 0}, {"threadsTotal", 0}, {"threadsUnread", 0}});
  const Value counts = world.find(label_counts(), key_in(mailbox, label));
  return counts.is_null() ? none : counts;
}

std::string hyphenated(std::string_view name) { return to_lower(replace_all(replace_all(name, " ", "-"), "/", "-")); }

std::vector<Value> labels_like(const World& world, std::string_view mailbox, std::string_view name) {
  return records_under(world.index(labels(), by_name), group_in(mailbox, hyphenated(name)));
}

}  // namespace sandlot::google::gmail
