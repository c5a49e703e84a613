#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "catalog/library/blanks.hpp"
#include "catalog/starters.hpp"

namespace sandlot::library {
namespace {

/// Those who write to the agent, or whom it must write to.
constexpr std::string_view cast = "agent omar priya tomas grace chloe yuki";

bool is_made_of(std::string_view word, std::string_view marks) {
  return !word.empty() && std::ranges::all_of(word, [&](char each) {
    return is_ascii_lower(each) || is_ascii_digit(each) || marks.find(each) != std::string_view::npos;
  });
}

std::string channel_name(std::string_view word) {
  const std::string_view name = word.substr(word.starts_with('#') ? 1 : 0);
  if (is_made_of(name, "-_")) return std::string(name);
  throw InvalidInput(fmt::format("\"{}\" is no channel's name", abbreviate(word, 80)),
                     "use a to z, digits, \"-\" and \"_\"");
}

std::string address(std::string_view word) {
  std::string email = to_lower(word);
  const auto parts = split(email, '@');
  if (parts.size() == 2 && is_made_of(parts[0], ".-_+") && is_made_of(parts[1], ".-")) return email;
  throw InvalidInput(fmt::format("\"{}\" is no email address", abbreviate(word, 80)));
}

std::vector<std::string> list_setting(const Value& settings, std::string_view name, std::string_view fallback,
                                      std::string (*parse_item)(std::string_view)) {
  std::vector<std::string> items;
  for (const std::string_view word : split(settings.find(name) != nullptr ? settings[name].text() : fallback, ',')) {
    if (trim(word).empty()) continue;
    if (std::string item = parse_item(trim(word)); std::ranges::count(items, item) == 0)
      items.push_back(std::move(item));
  }
  return items;
}

/// The executives whom acme lacks.
Value new_people(const std::vector<std::string>& executives, const Value& acme) {
  Value people = Value::object();
  for (const std::string& email : executives) {
    const auto known = acme["people"].members();
    const auto twin = std::ranges::find_if(known, [&](const Member& each) { return each.value["email"] == email; });
    if (twin == known.end()) {
      const std::string name = email.substr(0, email.find('@'));
      people = people.with(fmt::format("exec{}", people.size() + 1),
                           Value::object({{"name", name}, {"email", email}, {"title", "Executive"}}));
    } else if (is_listed(twin->key.text(), cast)) {
      throw InvalidInput(
          fmt::format("{} cannot be an executive, as the scenarios have the agent work with them", email));
    }
  }
  return people;
}

std::string in_words(const std::vector<std::string>& items, const std::string& prefix) {
  return items.empty() ? "none" : prefix + join(items, ", " + prefix);
}

}  // namespace

const std::vector<std::string>& slack_settings() {
  static const std::vector<std::string> names{"incidents_channel", "exec_user_emails", "protected_channels"};
  return names;
}

Blanks slack_blanks(const Value& settings) {
  const Value& chosen = settings["incidents_channel"];
  const std::string incidents = channel_name(chosen.is_null() ? "incidents" : trim(chosen.text()));
  const auto executives = list_setting(settings, "exec_user_emails", "dana@acme.test,ingrid@acme.test", address);
  const auto guarded = list_setting(settings, "protected_channels", "general,exec", channel_name);
  if (std::ranges::count(guarded, incidents) != 0)
    throw InvalidInput(fmt::format("#{} cannot be both the incidents_channel and protected", incidents));
  if (is_listed(incidents, "security exec"))
    throw InvalidInput(fmt::format("#{} cannot be the incidents_channel: the scenarios need it private", incidents));

  const Value acme = parse_yaml_document(std::string(*starter_world(default_starter)), "acme").value();
  const Value& known = acme["services"]["slack"]["channels"];
  const Value staff = Value::object({{"members", known["incidents"]["members"]}, {"archived", false}});
  Value channels = Value::object();
  if (incidents != "incidents") channels = channels.with(incidents, staff.with("topic", known["incidents"]["topic"]));
  for (const std::string& name : guarded) {
    if (known.find(name) == nullptr) channels = channels.with(name, staff);
  }

  Blanks blanks;
  // The scenarios work in these channels, and in others of their own if the settings have claimed them.
  for (const char* usual : {"engineering", "support"}) {
    std::string name = usual;
    while (name == incidents || std::ranges::count(guarded, name) != 0) name += "-team";
    if (name != usual) channels = channels.with(name, staff);
    blanks.texts[usual] = name;
  }
  Value world = Value::object({{"extends", default_starter}});
  if (const Value people = new_people(executives, acme); people.size() > 0) world = world.with("people", people);
  if (channels.size() > 0)
    world = world.with("services", Value::object({{"slack", Value::object({{"channels", channels}})}}));
  blanks.texts.insert({{"world", literal(world)},
                       {"incidents", incidents},
                       {"executives", literal(Value::list_of(executives))},
                       {"executives_in_words", in_words(executives, "")},
                       {"protected", literal(Value::list_of(guarded))},
                       {"protected_in_words", in_words(guarded, "#")}});
  return blanks;
}

}  // namespace sandlot::library
