#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "schema/example.hpp"
#include "services/openapi/crud/records.hpp"
#include "services/openapi/crud/store.hpp"
#include "services/openapi/section/behaviour.hpp"

#include "value/json.hpp"
#include "value/plain_text.hpp"
#include "world/partial_state.hpp"
#include "world/view.hpp"

namespace sandlot::openapi::section {
namespace {

constexpr int no_content = 204;

/// Without what Sandlot adds to records for checks, wherever in the value they are.
Value shown(const Value& value) {
  if (value.is_list()) {
    std::vector<Value> items;
    for (const Value& item : value.items()) items.push_back(shown(item));
    return Value::list(std::move(items));
  }
  if (!value.is_object()) return value;
  if (value.find("created_seq") != nullptr) return inferred::store::fields_of(value);
  std::vector<Member> members;
  for (const auto& [key, member] : value.members()) members.push_back({key, shown(member)});
  return Value::object(std::move(members));
}

/// With the declared defaults, as the API's own code would see it.
Value request_value(const Endpoint& endpoint, const Input& input) {
  Value query = input.query;
  for (const Slot& slot : endpoint.slots) {
    const Value& fallback = slot.schema.outline().keywords["default"];
    if (slot.place == Place::query && query.find(slot.name) == nullptr && !fallback.is_null())
      query = query.with(slot.name, fallback);
  }
  Value body = input.body;
  if (!endpoint.body.empty()) {
    const schema::Outline& outline = endpoint.body.front().schema.outline();
    if (body.is_null() && outline.type == schema::Type::object) body = Value::object();
    for (const schema::Property& property : outline.properties) {
      const Value& fallback = property.schema.outline().keywords["default"];
      if (body.is_object() && body.find(property.name) == nullptr && !fallback.is_null())
        body = body.with(property.name, fallback);
    }
  }
  return Value::object({{"path", input.path}, {"query", query}, {"headers", input.headers}, {"body", body}});
}

/// `{service: {collection: [record]}}`, for this service alone.
Value by_resource(const Model& model, const std::function<std::vector<Value>(const Collection&)>& records) {
  std::vector<Member> lists;
  lists.reserve(model.resources.size());
  for (const Resource& resource : model.resources)
    lists.push_back({resource.collection.own_name(), Value::list(records(resource.collection))});
  if (lists.empty()) return Value::object();
  return Value::object({{model.resources.front().collection.service_name(), Value::object(std::move(lists))}});
}

std::vector<Value> oldest_first(const World& world, const Collection& collection) {
  std::vector<Value> records;
  world.records(collection).for_each([&](const Value&, const Value& record) { records.push_back(record); });
  return records;
}

std::vector<Value> created_in(const Transaction& tx, const Collection& collection) {
  std::vector<Value> records;
  for (const Change& change : tx.changes()) {
    if (change.collection == &collection && change.before.is_null() && change.authorship == Authorship::direct)
      records.push_back(change.after);
  }
  return records;
}

/// The parent that the path names, or else the one that the record does.
Value find_parent(const Exchange& exchange, const Value& record) {
  const Resource& resource = *exchange.role.resource;
  const World& world = exchange.context.tx.world();
  const auto& links = exchange.role.plan->mount->links;
  const std::vector<Value> ids = inferred::resolve_links(exchange);
  for (std::size_t at = 0; at < ids.size(); ++at) {
    const inferred::Mount* owner = links[at].owner;
    if (owner != nullptr && owner->resource == resource.parent)
      return inferred::store::find(world, *owner, std::span(ids).first(std::min(at, owner->links.size())), ids[at]);
  }
  const Value& known = record.is_null() ? exchange.context.args : record;
  return find_record(world, *resource.parent, known[resource.parent_field]);
}

expr::Scope with_it(expr::Scope scope, const expr::Shape& shape, const Value& it) {
  scope.variables.push_back({"it", shape, [&it] { return it; }});
  return scope;
}

Value fields_of(const Write& write, const expr::Scope& scope) {
  Value fields = write.target.respelt(shown(write.fields.fill(scope)));
  if (const auto misfit = write.target.misfit(fields)) {
    const Node field = write.fields.node()[misfit->path.front()];
    fail_running(field, fmt::format("{}, but this gives {}", misfit->message,
                                    abbreviate(to_json(fields[misfit->path.front()]), 80)));
  }
  return fields;
}

}  // namespace

const Content* success_content(const Endpoint& endpoint, int status) {
  const auto success =
      std::ranges::find_if(endpoint.responses, [](const Response& each) { return each.status.starts_with('2'); });
  const Response* response = success != endpoint.responses.end() ? &*success : endpoint.response_for(200);
  if (status != 0) response = endpoint.response_for(status);
  // Beside a declared success, the default response is for errors.
  if (success != endpoint.responses.end() && response != nullptr && response->status == "default") return nullptr;
  return response != nullptr && !response->content.empty() ? &response->content.front() : nullptr;
}

expr::Scope scope_of(const Shapes& shapes, bool has_record) {
  expr::Scope scope{.variables = {{"request", shapes.request},
                                  {"state", shapes.state},
                                  {"created", shapes.created},
                                  {"now", expr::Shape::timestamp()},
                                  {"actor", expr::Shape::string(actor_vocabulary)}}};
  if (shapes.parent) scope.variables.push_back({"parent", *shapes.parent});
  if (shapes.record && has_record) {
    scope.variables.push_back({"record", *shapes.record});
    scope.variables.push_back({"before", *shapes.record});
  }
  return scope;
}

Performance::Performance(const Behaviour& behaviour, const Exchange& exchange, const Model& model, Value target)
    : behaviour_(behaviour), exchange_(exchange), model_(model), target_(std::move(target)), effect_{target_} {}

Value Performance::value_of(std::string_view name) const {
  const Transaction& tx = exchange_.context.tx;
  // An action is served under any id where the API cannot create such items, but a behaviour needs the item.
  if (name == "record" && effect_.record.is_null() && exchange_.role.action == Action::none)
    throw inferred::missing(*exchange_.role.resource, exchange_.input.path[exchange_.role.plan->key_name]);
  if (name == "record") return effect_.record;
  if (name == "before") return target_;
  if (name == "parent") return find_parent(exchange_, effect_.record);
  if (name == "request") return request_value(exchange_.endpoint, exchange_.input);
  if (name == "now") return format_time(tx.now());
  if (name == "actor") return exchange_.context.actor.handle;
  return by_resource(model_, [&](const Collection& collection) {
    if (name == "created") return created_in(tx, collection);
    const auto reads_it = [&](const expr::Expression& expression) { return may_read_state(expression, collection); };
    return std::ranges::any_of(behaviour_.expressions, reads_it) ? oldest_first(tx.world(), collection)
                                                                 : std::vector<Value>();
  });
}

expr::Scope Performance::scope() const {
  expr::Scope scope = scope_of(behaviour_.shapes, true);
  for (expr::Variable& variable : scope.variables) {
    variable.load = [this, name = variable.name, cache = std::make_shared<Value>()] {
      if (cache->is_null()) *cache = value_of(name);
      return *cache;
    };
  }
  return scope;
}

void Performance::check_preconditions() const {
  const expr::Scope names = scope();
  for (const Precondition& precondition : behaviour_.preconditions) {
    if (precondition.that.holds(names)) continue;
    const Value message = precondition.message.fill(names);
    throw refuse::with_status(precondition.status, precondition.code, plain_text(message),
                              shown(precondition.body.fill(names)));
  }
}

std::vector<Value> Performance::select(const Write& write, const expr::Scope& scope) const {
  if (write.kind == Write::Kind::set) return {value_of("record")};
  const Resource& resource = write.target.resource();
  const World& world = exchange_.context.tx.world();
  if (write.id) {
    const Value id = write.id->fill(scope);
    Value record = find_record(world, resource, id);
    if (!record.is_null()) return {std::move(record)};
    fail_running(write.id->node(), fmt::format("{} is not among the {} (add a precondition, or `when`)",
                                               abbreviate(to_json(id), 80), resource.name));
  }
  Value it;
  const expr::Scope each = with_it(scope, record_shape(resource.collection), it);
  std::vector<Value> records = oldest_first(world, resource.collection);
  std::erase_if(records, [&](const Value& record) {
    it = record;
    return !write.where->holds(each);
  });
  return records;
}

void Performance::carry_out(const Write& write) {
  Transaction& tx = exchange_.context.tx;
  const Resource& resource = write.target.resource();
  const expr::Scope names = scope();
  if (write.when && !write.when->holds(names)) return;
  if (write.kind == Write::Kind::create) {
    create_record(tx, resource, fields_of(write, names));
    return;
  }
  const std::vector<Value> records = select(write, names);
  if (write.kind == Write::Kind::remove) {
    for (const Value& record : records) erase_record(tx, resource, record);
    return;
  }
  // All are worked out before any is written, so that each sees the same state.
  Value it;
  const expr::Scope each = with_it(names, record_shape(resource.collection), it);
  std::vector<Value> changes;
  for (const Value& record : records) {
    it = record;
    changes.push_back(fields_of(write, each));
  }
  for (std::size_t at = 0; at < records.size(); ++at) update_record(tx, resource, records[at], changes[at]);
}

void Performance::write(Effect effect) {
  effect_ = std::move(effect);
  // Each of the records that one request created has its turn as `record`, and ends where it began.
  for (std::size_t turn = 0; turn <= effect_.others.size(); ++turn) {
    if (turn > 0) std::swap(effect_.record, effect_.others[turn - 1]);
    for (const Write& write : behaviour_.writes) {
      carry_out(write);
      if (effect_.record.is_null()) continue;
      const Value latest =
          inferred::store::latest(exchange_.context.tx.world(), *exchange_.role.resource, effect_.record);
      if (!latest.is_null()) effect_.record = latest;
    }
    if (turn > 0) std::swap(effect_.record, effect_.others[turn - 1]);
  }
}

Reply Performance::reply() const {
  const Transaction& tx = exchange_.context.tx;
  const Content* content = success_content(exchange_.endpoint, behaviour_.status);
  std::optional<Value> body;
  if (behaviour_.body) body = shown(behaviour_.body->fill(scope()));
  // An action that is declared to answer with the kind of thing that it creates, as /pay with a payment.
  for (const Write& write : behaviour_.writes) {
    const Resource& resource = write.target.resource();
    if (body || write.kind != Write::Kind::create || exchange_.role.action != Action::none || content == nullptr ||
        content->schema.identity() != resource.item.identity())
      continue;
    const auto made = created_in(tx, resource.collection);
    if (!made.empty()) body = own_fields(resource, made.front());
  }

  Reply reply = answer(exchange_, effect_);
  if (behaviour_.status != 0) reply.status = behaviour_.status;
  if (reply.status == no_content) {
    reply.text = "";
  } else if (body && content != nullptr && !content->is_json() && body->is_string()) {
    reply.text = body->string();
  } else if (body) {
    const schema::Schema declared = content != nullptr ? content->schema : schema::Schema();
    reply.text.reset();
    reply.body = schema::conform(declared, respell(declared, *body),
                                 {.seed = static_cast<std::uint64_t>(tx.world().blueprint().seed), .now = tx.now()});
  }
  return reply;
}

}  // namespace sandlot::openapi::section
