#include "services/openapi/exercises.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <span>
#include <tuple>
#include <utility>

#include "base/text.hpp"
#include "schema/example.hpp"
#include "services/openapi/infer/plan.hpp"
#include "services/openapi/infer/words.hpp"
#include "services/openapi/section/fields.hpp"
#include "services/openapi/wire/arguments.hpp"
#include "value/json.hpp"

namespace sandlot::openapi {
namespace {

namespace words = inferred::words;

constexpr std::int64_t longest_label = 100;
constexpr std::int64_t shortest_label = 10;
constexpr auto best_labels = std::to_array<std::string_view>(
    {"name", "title", "subject", "summary", "displayname", "friendlyname", "label", "fullname", "firstname",
     "description", "text", "body", "content", "message", "note", "notes", "comment", "memo"});

struct Site {
  const Endpoint* endpoint;
  const Role* role;

  const inferred::Plan& plan() const { return *role->plan; }
  const std::vector<inferred::Link>& links() const { return role->plan->mount->links; }
};

schema::Invention invention(std::string_view field = {}) {
  return {.seed = 1,
          .now = Time(std::chrono::sys_days(std::chrono::year(2026) / 1 / 1)),
          .style = schema::Invention::Style::lifelike,
          .direction = schema::Direction::request,
          .field = field};
}

std::string plain(const Value& value) { return value.is_string() ? value.string() : to_json(value); }

/// Whether a path may name any item here, so that none has to be made first.
bool is_presumed(const inferred::Link& link) {
  return link.owner == nullptr || link.owner->resource->traits->presumption != inferred::Presumption::never;
}

bool takes_fields(const Site& site) {
  const auto& body = site.endpoint->body;
  return !body.empty() && (body.front().is_json() || body.front().media_type == "application/x-www-form-urlencoded") &&
         !site.plan().request.has_list() && site.plan().key_place != inferred::KeyPlace::path;
}

bool is_free_text(const schema::Property& property, const Resource& resource) {
  const schema::Outline& outline = property.schema.outline();
  const Value& most = outline.keywords["maxLength"];
  const auto parts = words::of(property.name);
  return outline.type == schema::Type::string && outline.choices.empty() && !outline.read_only && !outline.write_only &&
         outline.keywords["format"].is_null() && outline.keywords["pattern"].is_null() &&
         (most.is_null() || most.integer() >= longest_label) &&
         outline.keywords["minLength"].integer() <= shortest_label && !parts.empty() && !words::is_id(parts.back()) &&
         !words::among(parts.back(), {"url", "uri", "password", "secret", "token"}) &&
         !inferred::is_reserved(property.name) && !resource.traits->unshown.contains(property.name);
}

/// What replies call a field of the request. Empty if they lack it.
std::string shown_name(const schema::Property& property, const Resource& resource) {
  const inferred::Properties shown = resource.traits->shown.fields();
  const schema::Property* twin = inferred::spelt_like(shown, property.name);
  return twin != nullptr ? twin->name : shown.empty() ? property.name : std::string();
}

std::ptrdiff_t label_rank(std::string_view name) {
  return std::ranges::find(best_labels, words::bare(name)) - best_labels.begin();
}

const schema::Property* choose_label(const Site& create) {
  const Resource& resource = *create.role->resource;
  inferred::Properties fields = create.plan().request.fields();
  std::erase_if(fields, [&](const schema::Property* field) {
    return !is_free_text(*field, resource) || shown_name(*field, resource).empty();
  });
  const auto best = std::ranges::min_element(fields, {}, [&](const schema::Property* field) {
    return std::tuple(shown_name(*field, resource) == resource.id_field, label_rank(field->name), !field->required);
  });
  return best == fields.end() ? nullptr : *best;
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

/// A create's body, with `blank` in the item's `field` unless that is empty.
void fill_body(SampleRequest& request, const Site& site, const std::string& field, std::string_view blank) {
  const inferred::Envelope& envelope = site.plan().request;
  const schema::Schema schema = inferred::request_body(*site.endpoint);
  std::vector<std::string> path = envelope.steps;
  if (envelope.has_attributes) path.emplace_back("attributes");
  const Value least = required_part(schema, schema::invent(schema, invention()), path);
  request.body = Value::object().with(schema::conform(schema, least, invention()));
  const auto set = [&](const std::string& name, std::string_view text) {
    path.push_back(name);
    request.body = section::with_path(request.body, path, text);
    path.pop_back();
  };
  const schema::Property* id = inferred::spelt_like(envelope.fields(), site.role->resource->id_field);
  if (id != nullptr && id->required && !id->schema.outline().read_only && id->name != field) {
    request.new_id = id->schema;
    set(id->name, new_id_blank);
  }
  if (!field.empty()) set(field, blank);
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

/// `scope` has a value for each of the path's first links.
SampleRequest sample_request(const Site& site, std::span<const Value> scope, const std::string& field = {},
                             std::string_view blank = {}) {
  const Endpoint& endpoint = *site.endpoint;
  const inferred::Plan& plan = site.plan();
  const wire::ArgumentNames names(endpoint);
  SampleRequest request{
      .endpoint = &endpoint, .target = endpoint.path, .headers = Value::object(), .args = Value::object()};
  std::vector<std::string> query;
  for (std::size_t at = 0; at < endpoint.slots.size(); ++at) {
    const Slot& slot = endpoint.slots[at];
    if (!slot.required || names.name_of_slot(at).empty()) continue;
    Value value = sample_value(slot);
    const auto link = static_cast<std::size_t>(std::ranges::find(plan.parameters, slot.name) - plan.parameters.begin());
    if (slot.place == Place::path && link < scope.size()) value = scope[link];
    if (site.role->action == Action::remove && slot.name == plan.key_name) value = id_blank;
    request.args = request.args.with(names.name_of_slot(at), value);
    if (slot.place == Place::path) request.target = replace_all(request.target, "{" + slot.name + "}", plain(value));
    if (slot.place == Place::query) query.push_back(slot.name + "=" + plain(value));
    if (slot.place == Place::header) request.headers = request.headers.with(slot.name, plain(value));
  }
  if (!query.empty()) request.target += "?" + join(query, "&");
  if (site.role->action == Action::create) {
    fill_body(request, site, field, blank);
    request.args = request.args.with(names.name_of_body(), request.body);
  }
  return request;
}

std::vector<Value> sample_scope(const Site& site) {
  std::vector<Value> scope;
  for (const std::string& name : site.plan().parameters) {
    const auto slot = std::ranges::find(site.endpoint->slots, name, &Slot::name);
    scope.push_back(slot == site.endpoint->slots.end() ? Value("1") : sample_value(*slot));
  }
  return scope;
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
    const schema::Property* label = choose_label(create);
    const Site* list = beside(create, Action::list);
    if (label == nullptr || list == nullptr) return {};
    const std::vector<Value> scope = sample_scope(create);
    Exercise exercise{.resource = &resource,
                      .label = shown_name(*label, resource),
                      .create = sample_request(create, scope, label->name, label_blank),
                      .list = sample_request(*list, scope)};
    if (const Site* remove = beside(create, Action::remove)) exercise.remove = sample_request(*remove, scope);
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
      return Dependent{&resource, links.back().field, sample_request(site, scope)};
    }
    if (links.size() != scope.size() || !std::ranges::all_of(links, is_presumed)) return {};
    for (const schema::Property* field : site.plan().request.fields()) {
      const schema::Outline& outline = field->schema.outline();
      if (outline.read_only || !inferred::may_be_scalar(field->schema) || !refers_to(resource, *field, owner)) continue;
      Dependent dependent{&resource, field->name, sample_request(site, scope, field->name, id_blank)};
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
    return std::tuple(label_rank(exercise.label) == std::ssize(best_labels), exercise.dependents.empty(),
                      !exercise.remove, label_rank(exercise.label));
  });
  return exercises;
}

Value sample_id(const schema::Schema& schema, std::int64_t serial) {
  return schema::invent_id(schema, invention(), serial);
}

std::vector<std::string> writing_operations(const Description& description, const Model& model) {
  std::vector<std::string> names;
  for (std::size_t at = 0; at < model.roles.size(); ++at) {
    const Endpoint& endpoint = description.endpoints[at];
    const Action action = model.roles[at].action;
    if (action != Action::list && action != Action::read && !is_listed(endpoint.method, "GET HEAD OPTIONS"))
      names.push_back(endpoint.name);
  }
  return names;
}

}  // namespace sandlot::openapi
