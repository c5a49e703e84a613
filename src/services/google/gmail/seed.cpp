#include <fmt/core.h>

#include <utility>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/google/core/accounts.hpp"
#include "services/google/core/records.hpp"
#include "services/google/gmail/endpoints.hpp"
#include "services/google/gmail/mail.hpp"
#include "services/google/gmail/post.hpp"

namespace sandlot::google::gmail {
namespace {

/// What Gmail would refuse is a fault of the file, at this place.
auto located(const Node& node, const auto& action) {
  try {
    return action();
  } catch (const Refusal& refusal) {
    node.fail(refusal.detail);
  }
}

mime::Address read_writer(const World& world, const Node& name) {
  const std::string text = name.text();
  if (text.find('@') == std::string::npos) read_account(world, name);
  return located(name, [&] { return read_person(world, text); });
}

Value read_labels(const World& world, std::string_view mailbox, const Node& names) {
  std::vector<Value> ids;
  for (const Node& name : names.one_or_more()) {
    const auto id = find_label(world, mailbox, name.text());
    if (!id) {
      const auto own = split(system_labels, ' ');
      std::vector<std::string> known(own.begin(), own.end());
      for (const Value& label : records_in(world, labels(), mailbox)) known.push_back(label["name"].string());
      name.fail(fmt::format("{} has no label \"{}\"", mailbox, name.text()), suggest(name.text(), known));
    }
    ids.emplace_back(*id);
  }
  return Value::list(std::move(ids));
}

/// An address that a world's file forwards to has been verified.
std::string forwarding_target(Transaction& tx, std::string_view mailbox, const Node& name) {
  std::string address = read_writer(tx.world(), name).email;
  put_forwarding_address(tx, mailbox, address, true);
  return address;
}

void seed_filter(Transaction& tx, std::string_view mailbox, const Node& filter) {
  filter.allow_keys({"query", "add", "remove", "forward"});
  const Value action =
      Value::object({{"addLabelIds", read_labels(tx.world(), mailbox, filter["add"])},
                     {"removeLabelIds", read_labels(tx.world(), mailbox, filter["remove"])},
                     {"forward", filter["forward"] ? forwarding_target(tx, mailbox, filter["forward"]) : ""}});
  const Value criteria = Value::object({{"query", filter.require("query").text()}});
  located(filter,
          [&] { create_filter(tx, mailbox, Value::object({{"criteria", criteria}, {"action", action}}), false); });
}

void seed_mailbox(Transaction& tx, const Node& node) {
  const std::string mailbox = read_account(tx.world(), node.key()).email;
  node.allow_keys({"labels", "filters", "forwarding_addresses", "forward_to", "send_as", "vacation"});
  for (const Node& name : node["labels"].one_or_more()) {
    located(name, [&] { create_label(tx, mailbox, Value::object({{"name", name.text()}})); });
  }
  for (const Node& name : node["forwarding_addresses"].one_or_more()) forwarding_target(tx, mailbox, name);
  for (const Node& name : node["send_as"].one_or_more()) {
    const mime::Address alias = read_writer(tx.world(), name);
    if (alias.email == mailbox) name.fail("this is the mailbox's own address");
    put_alias(tx, Value::object({{"mailbox", mailbox},
                                 {"sendAsEmail", alias.email},
                                 {"displayName", alias.name},
                                 {"verificationStatus", "accepted"}}));
  }
  for (const Node& filter : node["filters"].items()) seed_filter(tx, mailbox, filter);
}

/// These start once the past mail is in place.
void seed_answers(Transaction& tx, const Node& node) {
  const std::string mailbox = read_account(tx.world(), node.key()).email;
  if (const Node name = node["forward_to"]) {
    const std::string address = forwarding_target(tx, mailbox, name);
    set_auto_forwarding(tx, mailbox, Value::object({{"enabled", true}, {"emailAddress", address}}), false);
  }
  if (const Node text = node["vacation"]) {
    const Value vacation = Value::object({{"enableAutoReply", true}, {"responseBodyPlainText", text.text()}});
    located(text, [&] { set_vacation(tx, mailbox, vacation, false); });
  }
}

void read_letter(const World& world, const Node& node, mime::Letter& letter) {
  for (const auto& [key, people] :
       {std::pair("to", &letter.to), std::pair("cc", &letter.cc), std::pair("bcc", &letter.bcc)}) {
    if (node[key]) people->clear();
    for (const Node& name : node[key].one_or_more()) people->push_back(read_writer(world, name));
  }
  for (const Node& each : node["attachments"].items())
    each.allow_keys({"filename", "mimeType", "content", "content_base64"});
  const Value fields = Value::object({{"subject", node["subject"].text_or(letter.subject)},
                                      {"text", node["text"].text_or("")},
                                      {"html", node["html"].text_or("")},
                                      {"attachments", node["attachments"].value()}});
  located(node["attachments"], [&] { fill_letter(world, fields, letter); });
}

/// Returns the mail, and moves `time` to when it was sent.
Value seed_message(Transaction& tx, const Node& node, const Value& answered, Time& time) {
  const World& world = tx.world();
  const mime::Address from = read_writer(world, node.require("from"));
  mime::Letter letter = answered.is_null() ? mime::Letter() : answer_to(answered, from.email, true);
  letter.from = from;
  read_letter(world, node, letter);
  if (const Node ago = node["ago"]) {
    const Time sent = tx.now() - ago.duration();
    if (!answered.is_null() && sent < time) ago.fail("a reply cannot be older than the message that it answers");
    if (unix_seconds(sent) < 0) ago.fail("this is before 1970");
    time = sent;
  }
  const std::string mailbox = find_account(world, from.email).value_or(Account()).email;
  Value mail = stamp(tx, std::move(letter), time);
  located(node,
          [&] { send(tx, mail, {.mailbox = mailbox, .thread = thread_for(world, mailbox, mail), .time = time}); });
  for (const Value& recipient : mail["recipients"].items()) {
    const Value copy = find_copy(world, recipient.text(), mail["message_id"].text());
    if (copy.is_null()) continue;
    Value change = Value::object({{"addLabelIds", read_labels(world, recipient.text(), node["labels"])}});
    const Value removed = Value::list(
        {only_if(node["read"].boolean_or(false), "UNREAD"), only_if(node["archived"].boolean_or(false), "INBOX")});
    located(node["labels"], [&] { check_label_change(world, recipient.text(), change); });
    relabel(tx, copy, change.with("removeLabelIds", removed));
  }
  return mail;
}

void seed_thread(Transaction& tx, const Node& first) {
  std::vector<std::string> keys{"from",        "to",  "cc",     "bcc",  "text",    "html",
                                "attachments", "ago", "labels", "read", "archived"};
  const std::vector<std::string> reply_keys = keys;
  keys.insert(keys.end(), {"subject", "replies"});
  first.allow_keys(keys);
  Time time = tx.now();
  Value last = seed_message(tx, first, {}, time);
  for (const Node& reply : first["replies"].items()) {
    reply.allow_keys(reply_keys);
    last = seed_message(tx, reply, last, time);
  }
}

}  // namespace

void seed(Transaction& tx, const Node& section) {
  section.allow_keys({"mailboxes", "messages"});
  for (const Account& account : accounts(tx.world())) open_mailbox(tx, account.email);
  for (const Node& mailbox : section["mailboxes"].members()) seed_mailbox(tx, mailbox);
  for (const Node& first : section["messages"].items()) seed_thread(tx, first);
  for (const Node& mailbox : section["mailboxes"].members()) seed_answers(tx, mailbox);
}

}  // namespace sandlot::google::gmail
