#include <fmt/core.h>

#include <utility>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/core/records.hpp"
#include "services/google/gmail/endpoints.hpp"
#include "services/google/gmail/indexes.hpp"
#include "services/google/gmail/mailbox.hpp"
#include "services/google/gmail/wire.hpp"

namespace sandlot::google::gmail {
namespace {

using namespace rest::input;

constexpr std::size_t max_name_length = 225;
constexpr std::string_view palette =
    "000000 04502e 076239 094228 0b4f30 0b804b 0d3472 0d3b44 149e60 16a765 16a766 1a764d 1c4587 285bac 2a9c68 2da2bb "
    "3c78d8 3d188e 3dc789 41236d 42d692 434343 43d692 44b984 464646 4986e7 4a86e8 594c05 653e9b 662e37 666666 684e07 "
    "68dfa9 6d9eeb 711a36 7a2e0b 7a4706 822111 83334c 89d3b2 8a1c0a 8e63ce 98d7e4 994a64 999999 a0eac9 a2dcc1 a46a21 "
    "a479e2 a4c2f4 aa8831 ac2b16 b3efd3 b65775 b694e8 b6cff5 b99aff b9e4d0 c2c2c2 c6f3de c9daf8 cc3a21 cca6ac cccccc "
    "cf8933 d0bcf1 d5ae49 e07798 e3d7ff e4d7f5 e66550 e7e7e7 eaa041 ebdbde efa093 efefef f2b2a8 f2c960 f3f3f3 f691b2 "
    "f691b3 f6c5be f7a7c0 fad165 fb4c2f fbc8d9 fbd3e0 fbe983 fcda83 fcdee8 fce8b3 fdedc1 fef1d1 ff7537 ffad46 ffad47 "
    "ffbc6b ffc8af ffd6a2 ffdeb5 ffe6c7 ffffff";

Value system_label(std::string_view id) { return Value::object({{"id", id}, {"name", id}, {"type", "system"}}); }

Value render(const Value& label) { return label.without("mailbox").without("created_seq"); }

Value asked_label(const Context& context) {
  const std::string_view id = context.args["id"].text();
  Value label = context.tx.find(labels(), key_in(mailbox_of(context), id));
  if (is_listed(id, system_labels)) return system_label(id);
  if (label.is_null()) throw not_found();
  return label;
}

std::vector<Value> messages_with(const Context& context, const Value& id) {
  const World& world = context.tx.world();
  const Shelf shelf = label_shelf(world, mailbox_of(context), id.text());
  std::vector<Value> all = records_under(shelf.records, shelf.prefix);
  for (Value& each : all) each = shelved_message(world, each);
  return all;
}

Value checked_color(const Value& color) {
  std::vector<Member> members;
  for (const char* name : {"textColor", "backgroundColor"}) {
    const std::string code = to_lower(color[name].text());
    if (!code.starts_with('#') || !is_listed(std::string_view(code).substr(1), palette)) {
      throw invalid_argument(fmt::format("Label color {} is not on the allowed color palette", code));
    }
    members.push_back({name, code});
  }
  return Value::object(std::move(members));
}

Value fresh_label(std::string_view mailbox, const Value& id) {
  return Value::object({{"id", id},
                        {"mailbox", mailbox},
                        {"type", "user"},
                        {"messageListVisibility", "show"},
                        {"labelListVisibility", "labelShow"}});
}

Value save(Transaction& tx, Value label, const Value& sent) {
  for (const char* name : {"name", "messageListVisibility", "labelListVisibility"}) {
    if (!sent[name].is_null()) label = label.with(name, trim(sent[name].text()));
  }
  if (!sent["color"].is_null()) label = label.with("color", checked_color(sent["color"]));
  const std::string name = label["name"].string();
  const std::string mailbox = label["mailbox"].string();
  if (name.empty() || utf8::length(name) > max_name_length || is_listed(to_upper(name), system_labels) ||
      is_listed(to_lower(name), "drafts chats")) {
    throw invalid_argument("Invalid label name");
  }
  for (const Value& other : labels_like(tx.world(), mailbox, name)) {
    if (other["id"] != label["id"] && equals_ignoring_case(other["name"].text(), name)) {
      throw failure(409, "aborted", "Label name exists or conflicts");
    }
  }
  return tx.put(labels(), key_in(mailbox, label["id"].text()), label);
}

Reply list_labels(Context& context) {
  std::vector<Value> all;
  for (const std::string_view id : split(system_labels, ' ')) all.push_back(system_label(id));
  for (const Value& label : records_in(context.tx.world(), labels(), mailbox_of(context))) all.push_back(render(label));
  return Value::object({{"labels", Value::list(std::move(all))}});
}

Reply get(Context& context) {
  const Value label = asked_label(context);
  return render(label).with(counts_of(context.tx.world(), mailbox_of(context), label["id"].text()));
}

Reply create(Context& context) { return render(create_label(context.tx, mailbox_of(context), context.args)); }

Reply change(Context& context, bool replaces) {
  const Value before = asked_label(context);
  if (before["type"] == "system") throw invalid_argument("Invalid update request");
  const Value after =
      save(context.tx, replaces ? fresh_label(mailbox_of(context), before["id"]) : before, context.args);
  if (after["name"] != before["name"]) {
    for (const Value& each : messages_with(context, after["id"])) relabel(context.tx, each, {}, Authorship::derived);
  }
  return render(after);
}

Reply remove(Context& context) {
  const Value label = asked_label(context);
  if (label["type"] == "system") throw invalid_argument("Invalid delete request");
  for (const Value& message : messages_with(context, label["id"])) {
    relabel(context.tx, message, removing(label["id"].text()), Authorship::derived);
  }
  for (const Value& filter : records_in(context.tx.world(), filters(), label["mailbox"].text())) {
    Value action = filter["action"];
    if (!action["addLabelIds"].contains(label["id"])) continue;
    action = action.with("addLabelIds", without_item(action["addLabelIds"], label["id"]));
    context.tx.put(filters(), key_in(label["mailbox"].text(), filter["id"].text()), filter.with("action", action),
                   Authorship::derived);
  }
  context.tx.erase(labels(), key_in(label["mailbox"].text(), label["id"].text()));
  return rest::no_content();
}

}  // namespace

Value create_label(Transaction& tx, std::string_view mailbox, const Value& resource) {
  const std::int64_t number = tx.next(key_in(mailbox, labels().name));
  return save(tx, fresh_label(mailbox, fmt::format("Label_{}", number)), resource);
}

Endpoints label_endpoints() {
  const std::vector body{text("name"),
                         text("messageListVisibility").one_of("show hide"),
                         text("labelListVisibility").one_of("labelShow labelShowIfUnread labelHide"),
                         object("color").nullable(),
                         anything("id"),
                         anything("type"),
                         anything("messagesTotal"),
                         anything("messagesUnread"),
                         anything("threadsTotal"),
                         anything("threadsUnread")};
  return {{.name = "gmail.users.labels.list",
           .route = "GET /gmail/v1/users/{userId}/labels",
           .summary = "Lists a mailbox's labels.",
           .handle = list_labels},
          {.name = "gmail.users.labels.get",
           .route = "GET /gmail/v1/users/{userId}/labels/{id}",
           .summary = "Gets a label, with its counts.",
           .handle = get},
          {.name = "gmail.users.labels.create",
           .route = "POST /gmail/v1/users/{userId}/labels",
           .summary = "Creates a label.",
           .body = body,
           .handle = create},
          {.name = "gmail.users.labels.update",
           .route = "PUT /gmail/v1/users/{userId}/labels/{id}",
           .summary = "Replaces a label's name and looks.",
           .body = body,
           .destroys = true,
           .handle = [](Context& context) { return change(context, true); }},
          {.name = "gmail.users.labels.patch",
           .route = "PATCH /gmail/v1/users/{userId}/labels/{id}",
           .summary = "Changes a label's name or looks.",
           .body = body,
           .destroys = true,
           .handle = [](Context& context) { return change(context, false); }},
          {.name = "gmail.users.labels.delete",
           .route = "DELETE /gmail/v1/users/{userId}/labels/{id}",
           .summary = "Deletes a label, and takes it off its messages.",
           .handle = remove}};
}

}  // namespace sandlot::google::gmail
