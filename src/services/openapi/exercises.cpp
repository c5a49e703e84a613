#include "services/openapi/exercises.hpp"

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

#include "services/openapi/infer/plan.hpp"
#include "services/openapi/infer/words.hpp"

namespace sandlot::openapi {
namespace {

namespace words = inferred::words;

/// Whether a path may name any item here, so that none has to be made first.
bool is_presumed(const inferred::Link& link) {
  return link.owner == nullptr || link.owner->resource->traits->presumption != inferred::Presumption::never;
}

bool takes_fields(const Site& site) {
  const auto& body = site.endpoint->body;
  return !body.empty() && (body.front().is_json() || body.front().media_type == "application/x-www-form-urlencoded") &&
         !site.plan().request.has_list() && site.plan().key_place != inferred::KeyPlace::path;
}

/// A field such as `properties`, in which the API keeps whatever texts it is given.
bool is_map_of_texts(const schema::Property& field) {
  const schema::Outline& outline = field.schema.outline();
  return outline.type == schema::Type::object && !outline.read_only && outline.properties.empty() &&
         outline.allows_other_properties && outline.other_properties.outline().type == schema::Type::string;
}

/// The likeliest among the keys of the map's examples.
std::string label_in(const Site& site, const schema::Property& map) {
  const Value example = Value::object()
                            .with(inferred::request_body(*site.endpoint).outline().keywords["example"][map.name])
                            .with(map.schema.outline().keywords["example"]);
  const auto keys = example.members();
  const auto best = std::ranges::min_element(keys, {}, [](const Member& each) { return label_rank(each.key.text()); });
  return best != keys.end() && is_usual_label(best->key.text()) ? best->key.string() : "name";
}

/// With `blank` in the item's `field` unless that is empty.
SampleRequest create_request(const Site& site, std::span<const Value> scope, const std::string& field = {},
                             const Value& blank = {}) {
  Value body = Value::object().with(sample_body(site));
  const schema::Property* id = inferred::spelt_like(site.plan().request.fields(), site.role->resource->id_field);
  const bool picks_id = id != nullptr && id->required && !id->schema.outline().read_only && id->name != field;
  if (picks_id) body = with_field(site, body, id->name, new_id_blank);
  if (!field.empty()) body = with_field(site, body, field, blank);
  SampleRequest request = sample_request(site, scope, {}, body);
  if (picks_id) request.new_id = id->schema;
  return request;
}

class Surveyor {
 public:
  Surveyor(const Description& description, const Model& model, Value references) : references_(std::move(references)) {
    for (std::size_t at = 0; at < model.roles.size(); ++at) {
      const Role& role = model.roles[at];
      if (role.action != Action::none && !role.resource->is_singleton && description.endpoints[at].variant.empty())
        sites_.push_back({&description.endpoints[at], &role});
    }
  }

  std::vector<Exercise> exercises() const {
    std::vector<Exercise> found;
    for (const Site& site : sites_) {
      if (!is_create(site) || !std::ranges::all_of(site.links(), is_presumed)) continue;
      if (auto exercise = exercise_of(site)) found.push_back(*std::move(exercise));
    }
    return found;
  }

 private:
  static bool is_create(const Site& site) { return site.role->action == Action::create && takes_fields(site); }

  /// One at the same place that needs no body.
  const Site* beside(const Site& create, Action action) const {
    const auto found = std::ranges::find_if(sites_, [&](const Site& site) {
      return site.role->action == action && site.plan().mount == create.plan().mount && !site.endpoint->body_required &&
             (action != Action::remove || site.plan().key_place == inferred::KeyPlace::path);
    });
    return found == sites_.end() ? nullptr : &*found;
  }

  std::optional<Exercise> exercise_of(const Site& create) const {
    const Resource& resource = *create.role->resource;
    const inferred::Properties fields = create.plan().request.fields();
    const schema::Property* label = choose_label(fields, resource);
    std::string key;
    for (const schema::Property* field : fields) {
      if (label != nullptr || !is_map_of_texts(*field) || shown_name(*field, resource).empty()) continue;
      label = field;
      key = label_in(create, *field);
    }
    const Site* list = beside(create, Action::list);
    if (label == nullptr || list == nullptr) return {};
    const std::vector<Value> scope = sample_scope(create);
    Exercise exercise{.resource = &resource,
                      .label = key.empty() ? shown_name(*label, resource) : key,
                      .label_map = key.empty() ? "" : shown_name(*label, resource),
                      .create = create_request(create, scope, label->name,
                                               key.empty() ? Value(label_blank) : Value::object({{key, label_blank}})),
                      .list = sample_request(*list, scope, {}, {})};
    if (const Site* remove = beside(create, Action::remove))
      exercise.remove = sample_request(*remove, scope, id_blank, {});
    for (const Site& site : sites_) {
      if (!is_create(site) || site.role->resource == &resource) continue;
      if (auto dependent = dependent_of(site, resource, scope)) exercise.dependents.push_back(*std::move(dependent));
    }
    return exercise;
  }

  bool refers_to(const Resource& from, const schema::Property& field, const Resource& to) const {
    const Value& declared = references_[from.name + "." + field.name];
    if (!declared.is_null()) return declared == to.name || declared["to"] == to.name;
    const std::string noun = words::bare(to.traits->noun);
    const std::string name = words::bare(field.name);
    return name == noun + "id" || name == noun + words::bare(to.id_field);
  }

  std::optional<Dependent> dependent_of(const Site& site, const Resource& owner, std::vector<Value> scope) const {
    const Resource& resource = *site.role->resource;
    const auto& links = site.links();
    if (links.size() == scope.size() + 1 && links.back().owner != nullptr && links.back().owner->resource == &owner) {
      scope.emplace_back(id_blank);
      return Dependent{&resource, links.back().field, create_request(site, scope)};
    }
    if (links.size() != scope.size() || !std::ranges::all_of(links, is_presumed)) return {};
    for (const schema::Property* field : site.plan().request.fields()) {
      const schema::Outline& outline = field->schema.outline();
      if (outline.read_only || !inferred::may_be_scalar(field->schema) || !refers_to(resource, *field, owner)) continue;
      Dependent dependent{&resource, field->name, create_request(site, scope, field->name, id_blank)};
      dependent.create.has_numeric_id = outline.type == schema::Type::integer || outline.type == schema::Type::number;
      return dependent;
    }
    return {};
  }

  Value references_;
  std::vector<Site> sites_;
};

}  // namespace

std::vector<Exercise> find_exercises(const Description& description, const Model& model, const Value& references) {
  std::vector<Exercise> exercises = Surveyor(description, model, references).exercises();
  std::ranges::stable_sort(exercises, {}, [](const Exercise& exercise) {
    return std::tuple(!exercise.label_map.empty(), !is_usual_label(exercise.label), exercise.dependents.empty(),
                      !exercise.remove, label_rank(exercise.label));
  });
  return exercises;
}

std::vector<std::string> writing_operations(const Description& description, const Model& model) {
  std::vector<std::string> names;
  for (std::size_t at = 0; at < model.roles.size(); ++at) {
    const Endpoint& endpoint = description.endpoints[at];
    if (may_write({&endpoint, &model.roles[at]})) names.push_back(endpoint.name);
  }
  return names;
}

}  // namespace sandlot::openapi
