#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/openapi/section/record_files.hpp"
#include "services/openapi/section/seeds.hpp"

namespace sandlot::openapi::section {
namespace {

Value read_fields(const Node& node, const Fields& fields) {
  if (!node.value().is_object())
    node.fail(fmt::format("a record is a map of its fields, but this is {}", describe(node.value().kind())));
  Value record = fields.respelt(with_usual_spellings(fields, node.value()));
  if (const auto misfit = fields.misfit(record)) refuse_at(node, *misfit);
  return record;
}

Seed read_written(const Node& node, const Fields& fields) {
  Seed seed{node, read_fields(node, fields)};
  const Resource& resource = fields.resource();
  if (needs_parent(resource) && seed.fields[resource.parent_field].is_null()) {
    node.fail(
        fmt::format("this record lacks `{}`", resource.parent_field),
        fmt::format("it holds the id of one of the {}, under which {} lie", resource.parent->name, resource.name));
  }
  for (const std::string& name : fields.demanded()) {
    const Value* value = seed.fields.find(name);
    if (value != nullptr && value->is_null() && !schema::fits(*fields.find(name), *value))
      node.fail(fmt::format("this record lacks `{}`", name), fmt::format("all {} are created with it", resource.name));
  }
  return seed;
}

Seed read_generated(const Node& node, const Fields& fields) {
  for (const Node& member : node.members()) {
    if (member.key().text() != "with" && std::ranges::count(fields.names(), member.key().text()) != 0)
      member.key().fail("fixed fields go under `with`", "write {generate: N, with: {FIELD: VALUE}}");
  }
  node.allow_keys({"generate", "with"});
  const std::int64_t count = node.require("generate").integer(0, max_seeds);
  if (!node["with"]) return {node, Value::object(), count};
  return {node["with"], read_fields(node["with"], fields), count};
}

void read_entry(const Node& entry, bool is_alone, Stock& stock) {
  const Fields& fields = stock.fields;
  const bool has_own_generate = std::ranges::count(fields.names(), "generate") != 0;
  if (is_inlined_file(entry)) {
    for (const Node& record : read_inlined_file(entry, fields)) stock.written.push_back(read_written(record, fields));
  } else if (entry.value().find("generate") != nullptr && (is_alone || !has_own_generate)) {
    stock.generated.push_back(read_generated(entry, fields));
  } else if (is_alone && !fields.resource().is_singleton) {
    static const std::vector<std::string> keys{"generate"};
    for (const Member& member : entry.value().members()) {
      if (nearest(member.key.text(), keys)) entry.require("generate");
    }
    entry.fail("expected a list of records, the path of a file, or {generate: N}", "put a single record in [ ] too");
  } else {
    stock.written.push_back(read_written(entry, fields));
  }
}

Stock read_stock(const Node& node, const Model& model) {
  Stock stock{Fields(model, parse_resource(node.key(), node.key().text(), model))};
  const bool is_alone = !node.value().is_list() && !node.value().is_null();
  for (const Node& entry : is_alone ? std::vector{node} : node.items()) read_entry(entry, is_alone, stock);
  const std::string& id_field = stock.fields.resource().id_field;
  std::ranges::stable_partition(stock.written, [&](const Seed& seed) { return !seed.fields[id_field].is_null(); });
  return stock;
}

class Order {
 public:
  explicit Order(const References& references) : references_(references) {}

  void add(const Resource* resource) {
    if (resource == nullptr || std::ranges::count(done_, resource) != 0 || waits_for_open(resource)) return;
    open_.push_back(resource);
    add(resource->parent);
    for (const Reference& reference : references_) {
      if (reference.from == resource) add(reference.to);
    }
    open_.pop_back();
    done_.push_back(resource);
  }

  std::ptrdiff_t position(const Resource& resource) const {
    return std::ranges::find(done_, &resource) - done_.begin();
  }

 private:
  bool waits_for_open(const Resource* resource) const {
    return resource != nullptr && (std::ranges::count(open_, resource) != 0 || waits_for_open(resource->parent));
  }

  const References& references_;
  std::vector<const Resource*> open_;
  std::vector<const Resource*> done_;
};

}  // namespace

Seeds parse_seeds(const Node& node, const Model& model, const References& references) {
  Seeds seeds;
  Order order(references);
  std::int64_t total = 0;
  for (const Node& member : node.members()) {
    const Stock& stock = seeds.emplace_back(read_stock(member, model));
    order.add(&stock.fields.resource());
    total += std::ssize(stock.written);
    for (const Seed& seed : stock.generated) total += seed.count;
    if (total > max_seeds)
      member.key().fail(fmt::format("this makes {} records, and a service may start with {}", total, max_seeds));
  }
  std::ranges::sort(seeds, {}, [&](const Stock& stock) { return order.position(stock.fields.resource()); });
  return seeds;
}

}  // namespace sandlot::openapi::section
