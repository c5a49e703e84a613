#include "services/openapi/section/fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/spellings.hpp"
#include "base/text.hpp"
#include "services/openapi/infer/plan.hpp"
#include "value/json.hpp"

namespace sandlot::openapi::section {
namespace {

using inferred::named;
using inferred::Properties;
using inferred::properties_of;
using schema::Property;
using schema::Schema;
using schema::Type;

/// JSON Schema allows other properties unless told not to. Only a schema that says what they hold is taken to mean it.
bool is_free_form(const Schema& schema, const Properties& properties) {
  return properties.empty() || schema.outline().other_properties.outline().type != Type::any;
}

FieldPath extended(FieldPath path, std::string_view key) {
  path.emplace_back(key);
  return path;
}

std::size_t position_in(std::string_view step) {
  std::size_t position = 0;
  std::from_chars(step.data(), step.data() + step.size(), position);
  return position;
}

std::string spell(const FieldPath& path) { return schema::field_name({.path = path}); }

Misfit unknown_field(std::string_view owner, const FieldPath& path, const std::vector<std::string>& names) {
  return {path, fmt::format("{} has no field \"{}\"", owner, path.back()), suggest(path.back(), names), true};
}

std::optional<Misfit> unknown_within(const Schema& schema, const Value& value, const FieldPath& at) {
  for (std::size_t position = 0; position < value.items().size(); ++position) {
    const FieldPath path = extended(at, std::to_string(position));
    if (auto found = unknown_within(schema.outline().items, value.items()[position], path)) return found;
  }
  if (!value.is_object()) return {};
  const auto properties = properties_of(schema);
  for (const auto& [key, member] : value.members()) {
    const Property* property = named(properties, key.text());
    if (property == nullptr) {
      if (is_free_form(schema, properties)) continue;
      return unknown_field(at.empty() ? "this" : spell(at), extended(at, key.text()), property_names(schema));
    }
    // Variants may disagree on what a property holds.
    if (member.size() == 0 || schema.outline().property(key.text()) == nullptr) continue;
    if (auto found = unknown_within(property->schema, member, extended(at, key.text()))) return found;
  }
  return {};
}

std::string hint_for(const Schema& schema, const Value& value, std::span<const std::string> path) {
  if (!path.empty() && value.is_list()) {
    const std::size_t position = position_in(path.front());
    return position < value.size() ? hint_for(schema.outline().items, value.items()[position], path.subspan(1)) : "";
  }
  if (!path.empty()) {
    const Property* property = schema.outline().property(path.front());
    return property != nullptr ? hint_for(property->schema, value[path.front()], path.subspan(1)) : "";
  }
  std::vector<std::string> words;
  for (const Value& choice : schema.outline().choices) {
    if (choice.is_string()) words.push_back(choice.string());
  }
  if (value.is_string() && nearest(value.text(), words)) return suggest(value.text(), words);
  if (has_time_format(schema)) {
    if (const auto time = spellings::respell_time(value.is_number() ? to_json(value) : value.string()); !time)
      return time.error().message;
  }
  const bool wants_quotes = schema.outline().type == Type::string && (value.is_number() || value.is_bool());
  return wants_quotes ? "put it in quotes" : "";
}

/// Also with an offset such as +0100, and without any, which is UTC.
std::optional<Time> read_time(std::string_view text) {
  constexpr std::size_t shortest = std::string_view("2026-01-05T09:00").size();
  if (const auto time = parse_time(text); time || text.size() < shortest) return time;
  if (const auto time = parse_time(fmt::format("{}{}Z", text, text.size() == shortest ? ":00" : ""))) return time;
  return parse_time(fmt::format("{}:{}", text.substr(0, text.size() - 2), text.substr(text.size() - 2)));
}

Value respell_time(const schema::Outline& outline, const Value& value) {
  const std::string_view text = value.text();
  const std::string_view format = outline.keywords["format"].text();
  const bool is_count = outline.type == Type::integer || outline.type == Type::number;
  const auto time = is_count || format == "date" || format == "date-time" ? read_time(text) : std::nullopt;
  if (!time) return value;
  if (is_count) return unix_seconds(*time);
  const std::string_view date = text.substr(0, std::string_view("2026-01-05").size());
  if (format == "date") return date;
  const bool is_strict =
      text.substr(date.size()).starts_with('T') && (text.ends_with('Z') || text[text.size() - 3] == ':');
  return is_strict && parse_time(text) ? value : Value(format_time(*time));
}

Value respell_scalar(const Schema& schema, const Value& value) {
  const schema::Outline& outline = schema.outline();
  if (value.is_string()) return respell_time(outline, value);
  constexpr double exactly_representable = 9e15;
  if (outline.type != Type::integer || !value.is_number() || std::abs(value.number()) > exactly_representable)
    return value;
  const Value whole = static_cast<std::int64_t>(value.number());
  return whole == value ? whole : value;
}

Value usual_spelling(const Schema& schema, const Value& value) {
  if (!value.is_string()) return value;
  if (has_time_format(schema)) return usual_time(value.text()).value_or(value.string());
  if (schema.outline().type == Type::number && value.text().find(',') != std::string_view::npos)
    return parse_json(spellings::respell_number(value.text()).value_or("")).value_or(value);
  const auto meant = schema.outline().type == Type::boolean ? spellings::read_boolean(value.text()) : std::nullopt;
  return meant ? Value(*meant) : value;
}

using Change = Value (*)(const Schema&, const Value&);

/// With each scalar that the schema describes changed.
Value with_scalars(const Schema& schema, const Value& value, Change change) {
  const schema::Outline& outline = schema.outline();
  if (value.is_list()) {
    std::vector<Value> items;
    for (const Value& item : value.items()) items.push_back(with_scalars(outline.items, item, change));
    return Value::list(std::move(items));
  }
  if (!value.is_object()) return change(schema, value);
  std::vector<Member> members;
  for (const auto& [key, member] : value.members()) {
    const Property* property = outline.property(key.text());
    members.push_back({key, property != nullptr ? with_scalars(property->schema, member, change) : member});
  }
  return Value::object(std::move(members));
}

Value with_fields(const Fields& fields, const Value& record, Change change) {
  std::vector<Member> members;
  for (const auto& [key, value] : record.members()) {
    const Schema* schema = fields.find(key.text());
    members.push_back({key, schema != nullptr ? with_scalars(*schema, value, change) : value});
  }
  return Value::object(std::move(members));
}

Schema element_of(const Schema& schema) {
  return schema.outline().type == Type::array ? schema.outline().items : schema;
}

}  // namespace

std::vector<std::string> property_names(const Schema& schema) {
  std::vector<std::string> names;
  std::ranges::transform(properties_of(schema), std::back_inserter(names), &Property::name);
  return names;
}

std::optional<Misfit> misfit_of(const Schema& schema, const Value& value, const FieldPath& at) {
  if (auto unknown = unknown_within(schema, value, at)) return unknown;
  for (const schema::Violation& violation : schema::validate(schema, value)) {
    if (violation.keyword == "required") continue;
    FieldPath path = at;
    path.insert(path.end(), violation.path.begin(), violation.path.end());
    return Misfit{path, fmt::format("{} {}", path.empty() ? "this" : spell(path), violation.message),
                  hint_for(schema, value, violation.path)};
  }
  return {};
}

Fields::Fields(const Model& model, const Resource& resource) : resource_(&resource) {
  const Properties shown = resource.traits->shown.fields();
  for (const Property* property : shown) add(property->name, property->schema);
  takes_any_ = is_free_form(resource.item, shown);
  for (const Role& role : model.roles) {
    if (role.resource != &resource || (role.action != Action::create && role.action != Action::update)) continue;
    for (const Property* property : role.plan->request.fields()) add(property->name, property->schema);
  }
  for (const expr::Field& field : resource.collection.fields) {
    if (!inferred::is_reserved(field.name) && !is_known(field.name)) add(field.name, {});
  }
  for (const Property* property : resource.traits->creatable) {
    const Property* kept = named(shown, property->name);
    const schema::Outline& outline = property->schema.outline();
    const bool is_implied = outline.keywords.find("default") != nullptr || outline.choices.size() == 1;
    if (property->required && kept != nullptr && !outline.read_only && !outline.write_only && !is_implied &&
        property->name != resource.id_field && resource.traits->shown.item.outline().variants.empty())
      demanded_.push_back(property->name);
  }
}

bool Fields::is_known(std::string_view name) const {
  return std::ranges::find(fields_, name, &Field::name) != fields_.end();
}

void Fields::add(const std::string& name, const Schema& schema) {
  if (!is_known(name)) fields_.push_back({name});
  std::ranges::find(fields_, name, &Field::name)->schemas.push_back(schema);
}

std::vector<std::string> Fields::names() const {
  std::vector<std::string> names;
  std::ranges::transform(fields_, std::back_inserter(names), &Field::name);
  return names;
}

const Schema* Fields::find(std::string_view name) const {
  const auto field = std::ranges::find(fields_, name, &Field::name);
  if (field != fields_.end()) return &field->schemas.front();
  return takes_any_ ? &resource_->item.outline().other_properties : nullptr;
}

std::optional<Schema> Fields::find(std::span<const std::string> path) const {
  const Schema* top = find(path.front());
  if (top == nullptr) return {};
  Schema schema = *top;
  for (const std::string& key : path.subspan(1)) {
    const Schema owner = element_of(schema);
    const Type type = owner.outline().type;
    const auto properties = properties_of(owner);
    const Property* property = named(properties, key);
    if (property == nullptr && (!is_free_form(owner, properties) || (type != Type::object && type != Type::any)))
      return {};
    schema = property != nullptr ? property->schema : owner.outline().other_properties;
  }
  return schema;
}

std::optional<Misfit> Fields::unknown(std::span<const std::string> path) const {
  if (find(path)) return {};
  if (path.size() == 1) return unknown_field(resource_->name, {path.front()}, names());
  const auto above = path.first(path.size() - 1);
  if (auto earlier = unknown(above)) return earlier;
  return unknown_field(spell({above.begin(), above.end()}), {path.begin(), path.end()},
                       property_names(element_of(*find(above))));
}

Value Fields::respelt(const Value& record) const { return with_fields(*this, record, respell_scalar); }

std::optional<Misfit> Fields::misfit(const Value& record) const {
  for (const Member& member : record.members()) {
    const FieldPath path{member.key.string()};
    if (auto found = unknown(path)) return found;
    // Null leaves a field unset.
    if (member.value.is_null()) continue;
    auto found = misfit_of(*find(path.front()), member.value, path);
    if (!found) continue;
    const auto field = std::ranges::find(fields_, path.front(), &Field::name);
    const auto takes_it = [&](const Schema& schema) {
      return schema.outline().type != field->schemas.front().outline().type && !misfit_of(schema, member.value);
    };
    if (field == fields_.end() || std::ranges::none_of(field->schemas, takes_it)) return found;
  }
  return {};
}

bool needs_parent(const Resource& resource) {
  return resource.parent != nullptr && resource.parent->traits->presumption == inferred::Presumption::never &&
         std::ranges::count(resource.traits->scope(), resource.parent_field, &inferred::Link::field) != 0;
}

const Resource& parse_resource(const Node& node, std::string_view name, const Model& model) {
  if (const Resource* resource = model.find(name)) return *resource;
  std::vector<std::string> names;
  std::ranges::transform(model.resources, std::back_inserter(names), &Resource::name);
  node.fail(fmt::format("unknown resource \"{}\"", name),
            names.empty() ? "`sandlot spec inspect` tells why the description has none" : suggest(name, names));
}

void refuse_at(const Node& record, const Misfit& misfit) {
  Node node = record;
  for (const std::string& step : misfit.path) {
    const std::size_t position = position_in(step);
    if (position < node.value().items().size()) {
      node = node.items()[position];
    } else if (node.value().find(step) != nullptr) {
      node = node[step];
    }
  }
  (misfit.is_unknown && node.key() ? node.key() : node).fail(misfit.message, misfit.hint);
}

Value respell(const Schema& schema, const Value& value) { return with_scalars(schema, value, respell_scalar); }

bool has_time_format(const Schema& schema) {
  return is_listed(schema.outline().keywords["format"].text(), "date date-time");
}

std::optional<std::string> usual_time(std::string_view text, spellings::DayOrder order) {
  if (read_time(text)) return std::string(text);
  const auto spelt = spellings::respell_time(text, order);
  // Only what was written in RFC 3339 keeps its offset.
  return spelt ? std::optional(replace_all(*spelt, "T", " ")) : std::nullopt;
}

Value with_usual_spellings(const Fields& fields, const Value& record) {
  return with_fields(fields, record, usual_spelling);
}

Value with_path(const Value& object, std::span<const std::string> path, const Value& value) {
  if (path.empty()) return value;
  return (object.is_object() ? object : Value::object())
      .with(path.front(), with_path(object[path.front()], path.subspan(1), value));
}

}  // namespace sandlot::openapi::section
