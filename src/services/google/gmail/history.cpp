#include <algorithm>
#include <chrono>
#include <utility>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/core/records.hpp"
#include "services/google/gmail/endpoints.hpp"
#include "services/google/gmail/mailbox.hpp"
#include "services/google/gmail/wire.hpp"

namespace sandlot::google::gmail {
namespace {

using namespace rest::input;

constexpr Duration history_life = std::chrono::weeks(1);

Reply get_profile(Context& context) {
  const std::string mailbox = mailbox_of(context);
  const Value counts = context.tx.find(tallies(), mailbox);
  return Value::object({{"emailAddress", mailbox},
                        {"messagesTotal", counts["messages"].integer()},
                        {"threadsTotal", counts["threads"].integer()},
                        {"historyId", std::to_string(history_id(context.tx.world(), mailbox))}});
}

/// What the call asks to see of a record; empty if nothing.
Value changes_in(const Value& record, const Value& args) {
  const Value& label = args["labelId"];
  if (!label.is_null() && !record["message"]["labelIds"].contains(label) && !record["labelRemoved"].contains(label)) {
    return {};
  }
  std::vector<Member> changes;
  for (const auto& [type, name] :
       {std::pair("messageAdded", "messagesAdded"), std::pair("labelAdded", "labelsAdded"),
        std::pair("messageDeleted", "messagesDeleted"), std::pair("labelRemoved", "labelsRemoved")}) {
    const Value& change = record[type];
    if (change.is_null() || (args["historyTypes"].size() > 0 && !args["historyTypes"].contains(type))) continue;
    const Value item =
        compact({{"message", stub_of(record["message"])}, {"labelIds", only_if(change.is_list(), change)}});
    changes.push_back({name, Value::list({item})});
  }
  return Value::object(std::move(changes));
}

Reply list_history(Context& context) {
  const World& world = context.tx.world();
  const Value& args = context.args;
  const std::string mailbox = mailbox_of(context);
  const auto start = parse_decimal(args["startHistoryId"].text());
  if (start < 0) throw invalid_argument("Missing/invalid parameter: startHistoryId");
  const std::int64_t current = history_id(world, mailbox);
  if (*start < first_history_id || *start > current) throw not_found();
  const KeyRange keys{history_key(mailbox, *start + 1), history_key(mailbox, current)};
  const auto next = sandlot::read_page(world.records(history()), {.keys = keys, .limit = 1}).records;
  if (!next.empty() && from_unix_micros(next.front()["at"].integer()) + history_life < world.now()) throw not_found();

  const Page page =
      read_page(context, "history", world.records(history()),
                {.keys = keys, .limit = page_size(context, "maxResults", 100, 500), .wanted = [&](const Value& record) {
                   return changes_in(record, args).size() > 0;
                 }});
  std::vector<Value> records(page.records.size());
  std::ranges::transform(page.records, records.begin(), [&](const Value& record) {
    const Value about = Value::list({reference_to(record["message"])});
    return Value::object({{"id", record["id"].number_text()}, {"messages", about}}).with(changes_in(record, args));
  });
  return Value::object({{"history", unless_empty(std::move(records))},
                        {"nextPageToken", page_token("history", page.next_key)},
                        {"historyId", std::to_string(current)}});
}

}  // namespace

Endpoints history_endpoints() {
  return {{.name = "gmail.users.getProfile",
           .route = "GET /gmail/v1/users/{userId}/profile",
           .summary = "Gets a mailbox's address, counts and current history id.",
           .handle = get_profile},
          {.name = "gmail.users.history.list",
           .route = "GET /gmail/v1/users/{userId}/history",
           .summary = "Lists what has changed in a mailbox since a history id.",
           .query = {text("startHistoryId"), text("labelId"), integer("maxResults"), text("pageToken"),
                     texts("historyTypes").one_of("messageAdded messageDeleted labelAdded labelRemoved")},
           .handle = list_history}};
}

}  // namespace sandlot::google::gmail
