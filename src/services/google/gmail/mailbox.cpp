#include "services/google/gmail/mailbox.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/google/core/accounts.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/core/records.hpp"
#include "services/google/gmail/indexes.hpp"
#include "services/google/gmail/mail.hpp"

namespace sandlot::google::gmail {
namespace {

constexpr std::size_t max_label_changes = 100;

void check_id(std::string_view id) {
  if (id.empty() || id.size() > 16 || id.find_first_not_of(alphabet::hex) != std::string_view::npos) {
    throw invalid_argument("Invalid id value");
  }
}

bool has_thread(const World& world, const Value& message) {
  const Shelf thread = thread_shelf(world, message["mailbox"].text(), message["threadId"].text());
  return !sandlot::read_page(thread.records, {.keys = KeyRange::starting_with(thread.prefix), .limit = 1})
              .records.empty();
}

void tally(Transaction& tx, const Value& mailbox, std::string_view name, std::int64_t step) {
  const Value counts = tx.find(tallies(), mailbox.text());
  tx.put(tallies(), mailbox, Value::object().with(counts).with(name, counts[name].integer() + step),
         Authorship::derived);
}

/// Returns its id. Ids rise with gaps, as Gmail's do.
std::int64_t record_history(Transaction& tx, const Value& message, const Value& what) {
  const Value& mailbox = message["mailbox"];
  const std::int64_t last = history_id(tx.world(), mailbox.text());
  const std::int64_t id = last + 2 + (last * 31 % 11);
  tally(tx, mailbox, "historyId", id - last);
  const Value stub =
      Value::object({{"id", message["id"]}, {"threadId", message["threadId"]}, {"labelIds", message["labelIds"]}});
  tx.put(history(), history_key(mailbox.text(), id),
         what.with(Value::object({{"id", id}, {"at", unix_micros(tx.now())}, {"message", stub}})), Authorship::derived);
  return id;
}

Value label_fields(const World& world, std::string_view mailbox, const Value& ids) {
  std::vector<Value> names;
  for (const Value& id : ids.items()) {
    names.push_back(is_listed(id.text(), system_labels) ? id
                                                        : world.find(labels(), key_in(mailbox, id.text()))["name"]);
  }
  return Value::object({{"labelIds", ids},
                        {"labels", Value::list(std::move(names))},
                        {"is_draft", ids.contains("DRAFT")},
                        {"is_unread", ids.contains("UNREAD")},
                        {"in_inbox", ids.contains("INBOX")},
                        {"is_starred", ids.contains("STARRED")},
                        {"is_trashed", ids.contains("TRASH")},
                        {"is_spam", ids.contains("SPAM")}});
}

/// A message is in at most one of the inbox, the spam and the trash.
Value with_label(Value ids, const Value& id) {
  constexpr std::string_view places = "INBOX SPAM TRASH";
  if (ids.contains(id)) return ids;
  if (is_listed(id.text(), places)) {
    for (const std::string_view place : split(places, ' ')) ids = without_item(ids, place);
  }
  return ids.appended(id);
}

/// Null if there are none.
Value lacking_in(const Value& others, const Value& ids) {
  Value rest = ids;
  for (const Value& other : others.items()) rest = without_item(rest, other);
  return only_if(rest.size() > 0, rest);
}

}  // namespace

std::string mailbox_of(const Context& context) {
  Account account = caller(context);
  const std::string_view asked = context.args["userId"].text();
  if (asked == "me" || asked == account.id || equals_ignoring_case(asked, account.email)) return account.email;
  throw forbidden("Delegation denied for " + account.email);
}

std::int64_t history_id(const World& world, std::string_view mailbox) {
  return first_history_id + world.find(tallies(), mailbox)["historyId"].integer();
}

std::string history_key(std::string_view mailbox, std::int64_t id) { return fmt::format("{} {:019}", mailbox, id); }

Value own_message(const Context& context, std::string_view id) {
  const std::string mailbox = mailbox_of(context);
  check_id(id);
  Value message = context.tx.find(messages(), id);
  if (message["mailbox"] != mailbox) throw not_found();
  return message;
}

std::vector<Value> own_thread(const Context& context, std::string_view id) {
  const std::string mailbox = mailbox_of(context);
  check_id(id);
  auto thread = thread_messages(context.tx.world(), mailbox, id);
  if (thread.empty()) throw not_found();
  return thread;
}

std::vector<Value> thread_messages(const World& world, std::string_view mailbox, std::string_view id) {
  const Shelf thread = thread_shelf(world, mailbox, id);
  return records_under(thread.records, thread.prefix);
}

Value find_copy(const World& world, std::string_view mailbox, std::string_view message_id) {
  if (message_id.empty()) return {};
  const Shelf shelf = message_id_shelf(world, mailbox, message_id);
  const auto copies = records_under(shelf.records, shelf.prefix);
  for (const Value& copy : copies) {
    if (copy["is_received"].is_true() || copy["is_sent"].is_true()) return copy;
  }
  return copies.empty() ? Value() : copies.front();
}

std::string thread_for(const World& world, std::string_view mailbox, const Value& mail, std::string_view only) {
  for (const Value& reference : std::views::reverse(mail["references"].items())) {
    const Value earlier = find_copy(world, mailbox, reference.text());
    if (earlier.is_null() || (!only.empty() && earlier["threadId"] != only)) continue;
    if (topic_of(earlier["subject"].text()) == topic_of(mail["subject"].text())) return earlier["threadId"].string();
  }
  return {};
}

Value add_message(Transaction& tx, const Value& mail, const Placement& placement) {
  const std::int64_t millis = std::max<std::int64_t>(unix_micros(placement.time.value_or(tx.now())) / 1000, 0);
  // Gmail's own ids start with the millisecond too.
  const std::int64_t number =
      (std::max<std::int64_t>(unix_micros(tx.now()) / 1000, 0) << 20) + tx.next(messages().name);
  const std::string id = fmt::format("{:016x}", number);
  Value ids = Value::list();
  for (const Value& label : placement.labels.items()) ids = with_label(ids, label);
  const Value own = Value::object({{"id", id},
                                   {"threadId", placement.thread.empty() ? id : placement.thread},
                                   {"mailbox", only_if(!placement.mailbox.empty(), placement.mailbox)},
                                   {"internalDate", millis},
                                   {"date", format_time(from_unix_micros(millis * 1000))},
                                   {"is_sent", false},
                                   {"is_received", false},
                                   {"is_automatic", false}});
  Value message = own.with(placement.marks).with(label_fields(tx.world(), placement.mailbox, ids)).with(mail);
  if (!placement.mailbox.empty()) {
    tally(tx, message["mailbox"], "messages", 1);
    note_labels(tx, {}, message);
    if (!has_thread(tx.world(), message)) tally(tx, message["mailbox"], "threads", 1);
    message = message.with("historyId", record_history(tx, message, Value::object({{"messageAdded", true}})));
  }
  return tx.put(messages(), id, message, placement.authorship);
}

void erase_message(Transaction& tx, const Value& message, Authorship authorship) {
  const Value& mailbox = message["mailbox"];
  const bool is_draft = message["draft_id"].is_string();
  tx.erase(messages(), message["id"].text(), is_draft ? Authorship::derived : authorship);
  if (is_draft) tx.erase(drafts(), key_in(mailbox.text(), message["draft_id"].text()), authorship);
  tally(tx, mailbox, "messages", -1);
  note_labels(tx, message, {});
  if (!has_thread(tx.world(), message)) tally(tx, mailbox, "threads", -1);
  record_history(tx, message, Value::object({{"messageDeleted", true}}));
}

bool has_label(const World& world, std::string_view mailbox, std::string_view id) {
  return is_listed(id, system_labels) || !world.find(labels(), key_in(mailbox, id)).is_null();
}

std::optional<std::string> find_label(const World& world, std::string_view mailbox, std::string_view name) {
  if (is_listed(to_upper(name), system_labels)) return to_upper(name);
  if (has_label(world, mailbox, name)) return std::string(name);
  for (const Value& label : labels_like(world, mailbox, name)) {
    if (equals_ignoring_case(label["name"].text(), name)) return label["id"].string();
  }
  return {};
}

void check_label_change(const World& world, std::string_view mailbox, const Value& change) {
  for (const char* side : {"addLabelIds", "removeLabelIds"}) {
    if (change[side].size() > max_label_changes) throw invalid_argument("Too many labels to add or remove");
    for (const Value& id : change[side].items()) {
      if (!has_label(world, mailbox, id.text()) || is_listed(id.text(), "SENT DRAFT CHAT")) {
        throw invalid_argument("Invalid label: " + id.string());
      }
    }
  }
  for (const Value& id : change["addLabelIds"].items()) {
    if (change["removeLabelIds"].contains(id)) throw invalid_argument("Cannot both add and remove the same label");
  }
}

Value relabel(Transaction& tx, const Value& message, const Value& change, Authorship authorship) {
  const Value& before = message["labelIds"];
  Value ids = before;
  for (const Value& id : change["removeLabelIds"].items()) ids = without_item(ids, id);
  for (const Value& id : change["addLabelIds"].items()) ids = with_label(ids, id);
  Value changed = message.with(label_fields(tx.world(), message["mailbox"].text(), ids));
  const Value what = compact({{"labelAdded", lacking_in(before, ids)}, {"labelRemoved", lacking_in(ids, before)}});
  if (what.size() > 0) {
    changed = changed.with("historyId", record_history(tx, changed, what));
    note_labels(tx, message, changed);
  }
  return tx.put(messages(), message["id"], changed, authorship);
}

Value adding(std::string_view label) { return Value::object({{"addLabelIds", Value::list({label})}}); }

Value removing(std::string_view label) { return Value::object({{"removeLabelIds", Value::list({label})}}); }

}  // namespace sandlot::google::gmail
