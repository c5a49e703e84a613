#include "world/view.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "expr/syntax.hpp"
#include "world/partial_state.hpp"
#include "world/toolset.hpp"

namespace sandlot {
namespace {

using expr::Field;
using expr::Shape;

/// The fields of several kinds of record as those of one. Where they disagree on a field, it may hold anything.
class MixedFields {
 public:
  void add(const std::string& name, const Shape& shape) {
    const auto [known, added] = shapes_.emplace(name, shape);
    if (!added && !is_alike(known->second, shape)) known->second = Shape();
  }

  Shape record(std::string name, std::string noun) const {
    std::vector<Field> fields;
    fields.reserve(shapes_.size());
    for (const auto& [field, shape] : shapes_) fields.push_back({field, shape});
    return Shape::record(std::move(name), std::move(fields), std::move(noun));
  }

 private:
  static bool is_alike(const Shape& left, const Shape& right) {
    if (left.kind() != right.kind() || left.vocabulary() != right.vocabulary()) return false;
    if (left.kind() == Shape::Kind::record) return &left.fields() == &right.fields();
    return left.kind() == Shape::Kind::any || is_alike(left.element(), right.element());
  }

  std::map<std::string, Shape> shapes_;
};

Shape parameter_shape(const Parameter& parameter) {
  using Type = Parameter::Type;
  Shape text = Shape::string(parameter.identifies.empty() ? "" : parameter.identifies + " id");
  if (parameter.type == Type::string) return text;
  if (parameter.type == Type::list) return Shape::list(text);
  if (parameter.type == Type::boolean) return Shape::boolean();
  return parameter.type == Type::integer ? Shape::integer() : Shape();
}

/// Which operation a call is cannot be known before it runs, so `args` has the parameters of them all.
Shape args_shape(const Blueprint& blueprint) {
  MixedFields fields;
  for (const auto& service : blueprint.services) {
    std::set<std::string_view> ids;
    for (const Operation& operation : service->operations) {
      for (const Parameter& parameter : operation.parameters) {
        if (!parameter.identifies.empty()) ids.insert(parameter.name);
      }
    }
    for (const Operation& operation : service->operations) {
      for (const Parameter& parameter : operation.parameters) {
        // A rare operation that takes JSON under the name must not stop ids from being told from addresses.
        if (parameter.type == Parameter::Type::json && ids.contains(parameter.name)) continue;
        fields.add(parameter.name, parameter_shape(parameter));
      }
    }
  }
  return fields.record("args", "parameter");
}

Shape change_shape(const Blueprint& blueprint) {
  MixedFields fields;
  fields.add("created_seq", Shape::integer());
  for (const Collection* collection : blueprint.visible_collections()) {
    for (const Field& field : collection->fields) fields.add(field.name, field.shape);
  }
  const Shape record = fields.record("a changed record", "field");
  return Shape::record("a change", {{"collection", Shape::string(vocabulary::collection)},
                                    {"key", Shape::string()},
                                    {"kind", Shape::string(vocabulary::change_kind)},
                                    {"derived", Shape::boolean()},
                                    {"before", record},
                                    {"after", record}});
}

Value changes_view(const Entry& entry) {
  std::vector<Value> changes;
  for (const Change& change : entry.changes) {
    if (change.collection->hidden) continue;
    changes.push_back(Value::object({{"collection", change.collection->name},
                                     {"key", change.key},
                                     {"kind", kind_name(change)},
                                     {"derived", change.authorship != Authorship::direct},
                                     {"before", change.before},
                                     {"after", change.after}}));
  }
  return Value::list(std::move(changes));
}

std::vector<Value> oldest_first(const World& world, const Collection& collection) {
  std::vector<std::pair<std::int64_t, Value>> aged;
  world.records(collection).for_each([&](const Value&, const Value& record) {
    aged.emplace_back(record["created_seq"].integer(), record);
  });
  std::ranges::stable_sort(aged, {}, [](const auto& pair) { return pair.first; });
  std::vector<Value> records;
  records.reserve(aged.size());
  for (auto& [seq, record] : aged) records.push_back(std::move(record));
  return records;
}

/// Whether it names the path, what holds that, or a part of it.
bool may_read(const expr::Node& node, const std::string& path) {
  if (expr::is_global_name(node)) return path.starts_with(node.name) || node.name.starts_with(path);
  return std::ranges::any_of(node.operands, [&](const expr::Node& operand) { return may_read(operand, path); });
}

}  // namespace

const std::vector<std::string>& entry_kind_names() {
  static const std::vector<std::string> names{"call", "step", "timer", "control", "turn"};
  return names;
}

const std::vector<std::string>& change_kind_names() {
  static const std::vector<std::string> names{"created", "updated", "deleted"};
  return names;
}

const std::string& kind_name(const Change& change) {
  if (change.before.is_null()) return change_kind_names()[0];
  return change_kind_names()[change.after.is_null() ? 2 : 1];
}

Value change_element(const Change& change) {
  if (change.before.is_null()) return change.after;
  if (change.after.is_null()) return change.before;
  return Value::object({{"before", change.before}, {"after", change.after}});
}

Value by_collection(const Blueprint& blueprint, const std::function<std::vector<Value>(const Collection&)>& elements) {
  std::vector<Member> services;
  for (const auto& service : blueprint.services) {
    std::vector<Member> lists;
    for (const Collection* collection : service->collections) {
      if (!collection->hidden) lists.push_back({collection->own_name(), Value::list(elements(*collection))});
    }
    services.push_back({service->name, Value::object(std::move(lists))});
  }
  return Value::object(std::move(services));
}

Shape by_collection_shape(const Blueprint& blueprint, const std::string& name,
                          const std::function<Shape(const Collection&)>& element) {
  std::vector<Field> services;
  for (const auto& service : blueprint.services) {
    std::vector<Field> lists;
    for (const Collection* collection : service->collections) {
      if (!collection->hidden)
        lists.push_back({std::string(collection->own_name()), Shape::list(element(*collection))});
    }
    services.push_back({service->name, Shape::record(service->name, std::move(lists), "collection")});
  }
  return Shape::record(name, std::move(services), "service");
}

Shape record_shape(const Collection& collection) {
  auto fields = collection.fields;
  fields.push_back({"created_seq", Shape::integer()});
  return Shape::record(collection.name, std::move(fields));
}

Value state_view(const World& world) {
  return by_collection(world.blueprint(),
                       [&](const Collection& collection) { return oldest_first(world, collection); });
}

bool may_read_state(const expr::Expression& expression, const Collection& collection) {
  return may_read(expression.syntax().root, "state." + collection.name);
}

Value state_read_by(const expr::Expression& expression, const World& world) {
  return by_collection(world.blueprint(), [&](const Collection& collection) {
    return may_read_state(expression, collection) ? oldest_first(world, collection) : std::vector<Value>();
  });
}

Value request_view(const Entry& entry) {
  return Value::object({{"seq", entry.seq},
                        {"at", format_time(entry.at)},
                        {"actor", entry.actor},
                        {"op", entry.op},
                        {"args", entry.args},
                        {"waited", format_duration(entry.waited)}});
}

Shape request_shape(const Blueprint& blueprint) {
  return Shape::record("a call that has not run yet", {{"seq", Shape::integer()},
                                                       {"at", Shape::timestamp()},
                                                       {"actor", Shape::string(vocabulary::actor)},
                                                       {"op", Shape::string(vocabulary::operation)},
                                                       {"args", args_shape(blueprint)},
                                                       {"waited", Shape::duration()}});
}

Value entry_view(const Entry& entry) {
  return request_view(entry).with(Value::object({{"kind", entry_kind_names()[static_cast<std::size_t>(entry.kind)]},
                                                 {"id", entry.id},
                                                 {"tool", entry.tool},
                                                 {"by_agent", entry.graded},
                                                 {"status", entry.status},
                                                 {"ok", entry.ok()},
                                                 {"applied", entry.applied},
                                                 {"error", entry.error},
                                                 {"detail", entry.detail},
                                                 {"fault", entry.fault},
                                                 {"changes", changes_view(entry)}}));
}

Shape entry_shape(const Blueprint& blueprint) {
  auto fields = request_shape(blueprint).fields();
  fields.insert(fields.end(), {{"kind", Shape::string(vocabulary::entry_kind)},
                               {"id", Shape::string(vocabulary::step_id)},
                               {"tool", Shape::string(vocabulary::tool)},
                               {"by_agent", Shape::boolean()},
                               {"status", Shape::integer()},
                               {"ok", Shape::boolean()},
                               {"applied", Shape::boolean()},
                               {"error", Shape::string()},
                               {"detail", Shape::string()},
                               {"fault", Shape::string(vocabulary::failure)},
                               {"changes", Shape::list(change_shape(blueprint))}});
  return Shape::record("a call", std::move(fields));
}

std::vector<expr::Variable> world_variables(const World& world) {
  return {
      {"state", by_collection_shape(world.blueprint(), "state", record_shape), [world] { return state_view(world); }},
      {"now", Shape::timestamp(), [now = world.now()] { return Value(format_time(now)); }}};
}

}  // namespace sandlot
