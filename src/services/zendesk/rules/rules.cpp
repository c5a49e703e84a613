#include "services/zendesk/rules/rules.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "services/zendesk/attributes.hpp"
#include "services/zendesk/errors.hpp"
#include "services/zendesk/people/people.hpp"

namespace sandlot::zendesk {
namespace {

bool is_personal(const Value& rule) { return rule["restriction"]["type"] == "User"; }

Value checked_restriction(const Session& session, const Value& sent) {
  if (as_object(sent, "restriction").size() == 0) return {};
  const bool is_user = sent["type"] == "User";
  std::vector<Value> ids;
  for (const Value& id : sent["ids"].is_null() ? std::span(&sent["id"], 1) : as_list(sent["ids"], "ids")) {
    ids.push_back(session.find(is_user ? users() : groups(), as_integer(id, "id"))["id"]);
  }
  if ((!is_user && sent["type"] != "Group") || ids.empty() || std::ranges::any_of(ids, &Value::is_null)) {
    throw invalid_record("restriction", "Restriction: is invalid");
  }
  const Value restriction = Value::object({{"type", sent["type"]}, {"id", ids.front()}});
  return is_user ? restriction : restriction.with("ids", Value::list(std::move(ids)));
}

bool may_use(const Session& session, const Value& rule) {
  const Value& restriction = rule["restriction"];
  if (is_personal(rule)) return restriction["id"] == session.user["id"];
  return restriction.is_null() || is_admin(session.user) ||
         std::ranges::any_of(restriction["ids"].items(), [&](const Value& id) {
           return !find_membership(session.world(), group_club, session.user["id"], id).is_null();
         });
}

bool is_asked_for(const Value& rule, const Value& args) {
  const Value& access = args["access"];
  if (!args["active"].is_null() && rule["active"] != args["active"]) return false;
  if (!access.is_null() && is_personal(rule) != (access == "personal" || access == "agents")) return false;
  if (access == "account" && !rule["restriction"].is_null()) return false;
  if (!args["group_id"].is_null() && !rule["restriction"]["ids"].contains(args["group_id"])) return false;
  return to_lower(rule["title"].text()).find(to_lower(args["query"].text())) != std::string::npos;
}

}  // namespace

void require_owner(const Session& session, const Value& rule) {
  if (!is_personal(rule) || rule["restriction"]["id"] != session.user["id"]) require_admin(session);
}

Value with_rule_properties(const Session& session, const Value& before, const Value& input) {
  if (!before.is_null()) require_owner(session, before);
  Value rule = before.is_null() ? Value::object({{"active", true}, {"position", 10'000}}) : before;
  rule = with_flags(with_texts(rule, input, "title description"), input, "active");
  if (!input["position"].is_null()) rule = rule.with("position", as_integer(input["position"], "position"));
  if (const Value* sent = input.find("restriction"))
    rule = rule.with("restriction", checked_restriction(session, *sent));
  require_text(rule, "title", "Title");
  require_owner(session, rule);
  return rule;
}

Value get_rule(const Session& session, const Collection& collection, const Value& id) {
  Value rule = session.get(collection, id);
  if (!may_use(session, rule)) throw forbidden("it is restricted to others");
  return rule;
}

Listing rules_for(const Session& session, const Collection& collection, const Value& args) {
  if (args["sort_by"].text().starts_with("usage_")) throw unsupported("the usage of rules");
  const Listing visible = listing_of(session.world(), collection).where([&session, args](const Value& rule) {
    return may_use(session, rule) && is_asked_for(rule, args);
  });
  const Value order = args["sort_by"].is_null() ? args.with("sort_by", "position") : args;
  return sorted_as_asked(visible, order, "alphabetical created_at updated_at position id");
}

Value show_rule(std::string_view kind, const Value& rule) {
  return pick(rule, "id title active updated_at created_at position description restriction")
      .with(Value::object({{"url", api_url(kind, rule["id"])}, {"default", false}, {"raw_title", rule["title"]}}));
}

Value custom_field_in(std::string_view field) {
  constexpr std::string_view prefix = "custom_fields_";
  const auto id = field.starts_with(prefix) ? parse_decimal(field.substr(prefix.size())) : std::nullopt;
  return id ? Value(*id) : Value();
}

Value rule_value(const Session& session, std::string_view field, const Value& value) {
  const std::string_view kind = field == "group_id" ? "group" : field == "organization_id" ? "organization" : "user";
  const bool is_id = field.ends_with("_id") || field == "cc" || field == "follower";
  if (!is_id || is_listed(value.text(), "current_user current_groups")) return as_text(value, "value").text();
  return as_text(as_id(session, value, "value", kind), "value").text();
}

}  // namespace sandlot::zendesk
