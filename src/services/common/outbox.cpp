#include "services/common/outbox.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/text.hpp"
#include "services/common/uuid.hpp"

namespace sandlot {
namespace {

/// The other keys are the places of a call's events. The next call writes over them, so the collection stays small.
constexpr std::string_view settings_key = "settings";

std::string_view kind_of(std::string_view type) { return type.substr(0, type.find('.')); }

bool is_subscribed(const World& world, const Collection& outbox, std::string_view type) {
  const Value events = world.find(outbox, settings_key)["events"];
  return events.is_null() || events.contains(type) || events.contains(kind_of(type));
}

Value parse_events(const Node& events, std::span<const std::string> types) {
  std::vector<std::string> choices;
  for (const std::string& type : types) {
    if (std::ranges::find(choices, kind_of(type)) == choices.end()) choices.emplace_back(kind_of(type));
  }
  for (const std::string& type : types) {
    if (type != kind_of(type)) choices.push_back(type);
  }
  std::vector<Value> chosen;
  for (const Node& event : events.one_or_more()) chosen.emplace_back(choices[event.choice("event", choices)]);
  return Value::list(std::move(chosen));
}

std::string event_id(const World& world, const Entry& entry, const Change& change) {
  return uuid_of(
      fmt::format("{} {} {} {}", world.blueprint().seed, change.collection->name, entry.seq, change.key.text()), '8');
}

std::string effect_name(const Collection& outbox, std::string_view type) {
  return fmt::format("{}.event.{}", outbox.service_name(), type);
}

std::string spell(Miss miss) {
  if (miss == Miss::timeout) return "timed_out";
  return miss == Miss::unreachable ? "connection_failed" : "invalid_response";
}

}  // namespace

Collection outbox_collection(std::string_view service) {
  return {.name = fmt::format("{}.outbox", service), .hidden = true};
}

void seed_webhook(Transaction& tx, const Collection& outbox, const Node& webhook, std::span<const std::string> types) {
  if (!webhook) return;
  webhook.allow_keys({"events", "url"});
  const Node url = webhook["url"];
  if (url && !url.text().starts_with("http://")) {
    url.fail("`url` must start with http://",
             fmt::format("for example http://127.0.0.1:3000/{}/events", outbox.service_name()));
  }
  const Value events = webhook["events"] ? parse_events(webhook["events"], types) : Value();
  tx.put(outbox, settings_key, Value::object({{"url", url.text_or("")}, {"events", events}}));
}

void emit(Transaction& tx, const Collection& outbox, std::string_view type, Value note) {
  if (!is_subscribed(tx.world(), outbox, type)) return;
  const auto is_event = [&](const Change& change) { return change.collection == &outbox; };
  const auto last = std::find_if(tx.changes().rbegin(), tx.changes().rend(), is_event);
  const std::int64_t place = last == tx.changes().rend() ? 0 : parse_decimal(last->key.text()).value_or(0) + 1;
  // The call's number makes it a change even if the last call said the same.
  tx.put(outbox, std::to_string(place),
         Value::object({{"seq", tx.world().last_seq() + 1}, {"type", type}, {"note", std::move(note)}}),
         Authorship::derived);
}

Outbound outbound_of(const Collection& outbox, std::span<const std::string> types,
                     std::function<Value(const Emitted&)> payload) {
  Outbound outbound;
  outbound.effects = [&outbox, payload = std::move(payload)](const World& world, const Entry& entry) {
    std::vector<Effect> effects;
    for (const Change& change : entry.changes) {
      if (change.collection != &outbox) continue;
      const Value& type = change.after["type"];
      const std::string id = event_id(world, entry, change);
      Value body = payload({world, entry, type.text(), change.after["note"], id});
      if (body.is_null()) continue;
      effects.push_back({.name = effect_name(outbox, type.text()),
                         .payload = std::move(body),
                         .id = id,
                         .form = type,
                         .is_event = true});
    }
    return effects;
  };
  for (const std::string& type : types) outbound.event_names.push_back(effect_name(outbox, type));
  outbound.url = [&outbox](const World& world) { return world.find(outbox, settings_key)["url"].string(); };
  outbound.time_to_acknowledge = std::chrono::seconds(10);
  outbound.spell = spell;
  return outbound;
}

}  // namespace sandlot
