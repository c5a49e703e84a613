#include "services/openapi/samples.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <tuple>

#include "base/percent.hpp"
#include "base/text.hpp"
#include "schema/example.hpp"
#include "services/openapi/infer/words.hpp"
#include "services/openapi/section/fields.hpp"
#include "services/openapi/wire/arguments.hpp"
#include "value/json.hpp"
#include "value/plain_text.hpp"

namespace sandlot::openapi {
namespace {

namespace words = inferred::words;

constexpr std::int64_t longest_label = 100;
constexpr std::int64_t shortest_label = 10;
constexpr auto best_labels = std::to_array<std::string_view>(
    {"name", "title", "subject", "summary", "displayname", "friendlyname", "label", "fullname", "firstname",
     "description", "text", "body", "content", "message", "note", "notes", "comment", "memo"});

schema::Invention invention(std::string_view field = {}) {
  return {.seed = 1,
          .now = Time(std::chrono::sys_days(std::chrono::year(2026) / 1 / 1)),
          .style = schema::Invention::Style::lifelike,
          .direction = schema::Direction::request,
          .field = field};
}

bool is_free_text(const schema::Property& property, const Resource& resource) {
  const schema::Outline& outline = property.schema.outline();
  const Value& most = outline.keywords["maxLength"];
  const auto parts = words::of(property.name);
  return outline.type == schema::Type::string && outline.choices.empty() && !outline.write_only &&
         outline.keywords["format"].is_null() && outline.keywords["pattern"].is_null() &&
         (most.is_null() || most.integer() >= longest_label) &&
         outline.keywords["minLength"].integer() <= shortest_label && !parts.empty() && !words::is_id(parts.back()) &&
         !words::among(parts.back(), {"url", "uri", "password", "secret", "token"}) &&
         !inferred::is_reserved(property.name) && !resource.traits->unshown.contains(property.name);
}

/// Without the optional properties, but for those along `kept`.
Value required_part(const schema::Schema& schema, const Value& value, std::span<const std::string> kept) {
  if (!value.is_object()) return value;
  const inferred::Properties properties = inferred::properties_of(schema);
  Value part = Value::object();
  for (const auto& [key, member] : value.members()) {
    const schema::Property* property = inferred::named(properties, key.text());
    const bool is_kept = !kept.empty() && key.text() == kept.front();
    if (property == nullptr || property->schema.outline().read_only || (!property->required && !is_kept)) continue;
    part = part.with(key.text(), required_part(property->schema, member, kept.subspan(is_kept ? 1 : kept.size())));
  }
  return part;
}

/// A number is one that, should it be for paging, hides no record.
Value sample_value(const Slot& slot) {
  const schema::Outline& outline = slot.schema.outline();
  if (!outline.choices.empty()) return schema::invent(slot.schema, invention(slot.name));
  const bool is_number = outline.type == schema::Type::integer || outline.type == schema::Type::number;
  if (slot.place == Place::query && is_number) {
    const std::string name = words::bare(slot.name);
    const int number = words::among(name, {"offset", "skip", "start", "startat"}) ? 0 : name == "page" ? 1 : 100;
    return schema::conform(slot.schema, number, invention(slot.name));
  }
  const bool is_word = outline.type == schema::Type::string && outline.keywords["format"].is_null();
  return is_word || slot.place == Place::path ? sample_id(slot.schema, 1)
                                              : schema::invent(slot.schema, invention(slot.name));
}

std::string in_url(const Value& value) {
  return value == id_blank ? value.string() : percent_encode(plain_text(value));
}

/// A list has commas between its items.
std::string joined(const Slot& slot, const Value& value, std::string (*spell)(const Value&)) {
  if (!value.is_list() || slot.style == "json") return spell(value);
  std::vector<std::string> items;
  for (const Value& item : value.items()) items.push_back(spell(item));
  return join(items, ",");
}

void add_to_query(std::vector<std::string>& query, const Slot& slot, const Value& value) {
  if (value.is_object() && slot.style != "json") {
    for (const auto& [key, member] : value.members()) {
      const std::string name = slot.style == "deepObject" ? slot.name + "[" + key.string() + "]" : key.string();
      query.push_back(percent_encode(name) + "=" + in_url(member));
    }
  } else if (value.is_list() && slot.explode && slot.style != "json") {
    for (const Value& item : value.items()) query.push_back(percent_encode(slot.name) + "=" + in_url(item));
  } else {
    query.push_back(percent_encode(slot.name) + "=" + joined(slot, value, in_url));
  }
}

/// The keys from a body to the item's fields.
std::vector<std::string> way_to_fields(const inferred::Envelope& envelope) {
  std::vector<std::string> path = envelope.steps;
  if (envelope.has_attributes) path.emplace_back("attributes");
  return path;
}

}  // namespace

const inferred::Plan& Site::plan() const {
  static const inferred::Plan none;
  return role->plan ? *role->plan : none;
}

std::span<const inferred::Link> Site::links() const {
  if (plan().mount == nullptr) return {};
  return plan().mount->links;
}

std::string shown_name(const schema::Property& property, const Resource& resource) {
  const inferred::Properties shown = resource.traits->shown.fields();
  const schema::Property* twin = inferred::spelt_like(shown, property.name);
  return twin != nullptr ? twin->name : shown.empty() ? property.name : std::string();
}

std::ptrdiff_t label_rank(std::string_view name) {
  return std::ranges::find(best_labels, words::bare(name)) - best_labels.begin();
}

bool is_usual_label(std::string_view name) { return label_rank(name) < std::ssize(best_labels); }

const schema::Property* choose_label(inferred::Properties fields, const Resource& resource,
                                     schema::Direction direction) {
  std::erase_if(fields, [&](const schema::Property* field) {
    return !is_free_text(*field, resource) || shown_name(*field, resource).empty() ||
           (direction == schema::Direction::request && field->schema.outline().read_only);
  });
  const auto best = std::ranges::min_element(fields, {}, [&](const schema::Property* field) {
    return std::tuple(shown_name(*field, resource) == resource.id_field, label_rank(field->name), !field->required);
  });
  return best == fields.end() ? nullptr : *best;
}

Value sample_id(const schema::Schema& schema, std::int64_t serial) {
  return schema::invent_id(schema, invention(), serial);
}

Value sample_field(const schema::Property& property) {
  return schema::invent(property.schema, invention(property.name));
}

std::vector<Value> sample_scope(const Site& site) {
  std::vector<Value> scope;
  for (const std::string& name : site.plan().parameters) {
    const auto slot = std::ranges::find(site.endpoint->slots, name, &Slot::name);
    scope.push_back(slot == site.endpoint->slots.end() ? Value("1") : sample_value(*slot));
  }
  return scope;
}

Value sample_body(const Site& site, Fullness fullness) {
  const schema::Schema schema = inferred::request_body(*site.endpoint);
  const Value whole = schema::invent(schema, invention());
  const Value part =
      fullness == Fullness::all ? whole : required_part(schema, whole, way_to_fields(site.plan().request));
  return schema::conform(schema, part, invention());
}

Value with_field(const Site& site, const Value& body, const std::string& name, const Value& value) {
  const inferred::Envelope& envelope = site.plan().request;
  std::vector<std::string> path = name == "id" ? envelope.steps : way_to_fields(envelope);
  path.push_back(name);
  return section::with_path(Value::object().with(body), path, value);
}

SampleRequest sample_request(const Site& site, std::span<const Value> scope, const Value& key, const Value& body) {
  const Endpoint& endpoint = *site.endpoint;
  const inferred::Plan& plan = site.plan();
  const wire::ArgumentNames names(endpoint);
  SampleRequest request{.endpoint = &endpoint,
                        .target = endpoint.path,
                        .headers = Value::object(),
                        .body = body,
                        .args = Value::object()};
  std::vector<std::string> query;
  std::vector<std::string> cookies;
  for (std::size_t at = 0; at < endpoint.slots.size(); ++at) {
    const Slot& slot = endpoint.slots[at];
    const bool is_key = !key.is_null() && slot.name == plan.key_name;
    if (!(slot.required || is_key) || names.name_of_slot(at).empty()) continue;
    Value value = is_key ? key : sample_value(slot);
    const auto link = static_cast<std::size_t>(std::ranges::find(plan.parameters, slot.name) - plan.parameters.begin());
    if (slot.place == Place::path && link < scope.size()) value = scope[link];
    request.args = request.args.with(names.name_of_slot(at), value);
    if (slot.place == Place::path)
      request.target = replace_all(request.target, "{" + slot.name + "}", joined(slot, value, in_url));
    if (slot.place == Place::query) add_to_query(query, slot, value);
    if (slot.place == Place::header) request.headers = request.headers.with(slot.name, joined(slot, value, plain_text));
    if (slot.place == Place::cookie) cookies.push_back(slot.name + "=" + joined(slot, value, in_url));
  }
  if (!query.empty()) request.target += "?" + join(query, "&");
  if (!cookies.empty()) request.headers = request.headers.with("Cookie", join(cookies, "; "));
  if (!body.is_null()) request.args = request.args.with(names.name_of_body(), body);
  return request;
}

bool may_write(const Site& site) {
  const Action action = site.role->action;
  return action != Action::list && action != Action::read && !is_listed(site.endpoint->method, "GET HEAD OPTIONS");
}

}  // namespace sandlot::openapi
