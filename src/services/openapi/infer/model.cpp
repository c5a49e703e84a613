#include "services/openapi/model.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "services/openapi/crud/store.hpp"
#include "services/openapi/infer/fields.hpp"
#include "services/openapi/infer/words.hpp"

namespace sandlot::openapi {

using namespace inferred;

namespace {

using schema::Property;

bool writes(const Use& use) { return use.action == Action::create || use.action == Action::update; }

bool is_json_patch(const Envelope& request) {
  return request.has_list() && named(request.fields(), "op") != nullptr && named(request.fields(), "path") != nullptr;
}

Envelope request_of(const Survey& survey, const Site& home, const Use& use) {
  const schema::Schema body = request_body(survey.endpoint(use));
  const GivenKeys& keys = home.corrections.request_keys;
  const Envelope request = keys ? given_envelope(body, *keys) : request_envelope(body, home.noun, home.shown);
  if (!keys && use.action == Action::create && request.steps.empty() && !are_alike(request, home.shown)) {
    if (auto several = list_envelope(body, home.noun, false); several && are_alike(*several, home.shown))
      return *std::move(several);
  }
  return home.is_singleton && request.has_list() && !is_json_patch(request) ? Envelope{.item = body} : request;
}

Properties fields_of(const std::vector<Envelope>& envelopes) {
  Properties all;
  for (const Envelope& envelope : envelopes) std::ranges::copy(envelope.fields(), std::back_inserter(all));
  return all;
}

Bodies bodies_of(const Survey& survey, const Site& site) {
  Traits& traits = *site.resource->traits;
  Bodies bodies{.replies = {site.shown}};
  const auto add = [](std::vector<Envelope>& known, Envelope envelope) {
    const auto is_same = [&](const Envelope& other) { return other.item.identity() == envelope.item.identity(); };
    if (std::ranges::none_of(known, is_same)) known.push_back(std::move(envelope));
  };
  const Properties shown = site.shown.fields();
  for (const Use& use : site.all_uses()) {
    const Endpoint& endpoint = survey.endpoint(use);
    const schema::Schema reply = success_of(endpoint, use.action == Action::create).body();
    if (use.action == Action::list) add(bodies.replies, page_envelope(traits, reply));
    if (use.action == Action::create || use.action == Action::read) add(bodies.replies, item_envelope(traits, reply));
    if (!writes(use)) continue;
    const Envelope request = request_of(survey, site, use);
    if (is_json_patch(request)) continue;
    add(bodies.requests, request);
    if (traits.creatable.empty() && use.action == Action::create) traits.creatable = request.fields();
    for (const Slot& slot : endpoint.slots) {
      if (slot.place == Place::query && spelt_like(shown, slot.name) != nullptr) bodies.query.push_back(&slot);
    }
  }
  return bodies;
}

Bodies make_resource(Model& model, const Survey& survey, Site& site, std::string_view service_name) {
  if (!site.guests.empty() || survey.is_corrected) site.shown = find_shown(survey, site);
  Resource& resource = model.resources.emplace_back(Resource{.name = site.name,
                                                             .path = site.base->path.empty() ? "/" : site.base->path,
                                                             .is_singleton = site.is_singleton,
                                                             .item = site.shown.item,
                                                             .traits = std::make_shared<Traits>()});
  site.resource = &resource;
  resource.collection.name = std::string(service_name) + "." + site.name;
  Traits& traits = *resource.traits;
  traits.noun = site.noun;
  traits.salt = stable_hash(resource.collection.name);
  traits.shown = site.shown;
  if (site.shown.has_attributes) resource.item = named(properties_of(site.shown.item), "attributes")->schema;
  traits.reply_keys = site.corrections.reply_keys;
  traits.list_keys = site.corrections.list_keys;
  traits.list_overrides = site.corrections.list;
  for (const Use& use : site.uses) {
    const bool is_own = (use.is_on_item && !use.is_of_fields) || site.is_singleton;
    if (is_own && (use.action == Action::read || traits.item_path.empty()))
      traits.item_path = survey.endpoint(use).path;
  }
  Bodies bodies = bodies_of(survey, site);
  if (!site.is_singleton) find_identity(survey, site, fields_of(bodies.replies), fields_of(bodies.requests));
  return bodies;
}

bool says_create(const Endpoint& endpoint) {
  return declares(endpoint, "201") ||
         words::mentions(endpoint.name + " " + endpoint.summary, {"create", "creates", "upsert", "add", "adds"});
}

bool has_create(const Site& home) { return std::ranges::count(home.all_uses(), Action::create, &Use::action) > 0; }

Upsert upsert_of(const Endpoint& endpoint, const Site& home) {
  if (endpoint.method != "PUT") {
    return declares(endpoint, "201") && declares(endpoint, "200") ? Upsert::always : Upsert::never;
  }
  if (has_create(home)) {
    const bool says_both = words::mentions(endpoint.name + " " + endpoint.summary, {"create", "creates", "upsert"});
    const bool answers_both = declares(endpoint, "201") && success_of(endpoint, false).status != 201;
    return says_both || answers_both ? Upsert::always : Upsert::never;
  }
  return says_create(endpoint) || !declares(endpoint, "404") ? Upsert::always : Upsert::unless_seeded;
}

/// A PUT replaces, unless its schema shows that it takes a part: it requires nothing, though a create does or though it
/// comes in an envelope.
bool replaces(const Endpoint& endpoint, const Site& home, const Envelope& request) {
  if (endpoint.method != "PUT") return false;
  static const std::vector<std::string> ways{"merge", "replace"};
  if (home.corrections.put) return home.corrections.put.choice("way to put", ways) == 1;
  const auto requires_some = [](const schema::Schema& one) {
    return std::ranges::any_of(properties_of(one), &Property::required);
  };
  const auto& variants = request.item.outline().variants;
  if (std::ranges::any_of(request.fields(), &Property::required) && std::ranges::all_of(variants, requires_some))
    return true;
  const bool create_requires = std::ranges::any_of(home.resource->traits->creatable, [&](const Property* property) {
    return property->required && property->name != home.resource->id_field;
  });
  return !create_requires && request.steps.empty();
}

/// Looks for the id of an operation on a collection's path in its query and its body.
bool find_key(Plan& plan, const Endpoint& endpoint, const Resource& resource) {
  const Traits& traits = *resource.traits;
  for (const std::string& name :
       {resource.id_field, traits.id_parameter, traits.noun + "_" + resource.id_field, traits.noun}) {
    for (const Slot& slot : endpoint.slots) {
      if (slot.place != Place::query || words::bare(slot.name) != words::bare(name) || !may_be_scalar(slot.schema))
        continue;
      plan.key_place = KeyPlace::query;
      plan.key_name = slot.name;
      return true;
    }
    const Property* field = plan.request.has_list() ? nullptr : spelt_like(plan.request.fields(), name);
    if (field == nullptr || !may_be_scalar(field->schema) || field->schema.outline().read_only) continue;
    plan.key_place = KeyPlace::body;
    plan.key_name = field->name;
    return true;
  }
  return false;
}

/// Tells each resource what this endpoint's path asks of its id, so that its new ids can be used there.
void note_parameters(const Plan& plan, const Endpoint& endpoint) {
  for (const Slot& slot : endpoint.slots) {
    const auto at = static_cast<std::size_t>(std::ranges::find(plan.parameters, slot.name) - plan.parameters.begin());
    const Mount* owner = at < plan.parameters.size() ? plan.mount->links[at].owner : nullptr;
    if (plan.key_place == KeyPlace::path && slot.name == plan.key_name) owner = plan.mount;
    if (slot.place != Place::path || owner == nullptr) continue;
    const auto demands = [](const schema::Schema& schema) {
      const schema::Outline& outline = schema.outline();
      return std::tuple(outline.type == schema::Type::integer || outline.type == schema::Type::number,
                        outline.keywords["pattern"].text(), outline.keywords["format"].text() == "uuid");
    };
    auto& known = owner->resource->traits->id_parameters;
    if (demands(slot.schema) != demands({}) && std::ranges::count(known, demands(slot.schema), demands) == 0)
      known.push_back(slot.schema);
  }
}

void assign_role(Model& model, Survey& survey, const Site& site, const Use& use) {
  const Site& home = site.home != nullptr ? *site.home : site;
  const Endpoint& endpoint = survey.endpoint(use);
  auto plan = std::make_shared<Plan>();
  plan->mount = site.mount;
  plan->parameters = survey.tree.parameters[use.endpoint];
  if (!endpoint.body.empty() || home.corrections.request_keys) plan->request = request_of(survey, home, use);
  if (use.is_on_item) {
    plan->key_place = KeyPlace::path;
    plan->key_name = plan->parameters.back();
    plan->parameters.pop_back();
  } else if (!home.is_singleton && use.action != Action::create && use.action != Action::list &&
             !find_key(*plan, endpoint, *site.resource)) {
    survey.reasons[use.endpoint] =
        "neither its path, its query nor its body has the " + site.resource->id_field + " of one item";
    if (use.given) use.given.fail(survey.reasons[use.endpoint]);
    return;
  }
  if (use.action == Action::update && !use.is_of_fields) {
    plan->upsert = upsert_of(endpoint, home);
    plan->replaces = replaces(endpoint, home, plan->request);
  }
  note_parameters(*plan, endpoint);
  Role& role = model.roles[use.endpoint];
  role = {.action = use.action, .resource = site.resource, .plan = std::move(plan)};
}

/// A mistake in the world is reported now; otherwise a list is worked out when it is first asked for.
void check_lists(const Model& model, const Description& description, const Resource& resource) {
  if (!resource.traits->list_overrides) return;
  std::vector<const Listing*> listings;
  for (std::size_t at = 0; at < model.roles.size(); ++at) {
    const Role& role = model.roles[at];
    if (role.action == Action::list && role.resource == &resource)
      listings.push_back(&listing_of(description.endpoints[at], role));
  }
  check_overrides(listings, resource.traits->list_overrides);
}

/// For an endpoint that fits no resource: the nearest item or singleton that it lies under.
Role role_below(const Survey& survey, std::size_t endpoint) {
  auto plan = std::make_shared<Plan>();
  Role role{.reason = survey.reasons[endpoint], .plan = plan};
  const PathNode* node = survey.tree.node_of[endpoint];
  while (node != nullptr && (node->site == nullptr || node->site->mount == nullptr)) node = node->parent;
  if (node != nullptr) {
    role.resource = node->site->resource;
    plan->mount = node->site->mount;
    plan->parameters = survey.tree.parameters[endpoint];
    if (!role.resource->is_singleton) {
      plan->key_place = KeyPlace::path;
      plan->key_name = plan->parameters[plan->mount->links.size()];
    }
    plan->parameters.resize(plan->mount->links.size());
  }
  if (!role.reason.empty()) return role;
  const std::string& method = survey.description.endpoints[endpoint].method;
  if (method == "GET") {
    role.reason = "its reply is neither an item nor a list of them, and nothing writes to its path";
  } else if (words::among(method, {"POST", "PUT", "PATCH", "DELETE"})) {
    role.reason = role.resource != nullptr ? "it is a command below " + role.resource->name +
                                                 ", and the description does not say what that changes"
                                           : "nothing reads back what is sent to its path";
  } else {
    role.reason = method + " is none of create, list, read, update and delete";
  }
  return role;
}

/// The caller's own account, which nearly every path starts with, is there before any call makes one.
bool is_tenant(const Model& model, const Resource& resource) {
  const std::size_t below = resource.traits->dependents.size();
  return below >= 8 && below * 10 >= model.resources.size() * 8 &&
         words::among(resource.traits->noun, {"account", "tenant", "organization", "org", "workspace"});
}

Presumption presumption_of(const Model& model, const Survey& survey, const Site& site) {
  if (const Node& given = site.corrections.must_exist)
    return given.boolean() ? Presumption::never : Presumption::always;
  const auto creates = [&](const Use& use) {
    const Endpoint& endpoint = survey.endpoint(use);
    return use.action == Action::create ||
           (use.is_on_item && !use.is_of_fields && endpoint.method == "PUT" && says_create(endpoint));
  };
  if (std::ranges::none_of(site.all_uses(), creates) || is_tenant(model, *site.resource))
    return Presumption::unless_seeded;
  // One that is made only under some other parent, as a repository is under an organization, is mostly there already.
  const auto creates_beside = [&](const Site* other) {
    return other->base->anchor().parent == site.base->anchor().parent && std::ranges::any_of(other->uses, creates);
  };
  return creates_beside(&site) || std::ranges::any_of(site.guests, creates_beside) ? Presumption::never
                                                                                   : Presumption::until_created;
}

}  // namespace

const Resource* Model::find(std::string_view name) const {
  const auto found = std::ranges::find(resources, name, &Resource::name);
  return found != resources.end() ? &*found : nullptr;
}

void infer(Model& model, const Description& description, std::string_view service_name, const Node& overrides) {
  Survey survey(description);
  find_sites(survey);
  join_sites(survey);
  find_field_updates(survey);
  name_sites(survey);
  apply_overrides(survey, overrides);

  std::vector<std::pair<const Site*, Bodies>> homes;
  for (Site& site : survey.sites) {
    if (!site.name.empty()) homes.emplace_back(&site, make_resource(model, survey, site, service_name));
  }
  link_sites(survey);
  ShapeMaker shapes(model);
  for (const auto& [site, bodies] : homes) {
    site->resource->traits->presumption = presumption_of(model, survey, *site);
    declare_fields(*site, bodies, shapes);
    store::add_indexes(*site->resource);
  }

  model.roles.resize(description.endpoints.size());
  for (const Site& site : survey.sites) {
    for (const Use& use : site.uses) assign_role(model, survey, site, use);
  }
  for (std::size_t endpoint = 0; endpoint < model.roles.size(); ++endpoint) {
    if (!model.roles[endpoint].plan) model.roles[endpoint] = role_below(survey, endpoint);
  }
  for (const Resource& resource : model.resources) check_lists(model, description, resource);
}

}  // namespace sandlot::openapi
