#include "services/openapi/crud/filling.hpp"

#include <algorithm>
#include <charconv>

#include "base/percent.hpp"
#include "services/openapi/crud/store.hpp"
#include "services/openapi/infer/words.hpp"
#include "world/call.hpp"

namespace sandlot::openapi::inferred {

/// For each variant of a resource's item, the fields that the server fills.
struct Fillings {
  /// How one field is filled.
  struct Filler {
    enum class Way : std::uint8_t { constant, created, updated, url, links, id, invented };

    const schema::Property* property = nullptr;
    Way way = Way::invented;
    Value constant;
  };

  struct Variant {
    Properties fields;
    std::vector<Filler> fillers;
  };
  std::vector<Variant> variants;
};

namespace {

using schema::Outline;
using schema::Property;
using schema::Schema;
using schema::Type;
using Filler = Fillings::Filler;
using Way = Filler::Way;

/// Keeps an item's other integer ids apart from its number, so that a client that confuses them is found out.
constexpr std::int64_t other_id_offset = 1000;

std::optional<Way> time_way(const Property& property) {
  const Outline& outline = property.schema.outline();
  if (outline.type == Type::boolean || !may_be_scalar(property.schema) || !outline.choices.empty()) return {};
  auto parts = words::of(property.name);
  const std::size_t fillers = std::erase_if(parts, [](const std::string& word) {
    return words::among(word, {"at", "on", "date", "time", "datetime", "timestamp", "ts", "utc", "gmt", "last", "ms"});
  });
  if (parts.size() != 1 || (fillers == 0 && !parts[0].ends_with("ed"))) return {};
  if (words::among(parts[0], {"created", "create", "creation", "inserted"})) return Way::created;
  if (words::among(parts[0], {"updated", "update", "modified", "modification", "lastmodified"})) return Way::updated;
  return {};
}

Value time_as(const Property& property, Time now) {
  const Outline& outline = property.schema.outline();
  const Value& example = outline.keywords["example"];
  const std::string_view format = outline.keywords["format"].text();
  if (outline.type == Type::integer || outline.type == Type::number) {
    const bool in_millis = example.number() > 1e11 || property.name.ends_with("_ms") ||
                           outline.keywords["description"].text().find("illisecond") != std::string_view::npos;
    return in_millis ? unix_micros(now) / 1000 : unix_seconds(now);
  }
  const bool is_plain = format == "date-time" || (format.empty() && outline.keywords["pattern"].is_null());
  if (is_plain && outline.variants.empty()) return format_time(now);
  return schema::invent(property.schema, {.now = now, .field = property.name});
}

/// What a field that only the server writes starts as, though a reply need not have it.
std::optional<Value> resting_value(const Property& property) {
  const Outline& outline = property.schema.outline();
  const std::string name = words::bare(property.name);
  if (!outline.choices.empty() && words::among(name, {"status", "state"})) return outline.choices.front();
  // Validators differ on a null beside `enum`, `$ref` or variants, so only a plain field gets one.
  const bool is_plain = outline.choices.empty() && outline.variants.empty() && outline.name.empty();
  if (outline.nullable && is_plain && outline.type == Type::string) return Value();
  if (outline.type == Type::array) return Value::list();
  if (outline.type == Type::boolean) return Value(words::among(name, {"active", "isactive", "enabled", "isenabled"}));
  if (outline.type == Type::integer && name.ends_with("count")) return Value(0);
  return {};
}

std::optional<Way> link_way(const Property& property) {
  const bool is_url =
      words::among(words::bare(property.name), {"self", "url", "uri", "href", "selfurl", "selflink", "resourceuri"});
  if (is_url && property.schema.outline().type == Type::string) return Way::url;
  return self_link(property, "/").is_null() ? std::nullopt : std::optional(Way::links);
}

std::optional<Filler> filler_for(const Resource& resource, const Property& property) {
  const Traits& traits = *resource.traits;
  const Outline& outline = property.schema.outline();
  // A made-up value in a link would put the record under a parent that nobody named.
  const bool is_link =
      property.name == resource.parent_field || std::ranges::count(traits.scope(), property.name, &Link::field) > 0;
  if (outline.write_only || is_link) return {};
  if (const auto way = time_way(property)) return Filler{&property, *way};
  const auto constant = [&](const Value* value) -> std::optional<Filler> {
    if (value == nullptr || !schema::fits(property.schema, *value, schema::Direction::response)) return {};
    return Filler{&property, Way::constant, *value};
  };
  const Property* written = spelt_like(traits.creatable, property.name);
  if (auto fixed = constant(written != nullptr ? written->schema.outline().keywords.find("default") : nullptr))
    return fixed;
  if (auto fixed = constant(outline.keywords.find("default"))) return fixed;
  const std::string name = words::bare(property.name);
  const bool is_own = !traits.writable.contains(property.name);
  if (is_own && outline.type == Type::boolean && words::among(name, {"success", "ok"}))
    return Filler{&property, Way::constant, true};
  const bool names_kind = words::among(name, {"object", "type", "kind", "resourcetype"});
  if (outline.choices.size() == 1 && (property.required || names_kind)) return constant(&outline.choices.front());
  if (is_own && names_kind && words::bare(outline.keywords["example"].text()) == words::bare(traits.noun)) {
    if (auto fixed = constant(outline.keywords.find("example"))) return fixed;
  }
  const bool is_id = (is_own && words::is_id(name)) ||
                     (std::ranges::count(traits.aliases, property.name) > 0 && (is_own || words::is_id(name)));
  if (is_id && may_be_scalar(property.schema)) return Filler{&property, Way::id};
  if (const auto way = link_way(property); way && is_own && !traits.item_path.empty()) return Filler{&property, *way};
  if (property.required) return Filler{&property, Way::invented};
  const auto resting = is_own ? resting_value(property) : std::nullopt;
  return resting ? constant(&*resting) : std::nullopt;
}

void add_variants(const Resource& resource, const Schema& item, int depth, Fillings& fillings) {
  const auto& variants = item.outline().variants;
  if (!variants.empty() && depth < 3) {
    for (const Schema& variant : variants) add_variants(resource, variant, depth + 1, fillings);
    return;
  }
  const bool has_attributes = resource.traits->shown.has_attributes && item.outline().property("attributes") != nullptr;
  Fillings::Variant& variant = fillings.variants.emplace_back(
      Fillings::Variant{Envelope{.item = item, .has_attributes = has_attributes}.fields(), {}});
  for (const Property* property : variant.fields) {
    if (auto filler = filler_for(resource, *property)) variant.fillers.push_back(*std::move(filler));
  }
}

/// Those of the variant that has the most of these fields, and contradicts the fewest.
const std::vector<Filler>& fillers_of(const Resource& resource, const Value& fields) {
  const auto& variants = resource.traits->fillings
                             .get([&] {
                               Fillings fillings;
                               add_variants(resource, resource.traits->shown.item, 0, fillings);
                               return fillings;
                             })
                             .variants;
  if (variants.size() == 1) return variants.front().fillers;
  return std::ranges::max_element(variants, {},
                                  [&](const Fillings::Variant& variant) {
                                    int score = variant.fields.empty() ? -1000 : 0;
                                    for (const Property* property : variant.fields) {
                                      const Value* value = fields.find(property->name);
                                      const auto& choices = property->schema.outline().choices;
                                      if (value != nullptr)
                                        score += choices.empty() || std::ranges::count(choices, *value) > 0 ? 1 : -20;
                                    }
                                    return score;
                                  })
      ->fillers;
}

}  // namespace

schema::Invention invention_for(const World& world, const Resource& resource, std::int64_t nth, Time now) {
  const std::uint64_t seed = static_cast<std::uint64_t>(world.blueprint().seed) ^ resource.traits->salt;
  return {.seed = seed + static_cast<std::uint64_t>(nth) * 0x9e3779b97f4a7c15U, .now = now, .subject = resource.name};
}

Value typed_as(const Schema& schema, const Value& id) {
  const Type type = schema.outline().type;
  if (type == Type::string && id.is_number()) return id.number_text();
  if ((type != Type::integer && type != Type::number) || !id.is_string()) return id;
  const std::string_view text = id.text();
  std::int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return std::to_string(number) == text ? Value(number) : id;
}

Value new_id(const World& world, const Resource& resource, std::int64_t nth) {
  const Traits& traits = *resource.traits;
  schema::Invention invention = invention_for(world, resource, 0, world.now());
  invention.field = resource.id_field;
  Value id = schema::invent_id(traits.id_schema, invention, nth);
  const auto fits_paths = [&](const Value& one) {
    return std::ranges::all_of(traits.id_parameters,
                               [&](const Schema& slot) { return schema::fits(slot, typed_as(slot, one)); });
  };
  if (fits_paths(id)) return id;
  for (const Schema& slot : traits.id_parameters) {
    Value other = typed_as(traits.id_schema, schema::invent_id(slot, invention, nth));
    if (fits_paths(other) && schema::fits(traits.id_schema, other)) return other;
  }
  // The schemas contradict each other. What counts most is that the item can be read.
  const Schema& own = traits.id_parameters.front();
  return !traits.aliases.empty() || schema::fits(own, typed_as(own, id)) ? id : schema::invent_id(own, invention, nth);
}

Value filled(const World& world, const Resource& resource, const Value& fields, std::int64_t nth, Time now) {
  const std::vector<Filler>& fillers = fillers_of(resource, fields);
  std::vector<Member> members;
  members.reserve(fields.size() + fillers.size());
  members.assign(fields.members().begin(), fields.members().end());
  for (const auto& [property, way, constant] : fillers) {
    if (fields.find(property->name) != nullptr) continue;
    schema::Invention invention = invention_for(world, resource, way == Way::id ? 0 : nth, now);
    invention.field = property->name;
    Value value = constant;
    if (way == Way::created || way == Way::updated) value = time_as(*property, now);
    if (way == Way::id) value = schema::invent_id(property->schema, invention, nth + other_id_offset);
    if (way == Way::url || way == Way::links) {
      const std::string url = url_of(resource, fields);
      if (!url.empty()) value = way == Way::url ? Value(url) : self_link(*property, url);
    }
    if (value.is_null() && way != Way::constant) {
      if (!property->required) continue;
      value = schema::invent(property->schema, invention);
    }
    const auto [first, last] = resource.traits->spellings.equal_range(property->name);
    for (auto other = first; other != last; ++other) members.push_back({other->second, value});
    members.push_back({property->name, std::move(value)});
  }
  return Value::object(std::move(members));
}

Value touched(const Resource& resource, const Value& fields, Time now) {
  Value next = fields;
  for (const Filler& filler : fillers_of(resource, fields)) {
    if (filler.way == Way::updated) next = next.with(filler.property->name, time_as(*filler.property, now));
  }
  return next;
}

bool is_servers(const Resource& resource, const Value& fields, std::string_view name) {
  return std::ranges::any_of(fillers_of(resource, fields), [&](const Filler& filler) {
    if (filler.property->name != name || filler.way == Way::constant || filler.way == Way::invented) return false;
    return filler.way != Way::url || fields[name].text().starts_with(base_url_placeholder);
  });
}

std::string root_url(const Resource& resource) {
  return std::string(base_url_placeholder).append("/").append(resource.collection.service_name());
}

std::string fill_path(std::string_view path, std::span<const Value> values) {
  std::string out;
  for (std::size_t open = path.find('{'); open != std::string_view::npos; open = path.find('{')) {
    // What follows the last value can only be a format.
    const std::string text = values.empty() ? "json" : store::id_text(values.front());
    if (text.empty()) return {};
    if (!values.empty()) values = values.subspan(1);
    out.append(path.substr(0, open)).append(percent_encode(text));
    path.remove_prefix(std::min(path.find('}', open), path.size() - 1) + 1);
  }
  return out.append(path.substr(0, path.find_first_of("#?")));
}

std::string url_of(const Resource& resource, const Value& fields) {
  std::vector<Value> values = store::scope_of(resource, fields);
  if (!resource.is_singleton) values.push_back(fields[resource.id_field]);
  const std::string path = fill_path(resource.traits->item_path, values);
  return path.empty() ? path : root_url(resource) + path;
}

Value self_link(const Property& links, const std::string& url) {
  const Property* self = words::bare(links.name) == "links" ? links.schema.outline().property("self") : nullptr;
  if (self == nullptr) {
    const Outline& outline = links.schema.outline();
    if (links.name != "_links" || outline.type == Type::array || !outline.properties.empty()) return {};
  } else if (may_be_scalar(self->schema)) {
    return Value::object({{"self", url}});
  }
  return Value::object({{"self", Value::object({{"href", url}})}});
}

}  // namespace sandlot::openapi::inferred
