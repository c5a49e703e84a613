#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "base/text.hpp"
#include "services/common/text_search.hpp"
#include "services/zendesk/attributes.hpp"
#include "services/zendesk/errors.hpp"
#include "services/zendesk/people/people.hpp"
#include "services/zendesk/rules/rules.hpp"
#include "services/zendesk/tickets/fields.hpp"
#include "services/zendesk/tickets/tickets.hpp"

namespace sandlot::zendesk {
namespace {

/// A view needs one of these among `all`.
constexpr std::string_view anchors = "status type group_id assignee_id requester_id";

std::string_view ranks_of(std::string_view field) {
  return field == "status" ? statuses : field == "priority" ? priorities : field == "type" ? ticket_types : "";
}

/// Hours since the ticket was created or updated.
bool is_age(std::string_view field) { return field == "NEW" || field == "updated_at"; }

std::string_view operators_of(std::string_view field) {
  if (is_listed(field, "status priority") || is_age(field)) return "is is_not less_than greater_than";
  if (is_listed(field, "type group_id assignee_id requester_id organization_id")) return "is is_not";
  if (is_listed(field, "current_tags subject_includes_word description_includes_word")) return "includes not_includes";
  if (!custom_field_in(field).is_null()) return "is is_not includes not_includes present not_present";
  if (is_listed(field,
                "custom_status_id brand_id ticket_form_id via_id recipient locale_id satisfaction_score OPEN PENDING "
                "HOLD SOLVED CLOSED "
                "assigned_at requester_updated_at assignee_updated_at due_date until_due_date sla_next_breach_at")) {
    throw unsupported(fmt::format("the condition `{}`", field));
  }
  return "";
}

Value checked_condition(const Session& session, const Value& sent) {
  const std::string field = as_text(as_object(sent, "conditions")["field"], "field").string();
  const std::string_view operators = operators_of(field);
  const Value relation = sent["operator"].is_null() ? Value("is") : sent["operator"];
  const Value value = rule_value(session, field, sent["value"]);
  const std::string_view ranks = ranks_of(field);
  const bool is_bad_word = !ranks.empty() && !value.text().empty() && !is_listed(value.text(), ranks);
  if (!is_listed(relation.text(), operators) || is_bad_word || (is_age(field) && !parse_decimal(value.text()))) {
    throw invalid_record("base", fmt::format("The condition on {} is invalid", abbreviate(field, 50)));
  }
  return Value::object({{"field", field}, {"operator", relation}, {"value", value}});
}

bool compares(std::string_view relation, std::int64_t own, std::int64_t wanted) {
  return relation == "less_than" ? own < wanted : relation == "greater_than" ? own > wanted : own == wanted;
}

/// Whatever the negation in its operator.
bool holds(const Session& session, const Value& condition, const Value& ticket) {
  const std::string_view field = condition["field"].text();
  const std::string_view relation = condition["operator"].text();
  const Value& value = condition["value"];
  if (const std::string_view ranks = ranks_of(field); !ranks.empty()) {
    return compares(relation, rank_in(ranks, ticket[field].text()), rank_in(ranks, value.text()));
  }
  if (is_age(field)) {
    const Duration age = session.now - *parse_time(ticket[field == "NEW" ? "created_at" : "updated_at"].text());
    return compares(relation, std::chrono::duration_cast<std::chrono::hours>(age).count(),
                    *parse_decimal(value.text()));
  }
  if (field == "current_tags") return tags_without(ticket["tags"], value) != ticket["tags"];
  if (field.ends_with("_includes_word")) {
    const auto words = words_of(ticket[field.substr(0, field.find('_'))].text());
    return std::ranges::any_of(words_of(value.text()), [&](std::string_view word) {
      return !TextPattern(word, TextPattern::Endings::exact).find_in(words).empty();
    });
  }
  if (const Value id = custom_field_in(field); !id.is_null()) {
    const Value own = field_value(ticket, id);
    if (relation.ends_with("present")) return !own.is_null();
    return own.is_list() ? own.contains(value) : as_text(own, "value").text() == (value == "false" ? "" : value.text());
  }
  if (value == "current_groups")
    return !find_membership(session.world(), group_club, session.user["id"], ticket["group_id"]).is_null();
  return ticket[field] == (value == "current_user" ? session.user["id"] : as_integer(value, "value"));
}

}  // namespace

Value checked_conditions(const Session& session, const Value& input) {
  constexpr std::size_t max_conditions = 100;
  const Value& source = input["conditions"].is_object() ? input["conditions"] : input;
  Value conditions = Value::object();
  for (const char* name : {"all", "any"}) {
    if (source[name].size() > max_conditions) throw invalid_attribute(name, "at most 100 conditions");
    std::vector<Value> checked;
    for (const Value& condition : as_list(source[name], name)) checked.push_back(checked_condition(session, condition));
    conditions = conditions.with(name, Value::list(std::move(checked)));
  }
  if (std::ranges::none_of(conditions["all"].items(),
                           [](const Value& each) { return is_listed(each["field"].text(), anchors); })) {
    throw invalid_record("base",
                         "View must test for at least one of the following ticket properties in the ALL conditions "
                         "section: Status, Type, Group, Assignee or Requester");
  }
  return conditions;
}

Wanted matcher_of(const Session& session, const Value& conditions) {
  return [&session, conditions](const Value& ticket) {
    const auto is_met = [&](const Value& condition) {
      return holds(session, condition, ticket) !=
             is_listed(condition["operator"].text(), "is_not not_includes not_present");
    };
    return std::ranges::all_of(conditions["all"].items(), is_met) &&
           (conditions["any"].size() == 0 || std::ranges::any_of(conditions["any"].items(), is_met));
  };
}

}  // namespace sandlot::zendesk
