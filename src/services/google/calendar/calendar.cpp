#include "services/google/calendar/calendar.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/text.hpp"
#include "services/common/paging.hpp"
#include "services/google/calendar/endpoints.hpp"
#include "services/google/calendar/store/collections.hpp"
#include "services/google/calendar/store/copies.hpp"
#include "services/google/core/records.hpp"

namespace sandlot::google::calendar {
namespace {

/// A calendar by its person, label or name, and an event by its label or title. Of several, the newest.
std::optional<std::string> resolve(const World& world, std::string_view handle, std::string_view kind,
                                   std::string_view text) {
  const bool is_event = kind == "event";
  if (!is_event && kind != "calendar") return {};
  if (const auto account = find_account(world, text); account && !is_event) return account->email;
  const std::string email = account_of(world, handle).email;
  const auto rank = [&](const Value& record) {
    return std::pair(is_event && holders_of(world, record).contains(email), record["created_seq"].integer());
  };
  Value best;
  for (const Value& record : records_under(world.records(is_event ? events() : calendars()))) {
    if (record["id"] == text) return std::string(text);
    const bool is_named = record["label"] == text || record["summary"] == text;
    if (is_named && !is_occurrence(record) && (best.is_null() || rank(record) > rank(best))) best = record;
  }
  if (!best.is_null()) return best["id"].string();
  const bool is_own_name = is_event ? text.find('_') != std::string_view::npos : text == "primary";
  return is_own_name ? std::optional(std::string(text)) : std::nullopt;
}

Value canonical_args(const World& world, const Call& call) {
  Value args = call.args;
  for (const char* name : {"calendarId", "destination"}) {
    if (!args[name].is_string() || !call.actor) continue;
    args = args.with(
        name, args[name] == "primary" ? account_of(world, call.actor->handle).email : to_lower(args[name].text()));
  }
  return args;
}

std::vector<std::string> words(std::string_view text) {
  const auto all = split(text, ' ');
  return {all.begin(), all.end()};
}

}  // namespace

Reply unless_unmodified(const Context& context, Value resource) {
  return is_unmodified(context, resource["etag"].text()) ? rest::no_content(304) : Reply(std::move(resource));
}

Part part() {
  Part made{.name = "calendar",
            .collections = {&calendars(), &rules(), &list_entries(), &events(), &cancelled_events(), &marks()},
            .operations = {respond_operation()},
            .tools = tools(),
            .vocabularies = {{"role on a calendar", words(role_names)},
                             {"reply to an invitation", words("needsAction accepted declined tentative")},
                             {"status of an event", words("confirmed tentative cancelled")}},
            .path_kinds = {{"calendarId", "calendar"}, {"eventId", "event"}},
            .seed = seed,
            .resolve = resolve,
            .canonical_args = canonical_args};
  for (const auto table : {acl_endpoints, calendar_endpoints, calendar_list_endpoints, event_endpoints,
                           event_search_endpoints, free_busy_endpoints, settings_endpoints}) {
    std::ranges::move(table(), std::back_inserter(made.endpoints));
  }
  return made;
}

}  // namespace sandlot::google::calendar
