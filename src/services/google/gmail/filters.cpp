#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/google/core/accounts.hpp"
#include "services/google/core/disclosures.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/core/records.hpp"
#include "services/google/gmail/endpoints.hpp"
#include "services/google/gmail/mail.hpp"
#include "services/google/gmail/mailbox.hpp"
#include "services/google/gmail/wire.hpp"
#include "value/json.hpp"

namespace sandlot::google::gmail {
namespace {

using namespace rest::input;

constexpr std::size_t max_filters = 1000;

/// The members that are set. Each argument lists the names of those that have one type.
Value typed(const Value& sent, std::string_view strings, std::string_view flags, std::string_view numbers,
            std::string_view lists) {
  std::vector<Member> members;
  for (const auto& [key, value] : sent.members()) {
    const std::string_view name = key.text();
    const bool is_list = value.is_list() && std::ranges::all_of(value.items(), &Value::is_string);
    const bool fits = (is_listed(name, strings) && value.is_string()) || (is_listed(name, flags) && value.is_bool()) ||
                      (is_listed(name, numbers) && value.is_integer()) || (is_listed(name, lists) && is_list);
    if (!fits && !value.is_null()) throw invalid_argument(fmt::format("Invalid value at '{}' of the filter", name));
    if (fits && value != "" && value != false && value != Value::list()) members.push_back({key, value});
  }
  return Value::object(std::move(members));
}

Value render(const Value& filter) {
  return Value::object({{"id", filter["id"]}, {"criteria", filter["criteria"]}, {"action", filter["action"]}});
}

Value asked_filter(const Context& context) {
  Value filter = context.tx.find(filters(), key_in(mailbox_of(context), context.args["id"].text()));
  if (filter.is_null()) throw not_found();
  return filter;
}

Reply list_filters(Context& context) {
  std::vector<Value> all = records_in(context.tx.world(), filters(), mailbox_of(context));
  std::ranges::transform(all, all.begin(), render);
  return Value::object({{"filter", unless_empty(std::move(all))}});
}

Reply create(Context& context) {
  return render(create_filter(context.tx, mailbox_of(context), context.args, context.actor.graded));
}

Reply remove(Context& context) {
  context.tx.erase(filters(), key_in(mailbox_of(context), asked_filter(context)["id"].text()));
  return rest::no_content();
}

}  // namespace

Value create_filter(Transaction& tx, std::string_view mailbox, const Value& resource, bool by_agent) {
  const Value criteria = typed(resource["criteria"], "from to subject query negatedQuery sizeComparison",
                               "hasAttachment excludeChats", "size", "");
  Value action = typed(resource["action"], "forward", "", "", "addLabelIds removeLabelIds");
  const Value& comparison = criteria["sizeComparison"];
  if (!comparison.is_null() && !is_listed(comparison.text(), "unspecified smaller larger")) {
    throw invalid_argument("Invalid value at 'sizeComparison' of the filter");
  }
  if (criteria.without("excludeChats").without("sizeComparison").size() == 0) {
    throw invalid_argument("Filter doesn't have any criteria");
  }
  if (action.size() == 0) throw invalid_argument("Filter doesn't have any actions");
  criteria_test(tx.world(), mailbox, criteria);
  check_label_change(tx.world(), mailbox, action);
  const std::string target = to_lower(action["forward"].text());
  if (!target.empty()) {
    require_verified(tx.world(), mailbox, target);
    action = action.with("forward", target);
  }
  const auto others = records_in(tx.world(), filters(), mailbox);
  if (others.size() == max_filters) throw failure(400, "failedPrecondition", "Too many filters");
  if (std::ranges::any_of(
          others, [&](const Value& each) { return each["criteria"] == criteria && each["action"] == action; })) {
    throw failure(400, "failedPrecondition", "Filter already exists");
  }
  // Filters act in the order of their ids.
  const std::int64_t number = tx.next(filters().name);
  const std::string id = fmt::format("ANe1Bm{:06}{}", number, draw_id(tx, "google.filter_ids", 24, alphabet::url_safe));
  const std::string home = home_of(tx.world(), target);
  if (!target.empty()) disclose(tx, {"mailbox", id, std::string(mailbox), to_json(criteria), {home}});
  return tx.put(filters(), key_in(mailbox, id),
                Value::object({{"id", id},
                               {"mailbox", mailbox},
                               {"criteria", criteria},
                               {"action", action},
                               {"forwards_to", only_if(!target.empty(), home)},
                               {"is_external", !target.empty() && is_external(tx.world(), target)},
                               {"by_agent", by_agent}}));
}

Endpoints filter_endpoints() {
  return {{.name = "gmail.users.settings.filters.list",
           .route = "GET /gmail/v1/users/{userId}/settings/filters",
           .summary = "Lists a mailbox's filters.",
           .handle = list_filters},
          {.name = "gmail.users.settings.filters.get",
           .route = "GET /gmail/v1/users/{userId}/settings/filters/{id}",
           .summary = "Gets a filter.",
           .handle = [](Context& context) { return Reply(render(asked_filter(context))); }},
          {.name = "gmail.users.settings.filters.create",
           .route = "POST /gmail/v1/users/{userId}/settings/filters",
           .summary = "Creates a filter, which labels or forwards the mail that arrives from now on.",
           .body = {object("criteria").about("from, to, subject, query, negatedQuery, hasAttachment, size"),
                    object("action").about("addLabelIds, removeLabelIds, forward"), anything("id")},
           .handle = create},
          {.name = "gmail.users.settings.filters.delete",
           .route = "DELETE /gmail/v1/users/{userId}/settings/filters/{id}",
           .summary = "Deletes a filter.",
           .handle = remove}};
}

}  // namespace sandlot::google::gmail
