#include <algorithm>

#include "base/text.hpp"
#include "services/openapi/endpoint_names.hpp"
#include "services/openapi/infer/survey.hpp"
#include "services/openapi/infer/words.hpp"

namespace sandlot::openapi::inferred {
namespace {

std::vector<std::string> names_of(const Survey& survey) {
  std::vector<std::string> names;
  for (const Site& site : survey.sites) {
    if (!site.name.empty()) names.push_back(site.name);
  }
  return names;
}

void take_away(Survey& survey, std::size_t endpoint) {
  for (Site& site : survey.sites) std::erase_if(site.uses, [&](const Use& use) { return use.endpoint == endpoint; });
}

void dissolve(Survey& survey, Site& site) {
  for (const Use& use : site.all_uses()) survey.reasons[use.endpoint] = "the world says so";
  for (Site* guest : site.guests) guest->uses.clear();
  if (site.home != nullptr) std::erase(site.home->guests, &site);
  site.guests.clear();
  site.uses.clear();
  site.name.clear();
}

/// A new site in place of whichever were at that node.
Site& redeclare(Survey& survey, PathNode& base, bool is_singleton) {
  for (Site& site : survey.sites) {
    if (site.base == &base) dissolve(survey, site);
  }
  Site& site = declare_site(survey, base, is_singleton);
  const std::vector<Use> uses = site.uses;
  for (const Use& use : uses) take_away(survey, use.endpoint);
  site.uses = uses;
  return site;
}

PathNode& node_at(Survey& survey, const Node& path) {
  PathNode* node = survey.tree.find(path.text());
  if (node == nullptr) {
    std::vector<std::string> paths;
    for (const PathNode& known : survey.tree.nodes) {
      if (known.parent != nullptr) paths.push_back(known.path);
    }
    path.fail("the description has no path \"" + path.text() + "\"", suggest(path.text(), paths));
  }
  return *node;
}

/// The site that an entry is about, made anew if the entry says that it is something else.
Site& site_for(Survey& survey, const Node& entry) {
  const std::string name = entry.key().text();
  const auto known = std::ranges::find(survey.sites, name, &Site::name);
  const Node singleton = entry["singleton"];
  if (const Node path = entry["path"]) {
    PathNode* base = &node_at(survey, path);
    if (base->is_parameter && base->parameter == nullptr && !singleton.boolean_or(false)) base = base->parent;
    const auto there =
        std::ranges::find_if(survey.sites, [&](const Site& site) { return site.base == base && !site.name.empty(); });
    if (there != survey.sites.end() && singleton.boolean_or(there->is_singleton) == there->is_singleton) return *there;
    return redeclare(survey, *base, singleton.boolean_or(false));
  }
  if (known != survey.sites.end() && !name.empty()) {
    const bool is_singleton = singleton.boolean_or(known->is_singleton);
    return is_singleton == known->is_singleton ? *known : redeclare(survey, *known->base, is_singleton);
  }
  if (!entry["operations"]) {
    const std::string hint = suggest(name, names_of(survey));
    entry.key().fail("unknown resource \"" + name + "\"",
                     hint + (hint.empty() ? "" : " ") + "(to declare one, give its path or its operations)");
  }
  return survey.sites.emplace_back(Site{.base = &survey.tree.nodes.front(),
                                        .is_singleton = singleton.boolean_or(false),
                                        .noun = words::singular(words::snake(name))});
}

void assign(Survey& survey, Site& site, Action action, const Node& name) {
  const std::size_t endpoint = find_endpoint(name, survey.description);
  take_away(survey, endpoint);
  survey.reasons[endpoint] = "the world says so";
  if (action == Action::none) return;
  if (site.is_singleton && (action == Action::create || action == Action::list)) {
    name.fail("a singleton is only read, updated and deleted");
  }
  if (survey.description.endpoints[endpoint].method == "GET" && action != Action::read && action != Action::list) {
    name.fail("a GET changes no record", "it can be a read or a list");
  }
  PathNode* node = survey.tree.node_of[endpoint];
  PathNode* last = node;
  while (last != nullptr && !last->is_parameter) last = last->parent;
  const bool is_on_item = last != nullptr && !site.is_singleton && action != Action::list &&
                          (action != Action::create || last == site.item);
  PathNode* base = is_on_item ? last->parent : node;
  Site* place = &site;
  if (site.base->parent == nullptr && site.uses.empty()) {
    site.base = base;
    site.above = base->parameters();
  } else if (base->parameters() != site.above) {
    place =
        &survey.sites.emplace_back(Site{.base = base, .noun = site.noun, .above = base->parameters(), .home = &site});
    site.guests.push_back(place);
  }
  if (is_on_item && place->item == nullptr) place->item = last;
  if (is_on_item && (last->site == nullptr || last->site->uses.empty())) last->site = place;
  place->uses.push_back({endpoint, action, is_on_item, name});
}

/// "data", "result.ticket", or false for none.
GivenKeys keys_of(const Node& envelope) {
  if (!envelope) return {};
  std::vector<std::string> keys;
  if (envelope.value() == Value(false)) return keys;
  const std::string text = envelope.text();
  for (const std::string_view key : split(text, '.')) keys.emplace_back(key);
  return keys;
}

/// Refuses a key that none of the resource's bodies can have, as it would have no effect.
void check_envelope(const Survey& survey, const Site& site, const Node& given, bool of_requests, bool of_replies) {
  const GivenKeys keys = keys_of(given);
  if (!keys || keys->empty()) return;
  std::vector<std::string> others;
  for (const Use& use : site.all_uses()) {
    const Endpoint& endpoint = survey.endpoint(use);
    std::vector<schema::Schema> bodies;
    if (of_requests && !endpoint.body.empty()) bodies.push_back(request_body(endpoint));
    if (of_replies && use.action != Action::remove)
      bodies.push_back(success_of(endpoint, use.action == Action::create).body());
    for (const schema::Schema& body : bodies) {
      // An open body proves nothing while another is described.
      if (properties_of(body).empty() && body.outline().type != schema::Type::array) continue;
      const Envelope reached = given_envelope(body, *keys);
      if (reached.steps.size() - (reached.has_list() ? 1 : 0) >= keys->size()) return;
      for (const schema::Property* property : reached.fields()) others.push_back(property->name);
    }
  }
  if (others.empty()) return;
  given.fail("no body of " + site.name + " has \"" + given.text() + "\"", suggest(keys->back(), others));
}

void correct(Survey& survey, Site& site, const Node& entry) {
  const Node operations = entry["operations"];
  static const std::vector<std::string> actions{"none", "create", "list", "read", "update", "delete"};
  operations.allow_keys(actions);
  for (const Node& role : operations.members()) {
    const auto action = static_cast<Action>(role.key().choice("role", actions));
    for (const Node& name : role.one_or_more()) assign(survey, site, action, name);
  }
  const Node envelope = entry["envelope"];
  const bool is_split = envelope.value().is_object();
  if (is_split) {
    envelope.allow_keys({"request", "reply", "list"});
    check_envelope(survey, site, envelope["request"], true, false);
    check_envelope(survey, site, envelope["reply"], false, true);
  } else {
    check_envelope(survey, site, envelope, true, true);
  }
  if (site.is_singleton && entry["id"]) entry["id"].fail("a singleton has no id");
  if (entry["list"] && std::ranges::count(site.all_uses(), Action::list, &Use::action) == 0) {
    entry["list"].key().fail("no operation lists " + site.name, "name one under operations");
  }
  site.corrections = {.id = entry["id"],
                      .parent = entry["parent"],
                      .parent_field = entry["parent_field"],
                      .must_exist = entry["must_exist"],
                      .put = entry["put"],
                      .fields = entry["fields"],
                      .list = entry["list"],
                      .request_keys = keys_of(is_split ? envelope["request"] : envelope),
                      .reply_keys = keys_of(is_split ? envelope["reply"] : envelope),
                      .list_keys = is_split ? keys_of(envelope["list"]) : std::nullopt};
}

}  // namespace

void apply_overrides(Survey& survey, const Node& overrides) {
  // Names change last, so that every entry is found by the name that inference gave.
  std::vector<std::pair<Site*, Node>> names;
  for (const Node& entry : overrides.members()) {
    entry.allow_keys({"name", "path", "singleton", "ignore", "id", "parent", "parent_field", "must_exist", "envelope",
                      "put", "fields", "operations", "list"});
    survey.is_corrected = true;
    Site& site = site_for(survey, entry);
    if (entry["ignore"].boolean_or(false)) {
      dissolve(survey, site);
      continue;
    }
    if (site.name.empty()) site.name = entry.key().text();
    correct(survey, site, entry);
    names.emplace_back(&site, entry["name"] ? entry["name"] : entry.key());
  }
  for (const auto& [site, name] : names) site->name = name.text();
  const auto taken = names_of(survey);
  for (const auto& [site, name] : names) {
    if (!is_identifier(site->name)) {
      name.fail("checks cannot name a collection \"" + site->name + "\"", "use letters, digits and _");
    }
    if (std::ranges::count(taken, site->name) > 1) name.fail("two resources are called \"" + site->name + "\"");
  }
}

}  // namespace sandlot::openapi::inferred
