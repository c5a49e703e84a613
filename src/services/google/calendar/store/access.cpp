#include "services/google/calendar/store/access.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "services/google/calendar/store/collections.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/core/records.hpp"

namespace sandlot::google::calendar {
namespace {

const std::vector<std::string_view>& all_role_names() {
  static const auto names = split(role_names, ' ');
  return names;
}

Role role_by_rule(const World& world, std::string_view calendar, std::string_view rule) {
  return role_named(world.find(rules(), key_in(calendar, rule))["role"].text());
}

bool is_confined_to_own_calendars(const Actor& actor) {
  return std::ranges::none_of(actor.scopes.items(), [](const Value& scope) {
    return scope.text().starts_with("calendar") && scope != "calendar.app.created";
  });
}

/// The most that the token's scopes allow on a calendar's events.
Role allowed_by_scopes(const Context& context, const Opened& opened, bool writes) {
  const auto has = [&](std::string_view scope) {
    return has_scope(context.actor, scope) || (!writes && has_scope(context.actor, fmt::format("{}.readonly", scope)));
  };
  if (has("calendar") || has("calendar.events") || (has("calendar.events.owned") && opened.role == Role::owner) ||
      (has("calendar.app.created") && opened.calendar["by_agent"].is_true())) {
    return Role::owner;
  }
  if (writes) return Role::none;
  const Role as_public = role_by_rule(context.tx.world(), opened.id, "default");
  return std::max(has("calendar.events.public") ? as_public : Role::none,
                  has("calendar.events.freebusy") ? Role::free_busy_reader : Role::none);
}

}  // namespace

std::string_view name_of(Role role) { return all_role_names()[static_cast<std::size_t>(role)]; }

Role role_named(std::string_view name) {
  const auto found = std::ranges::find(all_role_names(), name);
  return found != all_role_names().end() ? static_cast<Role>(found - all_role_names().begin()) : Role::none;
}

Role role_of(const World& world, std::string_view calendar, std::string_view email) {
  return std::max({role_by_rule(world, calendar, fmt::format("user:{}", email)),
                   role_by_rule(world, calendar, fmt::format("domain:{}", email.substr(email.rfind('@') + 1))),
                   role_by_rule(world, calendar, "default")});
}

std::optional<Opened> find_calendar(const Context& context, std::string_view id) {
  Opened opened{.user = caller(context)};
  opened.id = id == "primary" ? opened.user.email : to_lower(id);
  opened.calendar = context.tx.find(calendars(), opened.id);
  opened.role = role_of(context.tx.world(), opened.id, opened.user.email);
  if (opened.calendar.is_null() || opened.role == Role::none) return {};
  if (is_confined_to_own_calendars(context.actor) && !opened.calendar["by_agent"].is_true()) return {};
  return opened;
}

Opened open_calendar(const Context& context, Role needed, std::string_view argument) {
  auto opened = find_calendar(context, context.args[argument].text());
  if (!opened) throw not_found("Not Found");
  if (opened->role < needed) {
    throw failure(403, "requiredAccessLevel",
                  fmt::format("You need to have {} access to this calendar.", name_of(needed)), "calendar");
  }
  return std::move(*opened);
}

Opened open_events(const Context& context, Role needed, std::string_view argument) {
  Opened opened = open_calendar(context, needed, argument);
  opened.role = std::min(opened.role, allowed_by_scopes(context, opened, needed >= Role::writer));
  if (opened.role < needed) throw not_found("Not Found");
  return opened;
}

bool is_outsider(const World& world, std::string_view email) {
  return is_external(world, email) && world.find(calendars(), email)["is_primary"] != false;
}

}  // namespace sandlot::google::calendar
