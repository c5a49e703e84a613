#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "schema/example.hpp"
#include "services/openapi/crud.hpp"
#include "services/openapi/crud/filling.hpp"
#include "services/openapi/crud/store.hpp"
#include "services/openapi/section/seeds.hpp"
#include "value/json.hpp"

namespace sandlot::openapi::section {
namespace {

/// `top` laid over `base`, map by map.
Value merged(Value base, const Value& top) {
  if (!base.is_object() || !top.is_object()) return top;
  for (const auto& [key, value] : top.members()) base = base.with(key.text(), merged(base[key.text()], value));
  return base;
}

bool is_required(const Resource& resource, const FieldPath& path) {
  const schema::Property* property = inferred::named(resource.traits->shown.fields(), path.front());
  for (const std::string& key : std::span(path).subspan(1)) {
    if (property == nullptr) return false;
    const schema::Outline& owner = property->schema.outline();
    property = (owner.type == schema::Type::array ? owner.items.outline() : owner).property(key);
  }
  if (property == nullptr) return false;
  const schema::Outline& outline = property->schema.outline();
  return property->required && !outline.nullable && outline.type != schema::Type::array;
}

/// A lifelike item as a record has it, without what tells where it is: its id, its parents and its links to itself.
Value invent_fields(const Resource& resource, const schema::Invention& invention) {
  Value item = Value::object().with(schema::invent(resource.traits->shown.item, invention));
  if (resource.traits->shown.has_attributes) item = item.without("attributes").with(item["attributes"]);
  std::vector<Member> kept;
  for (const Member& member : item.members()) {
    const std::string_view name = member.key.text();
    const bool may_be_link = member.value.is_object() || member.value.text().find("://") != std::string_view::npos;
    if (name != resource.id_field && name != resource.parent_field &&
        std::ranges::count(resource.traits->scope(), name, &inferred::Link::field) == 0 &&
        !(may_be_link && inferred::is_servers(resource, item, name)))
      kept.push_back(member);
  }
  return Value::object(std::move(kept));
}

/// Has the resource's ids go on from the highest of these that it could have made itself. None is then given out
/// again, even after its record is deleted.
void count_past(Transaction& tx, const Resource& resource, const std::vector<Value>& ids) {
  constexpr std::size_t max_digits = 9;
  std::int64_t last = tx.find(own::counters(), resource.collection.name).integer();
  for (const Value& id : ids) {
    const std::string text = inferred::store::id_text(id);
    const std::string digits = text.substr(text.find_last_not_of("0123456789") + 1);
    const std::size_t zeros = std::min(digits.find_first_not_of('0'), digits.size());
    if (zeros == digits.size() || digits.size() - zeros > max_digits) continue;
    const std::int64_t nth = std::stoll(digits);
    if (nth > last && inferred::new_id(tx.world(), resource, nth) == id) last = nth;
  }
  if (last != 0) tx.put(own::counters(), resource.collection.name, last);
}

class Planter {
 public:
  Planter(Transaction& tx, const References& references) : tx_(tx), references_(references) {}

  void plant(const Stock& stock, std::size_t row) {
    for (const Seed& seed : stock.written) create(stock, seed, completed(stock, seed, row++));
    count_past(tx_, stock.fields.resource(), ids_[&stock.fields.resource()]);
    std::size_t serial = 0;
    for (const Seed& seed : stock.generated) {
      for (std::int64_t made = 0; made < seed.count; ++made) generate(stock, seed, serial++);
    }
  }

  /// Fills in the references that a circle left open, and then checks those that were written.
  void finish(const Seeds& seeds) {
    for (const auto& [stock, seed, reference, id] : loose_ends_) {
      if (ids_[reference->to].empty()) {
        seed->node.fail(fmt::format("{}.{} needs one of the {} to refer to, and there are none", reference->from->name,
                                    join(reference->path, "."), reference->to->name),
                        "give them records too");
      }
      const Value record = find_record(tx_.world(), *reference->from, id);
      const std::string& field = reference->path.front();
      const Value linked = link(*stock, *reference, record, stable_hash(to_json(id)));
      if (!record.is_null()) update_record(tx_, *reference->from, record, Value::object({{field, linked[field]}}));
    }
    for (const Stock& stock : seeds) {
      for (const Seed& seed : stock.written) check_references(stock, seed);
      for (const Seed& seed : stock.generated) check_references(stock, seed);
    }
  }

 private:
  struct LooseEnd {
    const Stock* stock;
    const Seed* seed;
    const Reference* reference;
    Value id;
  };

  void check_references(const Stock& stock, const Seed& seed) const {
    if (const auto dangling = find_dangling(tx_.world(), references_, stock.fields.resource(), {}, seed.fields))
      refuse_at(seed.node, *dangling);
  }

