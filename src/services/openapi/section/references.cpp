#include "services/openapi/section/references.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/openapi/crud/store.hpp"
#include "value/json.hpp"

namespace sandlot::openapi::section {
namespace {

using inferred::store::id_text;
using OnDelete = Reference::OnDelete;

Reference parse_reference(const Node& node, const Model& model) {
  const std::string name = replace_all(node.key().text(), "[]", "");
  const auto parts = split(name, '.');
  if (parts.size() < 2) {
    node.key().fail("a reference starts from a resource and one of its fields",
                    "for example: invoices.customer_id: customers");
  }
  Reference reference{.from = &parse_resource(node.key(), parts.front(), model),
                      .path = {parts.begin() + 1, parts.end()}};
  if (const auto unknown = Fields(model, *reference.from).unknown(reference.path))
    node.key().fail(unknown->message, unknown->hint);
  const bool is_long = node.value().is_object();
  if (is_long) node.allow_keys({"to", "on_delete"});
  const Node to = is_long ? node.require("to") : node;
  reference.to = &parse_resource(to, to.text(), model);
  if (reference.to->is_singleton) to.fail(fmt::format("there is only one {}, so it has no id to refer to", to.text()));
  if (is_long && node["on_delete"]) {
    static const std::vector<std::string> choices{"refuse", "cascade", "allow"};
    reference.on_delete = static_cast<OnDelete>(node["on_delete"].choice("rule", choices));
  }
  return reference;
}

Value exchange_below(const Value& value, std::span<const std::string> path, std::string_view id_field,
                     const std::function<Value(const Value&)>& exchange) {
  if (value.is_null()) return value;
  if (value.is_list()) {
    std::vector<Value> items;
    for (const Value& item : value.items()) {
      if (Value other = exchange_below(item, path, id_field, exchange); !other.is_null())
        items.push_back(std::move(other));
    }
    return Value::list(std::move(items));
  }
  if (!value.is_object()) return path.empty() ? exchange(value) : value;
  const std::string_view key = path.empty() ? id_field : path.front();
  if (value[key].is_null()) return value;
  Value other = exchange_below(value[key], path.empty() ? path : path.subspan(1), id_field, exchange);
  if (!other.is_null()) return value.with(key, std::move(other));
  return path.empty() ? Value() : value.without(key);
}

bool mentions(const Value& value, const std::string& id) {
  if (value.is_list()) return std::ranges::any_of(value.items(), [&](const Value& item) { return mentions(item, id); });
  if (!value.is_object()) return id_text(value) == id;
  return std::ranges::any_of(value.members(), [&](const Member& member) { return mentions(member.value, id); });
}

bool has_key(const Value& value, std::string_view key) {
  return value.find(key) != nullptr ||
         std::ranges::any_of(value.items(), [&](const Value& item) { return has_key(item, key); }) ||
         std::ranges::any_of(value.members(), [&](const Member& member) { return has_key(member.value, key); });
}

/// The record as the request itself created it; null if it did not.
Value as_created(const Resource& resource, const Effect& effect, const Value& record) {
  if (!effect.created) return {};
  const auto is_it = [&](const Value& made) { return made[resource.id_field] == record[resource.id_field]; };
  if (is_it(effect.record)) return effect.record;
  const auto other = std::ranges::find_if(effect.others, is_it);
  return other != effect.others.end() ? *other : Value();
}

/// A new record with only the ids that the server made up for it.
Value made_up_ids(const References& references, const Resource& resource, Value made, const Value& sent) {
  for (const Reference& reference : references) {
    if (reference.from != &resource) continue;
    made = exchange_ids(reference, made, [&](const Value& id) {
      // Blank ids are what a server fills in, and could as well be some other field of the request.
      const bool is_blank = id == "" || id == 0;
      const bool was_sent = mentions(sent, id_text(id)) && (!is_blank || has_key(sent, reference.path.back()));
      return was_sent ? Value() : id;
    });
  }
  return made;
}

std::vector<Value> referrers(const World& world, const Reference& reference, const std::string& id) {
  std::vector<Value> found;
  inferred::store::naming(world, *reference.from, reference.path.front(), id)
      .for_each([&](const Value&, const Value& record) {
        if (mentions(record[reference.path.front()], id) && mentions(Value::list(ids_in(reference, record)), id))
          found.push_back(record);
      });
  return found;
}

/// Calls `visit(id, referrers)` for each deleted record, those that `visit` deletes included, that references with this
/// rule still lead to.
void for_each_orphaning(const Transaction& tx, const References& references, OnDelete rule, const auto& visit) {
  // NOLINTNEXTLINE(modernize-loop-convert): the changes grow as they are visited.
  for (std::size_t at = 0; at < tx.changes().size(); ++at) {
    const Change change = tx.changes()[at];
    for (const Reference& reference : references) {
      if (reference.on_delete != rule || change.collection != &reference.to->collection || !change.after.is_null())
        continue;
      const Value& id = change.before[reference.to->id_field];
      if (!find_record(tx.world(), *reference.to, id).is_null()) continue;
      if (const auto found = referrers(tx.world(), reference, id_text(id)); !found.empty()) visit(reference, id, found);
    }
  }
}

}  // namespace

References parse_references(const Node& node, Model& model) {
  References references;
  for (const Node& member : node.members()) references.push_back(parse_reference(member, model));
  for (Resource& resource : model.resources) {
    for (const Reference& reference : references) {
      if (reference.from == &resource && reference.on_delete != OnDelete::allow)
        inferred::store::index_field(resource, reference.path.front());
    }
  }
  return references;
}

Value exchange_ids(const Reference& reference, const Value& record,
                   const std::function<Value(const Value&)>& exchange) {
  return exchange_below(record, reference.path, reference.to->id_field, exchange);
}

std::vector<Value> ids_in(const Reference& reference, const Value& record) {
  std::vector<Value> ids;
  exchange_below(record[reference.path.front()], std::span(reference.path).subspan(1), reference.to->id_field,
                 [&](const Value& id) { return ids.emplace_back(id); });
  return ids;
}

std::optional<Misfit> find_dangling(const World& world, const References& references, const Resource& resource,
                                    const Value& before, const Value& after) {
  for (const Reference& reference : references) {
    if (reference.from != &resource) continue;
    const Value earlier = Value::list(ids_in(reference, before));
    for (const Value& id : ids_in(reference, after)) {
      if (earlier.contains(id) || !find_record(world, *reference.to, id).is_null()) continue;
      return Misfit{reference.path, fmt::format("{} refers to {}, which is not among the {}", join(reference.path, "."),
                                                abbreviate(to_json(id), 80), reference.to->name)};
    }
  }
  return {};
}

void enforce(const References& references, const Exchange& exchange, const Effect& effect) {
  if (references.empty()) return;
  Transaction& tx = exchange.context.tx;
  for_each_orphaning(tx, references, OnDelete::cascade,
                     [&](const Reference& reference, const Value&, const std::vector<Value>& records) {
                       for (const Value& record : records) erase_record(tx, *reference.from, record);
                     });
  for_each_orphaning(
      tx, references, OnDelete::refuse,
      [](const Reference& reference, const Value& id, const std::vector<Value>& records) {
        throw refuse::conflict(fmt::format("{} cannot be deleted while it is the {} of {} of the {}", to_json(id),
                                           join(reference.path, "."), records.size(), reference.from->name));
      });
  for (const Change& change : tx.changes()) {
    const auto from = std::ranges::find(references, change.collection,
                                        [](const Reference& reference) { return &reference.from->collection; });
    if (from == references.end()) continue;
    const Resource& resource = *from->from;
    const Value made = &resource == exchange.role.resource ? as_created(resource, effect, change.after) : Value();
    const Value before =
        made.is_null() ? change.before : made_up_ids(references, resource, made, exchange.context.args);
    if (const auto dangling = find_dangling(tx.world(), references, resource, before, change.after))
      throw refuse::invalid(join(dangling->path, "."), dangling->message);
  }
}

}  // namespace sandlot::openapi::section
