#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "services/openapi/openapi.hpp"
#include "services/openapi/planting.hpp"
#include "services/openapi/section/behaviour.hpp"
#include "services/openapi/section/idempotency.hpp"
#include "services/openapi/section/legible_id.hpp"
#include "services/openapi/section/seeds.hpp"
#include "services/openapi/visibility.hpp"

namespace sandlot::openapi {
namespace section {
namespace {

Operation::Impact impact_of(const Endpoint& endpoint) {
  if (endpoint.method == "GET" || endpoint.method == "HEAD") return Operation::Impact::reads;
  const bool is_overwrite = endpoint.method == "PUT" || endpoint.method == "PATCH";
  return is_overwrite || endpoint.method == "DELETE" ? Operation::Impact::destroys : Operation::Impact::writes;
}

struct DescribedService : Service {
  std::vector<Diagnostic> warnings;
};

/// A service, and all that its collections and handlers point into.
class Assembly {
 public:
  /// The service's `seed`. Its type leads from any copy of the service back to the assembly.
  struct Seeder {
    const Assembly* assembly;
    void operator()(Transaction& tx, const Node&) const { assembly->seed(tx); }
  };

  Assembly(std::string name, std::shared_ptr<const Description> description, const Node& section)
      : description_(std::move(description)), replies_(replies_collection(name)) {
    section.allow_keys({"openapi", "spec_id", "resources", "references", "operations", "records", "mcp"});
    infer(model_, *description_, name, section["resources"]);
    references_ = parse_references(section["references"], model_);
    fill_table(std::move(name));
    behaviours_ = parse_behaviours(section["operations"], *description_, model_, service_);
    service_.warnings = behaviours_.warnings;
    for (std::size_t at = 0; at < model_.roles.size(); ++at) {
      if (!is_idle_write(at)) continue;
      service_.operations[at].is_idle = true;
      service_.operations[at].gaps = "changes no record until it has a behaviour";
    }
  }
  Assembly(const Assembly&) = delete;
  Assembly& operator=(const Assembly&) = delete;

  /// Adds what only serving needs.
  const Service& complete(const Node& records) {
    seeds_ = parse_seeds(records, model_, references_);
    service_.seed = Seeder{this};
    attach_wire(service_, description_);
    return service_;
  }

  Value plant_one(Transaction& tx, const Collection& collection, const Value& fields) const {
    const Node records(Value::object({{collection.own_name(), Value::list({fields})}}), "records");
    Seeds seeds = parse_seeds(records, model_, references_);
    if (seeds.front().written.size() != 1) records.fail("give the fields of one record");
    const Resource& resource = seeds.front().fields.resource();
    Value& given = seeds.front().written.front().fields;
    if (const Value id = legible_id(tx.world(), resource); !id.is_null() && given[resource.id_field].is_null())
      given = given.with(resource.id_field, id);
    plant(tx, seeds, references_, tx.world().records(collection).size());
    const auto planted = std::ranges::find(tx.changes(), &collection, &Change::collection);
    if (planted == tx.changes().end()) records.fail("that record is already there");
    return planted->after;
  }

  Value inspection() const {
    const Value inferred = inspect(*description_, model_);
    std::vector<Value> others;
    for (std::size_t at = 0; at < model_.roles.size(); ++at) {
      if (model_.roles[at].action != Action::none) continue;
      others.push_back(inferred["other_operations"].items()[others.size()].with(
          Value::object({{"has_behaviour", behaviours_.by_endpoint.contains(at)}, {"idle_write", is_idle_write(at)}})));
    }
    return inferred.with("other_operations", Value::list(std::move(others)));
  }

 private:
  /// Whether an operation would change something in the real API, and changes nothing here.
  bool is_idle_write(std::size_t at) const {
    const std::string& method = description_->endpoints[at].method;
    const bool writes = method == "POST" || method == "PUT" || method == "PATCH" || method == "DELETE";
    const auto behaviour = behaviours_.by_endpoint.find(at);
    return writes && model_.roles[at].action == Action::none &&
           (behaviour == behaviours_.by_endpoint.end() || behaviour->second.writes.empty());
  }

  void fill_table(std::string name) {
    service_.name = std::move(name);
    service_.title = description_->title;
    service_.visibility = visibility();
    service_.vocabularies = model_.vocabularies;
    for (const Resource& resource : model_.resources) service_.collections.push_back(&resource.collection);
    service_.collections.push_back(&replies_);
    service_.operations.reserve(description_->endpoints.size());
    for (const Endpoint& endpoint : description_->endpoints) {
      service_.operations.push_back(
          {.name = endpoint.name,
           .route = endpoint.path,
           .summary = endpoint.summary,
           .parameters = parameters_of(endpoint),
           .impact = impact_of(endpoint),
           .handle = [this, at = service_.operations.size()](Context& context) { return handle(at, context); }});
    }
  }

  void seed(Transaction& tx) const {
    const auto handles = tx.world().blueprint().actor_handles();
    for (auto [handle, unknown] : behaviours_.handles) {
      if (handle.empty() || std::ranges::find(handles, handle) != handles.end()) continue;
      unknown.hint = suggest(handle, handles);
      throw InvalidInput(std::move(unknown));
    }
    plant(tx, seeds_, references_);
  }

  Reply handle(std::size_t at, Context& context) const {
    const Endpoint& endpoint = description_->endpoints[at];
    const Input input = read_input(endpoint, context);
    const Exchange exchange{*description_, endpoint, model_.roles[at], input, context};
    if (auto first = replay(replies_, exchange)) return *std::move(first);
    const auto behaviour = behaviours_.by_endpoint.find(at);
    Reply reply = behaviour != behaviours_.by_endpoint.end() ? perform(behaviour->second, exchange) : perform(exchange);
    remember(replies_, exchange, reply);
    return reply;
  }

  Reply perform(const Exchange& exchange) const {
    const Effect effect = act(exchange);
    enforce(references_, exchange, effect);
    return answer(exchange, effect);
  }

  Reply perform(const Behaviour& behaviour, const Exchange& exchange) const {
    Performance performance(behaviour, exchange, model_, find_target(exchange));
    performance.check_preconditions();
    const Effect effect = act(exchange);
    performance.write(effect);
    enforce(references_, exchange, effect);
    return performance.reply();
  }

  std::shared_ptr<const Description> description_;
  Model model_;
  Collection replies_;
  References references_;
  Behaviours behaviours_;
  Seeds seeds_;
  DescribedService service_;
};

}  // namespace
}  // namespace section

std::shared_ptr<const Service> service(std::string name, std::shared_ptr<const Description> description,
                                       const Node& section) {
  const auto assembly = std::make_shared<section::Assembly>(std::move(name), std::move(description), section);
  return {assembly, &assembly->complete(section["records"])};
}

Value plant_record(const Service& described, Transaction& tx, const Collection& collection, const Value& fields) {
  const auto* seeder = described.seed.target<section::Assembly::Seeder>();
  return seeder != nullptr ? seeder->assembly->plant_one(tx, collection, fields) : Value();
}

const std::vector<Diagnostic>& warnings_of(const Service& described) {
  return static_cast<const section::DescribedService&>(described).warnings;
}

Value inspect_section(std::string name, std::shared_ptr<const Description> description, const Node& section) {
  return section::Assembly(std::move(name), std::move(description), section).inspection();
}

}  // namespace sandlot::openapi