  Value create(const Stock& stock, const Seed& seed, const Value& fields) {
    const Resource& resource = stock.fields.resource();
    try {
      const Value record = create_record(tx_, resource, fields);
      return ids_[&resource].emplace_back(record[resource.id_field]);
    } catch (const Refusal& refusal) {
      seed.node.fail(refusal.detail);
    }
  }

  /// The record with ids of existing records in place of those that it has. Without any, it has none.
  Value link(const Stock& stock, const Reference& reference, const Value& record, std::uint64_t chance) {
    const std::vector<Value>& ids = ids_[reference.to];
    const schema::Schema schema = *stock.fields.find(reference.path);
    const schema::Outline& field = schema.outline();
    const bool is_list = field.type == schema::Type::array;
    const bool holds_text = (is_list ? field.items.outline() : field).type == schema::Type::string;
    chance = stable_hash(fmt::format("{} {}", chance, join(reference.path, ".")));
    std::size_t taken = 0;
    return exchange_ids(reference, record, [&](const Value&) -> Value {
      if (ids.empty() || (is_list && reference.path.size() == 1 && taken == ids.size())) return {};
      const Value& id = ids[(chance % ids.size() + taken++) % ids.size()];
      return holds_text && !id.is_string() ? Value(to_json(id)) : id;
    });
  }

  Value choose_parent(const Resource& resource, const Seed& seed, std::size_t serial) {
    const std::vector<Value>& parents = ids_[resource.parent];
    if (parents.empty()) {
      seed.node.fail(fmt::format("{} lie under {}, and there are none", resource.name, resource.parent->name),
                     "give them records too");
    }
    return parents[serial % parents.size()];
  }

  schema::Invention lifelike(const Resource& resource, const std::string& serial) const {
    return {
        .seed = stable_hash(fmt::format("{} {} {}", tx_.world().blueprint().seed, resource.collection.name, serial)),
        .now = tx_.now(),
        .style = schema::Invention::Style::lifelike,
        .subject = resource.name};
  }

  /// A written record with the fields that a create requires. A choice is the first one, so that a scenario does not
  /// turn on its seed, and whose record it is remains for the world to say.
  Value completed(const Stock& stock, const Seed& seed, std::size_t row) const {
    const Resource& resource = stock.fields.resource();
    Value fields = seed.fields;
    for (const std::string& name : stock.fields.demanded()) {
      if (fields.find(name) != nullptr) continue;
      const auto refers = [&](const Reference& one) { return one.from == &resource && one.path.front() == name; };
      if (name == resource.parent_field || std::ranges::any_of(references_, refers))
        seed.node.fail(fmt::format("this record lacks `{}`", name), "a reference to another record is never made up");
      schema::Invention invention = lifelike(resource, fmt::format("written {}", row));
      invention.field = name;
      const schema::Schema& schema = *stock.fields.find(name);
      const auto& choices = schema.outline().choices;
      fields = fields.with(name, choices.empty() ? schema::invent(schema, invention) : choices.front());
    }
    return fields;
  }

  void generate(const Stock& stock, const Seed& seed, std::size_t serial) {
    const Resource& resource = stock.fields.resource();
    const schema::Invention invention = lifelike(resource, std::to_string(serial));
    const std::uint64_t chance = invention.seed;
    Value fields = invent_fields(resource, invention);
    std::vector<const Reference*> open;
    for (const Reference& reference : references_) {
      if (reference.from != &resource) continue;
      if (!ids_[reference.to].empty() || !is_required(resource, reference.path)) {
        fields = link(stock, reference, fields, chance);
      } else if (seed.fields.find(reference.path.front()) == nullptr) {
        open.push_back(&reference);
      }
    }
    const bool has_parent = needs_parent(resource) || (resource.parent != nullptr && !ids_[resource.parent].empty());
    if (has_parent && seed.fields[resource.parent_field].is_null())
      fields = fields.with(resource.parent_field, choose_parent(resource, seed, serial));
    const Value id = create(stock, seed, merged(fields, seed.fields));
    for (const Reference* reference : open) loose_ends_.push_back({&stock, &seed, reference, id});
  }

  Transaction& tx_;
  const References& references_;
  std::map<const Resource*, std::vector<Value>> ids_;
  std::vector<LooseEnd> loose_ends_;
};

}  // namespace

void plant(Transaction& tx, const Seeds& seeds, const References& references, std::size_t first_row) {
  Planter planter(tx, references);
  for (const Stock& stock : seeds) planter.plant(stock, first_row);
  planter.finish(seeds);
}

}  // namespace sandlot::openapi::section
