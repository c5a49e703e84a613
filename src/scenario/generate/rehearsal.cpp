#include "scenario/generate/rehearsal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <string_view>
#include <utility>

#include "base/text.hpp"
#include "scenario/generate/stage.hpp"
#include "services/openapi/infer/words.hpp"
#include "value/plain_text.hpp"

namespace sandlot::generate {
namespace {

namespace inferred = openapi::inferred;
using openapi::Action;
using openapi::Resource;
using openapi::Site;
using schema::Property;

constexpr auto seed_labels = std::to_array<std::string_view>({"Harbor Lantern", "Meadow Compass", "Quartz Orchard"});
constexpr std::string_view new_label = "Juniper Signal";
constexpr std::int64_t new_id_serial = 77;

/// So that a step takes a description's `${{` as it is written.
Value without_blanks(const Value& value) {
  if (value.is_string()) return replace_all(value.text(), "${{", R"(${{ "$" }}{{)");
  std::vector<Value> items;
  std::ranges::transform(value.items(), std::back_inserter(items), without_blanks);
  Value plain = value.is_list() ? Value::list(std::move(items)) : value;
  for (const auto& [key, member] : value.members()) plain = plain.with(key.text(), without_blanks(member));
  return plain;
}

Value step_of(const Api& api, const Site& site, const openapi::SampleRequest& request) {
  return Value::object({{"as", "agent"}, {"call", api.operation(site)}, {"args", without_blanks(request.args)}});
}

bool holds(const Value& reply, const Value& wanted) {
  if (reply == wanted) return true;
  return std::ranges::any_of(reply.items(), [&](const Value& item) { return holds(item, wanted); }) ||
         std::ranges::any_of(reply.members(), [&](const Member& member) { return holds(member.value, wanted); });
}

/// A step takes any body, but a request over HTTP only these.
bool takes_structure(const openapi::Content& content) {
  const std::string& type = content.media_type;
  return content.is_json() || is_listed(type, "application/x-www-form-urlencoded text/plain") ||
         type.starts_with("multipart/") || type.find('*') != std::string::npos;
}

bool is_json_patch(const Site& site) {
  const schema::Outline& item = inferred::request_body(*site.endpoint).outline().items.outline();
  return item.property("op") != nullptr && item.property("path") != nullptr;
}

/// Sets up the records for one request, makes it, and looks at what came of it.
class Rehearser {
 public:
  Rehearser(const Api& api, const Assignment& assignment, Way way)
      : api_(api), story_(assignment.story), way_(way), stage_(api), result_{.site = api.site(assignment.endpoint)} {}

  Result<Rehearsal> run() && {
    scope_ = openapi::sample_scope(site());
    if (mount() != nullptr && way_.has_parents) scope_ = stage_.scope_of(*mount(), scope_);
    if (mount() != nullptr && way_.is_seeded) {
      if (const auto failure = seed()) return *failure;
    }
    const Value sent = body();
    result_.request = openapi::sample_request(site(), scope_, key(), sent);
    result_.step = step_of(api_, site(), result_.request);
    result_.seeds = stage_.seeds();
    const auto played = play(stage_.world(), result_.step);
    if (!played) return played.error();
    result_.shows = mount() != nullptr && way_.is_seeded && shows(*played);
    if (result_.shows && action() == Action::update) find_spared(*played);
    if (story_ && !result_.shows) return Error{"the request does not bring about what the task asks for"};
    if (story_ && action() != Action::create) {
      if (const auto failure = find_search()) return *failure;
      result_.blanked = openapi::sample_request(site(), scope_, openapi::id_blank, sent);
    }
    return std::move(result_);
  }

 private:
  const Site& site() const { return result_.site; }
  Action action() const { return site().role->action; }
  const inferred::Mount* mount() const { return site().plan().mount; }
  const Resource& resource() const { return *mount()->resource; }
  Value key() const { return result_.target.is_null() ? Value() : result_.target[resource().id_field]; }

  /// Without those that say which record it is, or where.
  inferred::Properties free_fields(inferred::Properties fields) const {
    std::erase_if(fields, [&](const Property* field) {
      const std::string name = openapi::shown_name(*field, resource());
      return name.empty() || name == resource().id_field || place_.find(name) != nullptr;
    });
    return fields;
  }

  std::vector<Value> plain_records() {
    const inferred::Traits& traits = *resource().traits;
    const Property* label =
        openapi::choose_label(free_fields(traits.shown.fields()), resource(), schema::Direction::response);
    if (label != nullptr) result_.label = label->name;
    const std::size_t count = !resource().is_singleton ? seed_labels.size() : action() == Action::create ? 0 : 1;
    std::vector<Value> records(count, Value::object());
    for (std::size_t at = 0; at < count && label != nullptr; ++at)
      records[at] = records[at].with(label->name, seed_labels[at]);
    return records;
  }

  std::optional<Error> seed() {
    place_ = stage_.place_at(*mount(), scope_);
    for (const Value& fields : story_ ? story_->records : plain_records()) {
      const auto added = stage_.add(resource(), fields.with(place_));
      if (!added) return added.error();
      result_.records.push_back(*added);
    }
    result_.identity = Value::object();
    for (const inferred::Link& link : site().links()) {
      if (const Value* value = place_.find(link.field)) result_.identity = result_.identity.with(link.field, *value);
    }
    if (action() == Action::create || action() == Action::list || result_.records.empty()) return {};
    result_.target = result_.records[story_ ? story_->target : result_.records.size() / 2];
    if (!resource().is_singleton) result_.identity = Value::object({{resource().id_field, key()}});
    return {};
  }

  /// By the request's names.
  Value fields_to_write(const inferred::Properties& fields) const {
    if (story_) return story_->fields;
    const inferred::Properties free = free_fields(fields);
    if (const Property* label = openapi::choose_label(free, resource()))
      return Value::object({{label->name, new_label}});
    if (action() == Action::create) return Value::object();
    for (const Property* field : free) {
      const Value value = openapi::sample_field(*field);
      if (!field->schema.outline().read_only && !value.is_null() && !value.is_object() && !value.is_list())
        return Value::object({{field->name, value}});
    }
    return Value::object();
  }

  /// What a required field must be for the request to fit the records. Null if anything will do.
  Value fitting_value(const Property& field) {
    const std::string name = openapi::shown_name(field, resource());
    if (const Value* kept = (result_.target.is_null() ? place_ : result_.target).find(name)) return *kept;
    if (name == resource().id_field) return openapi::sample_id(field.schema, new_id_serial);
    for (const Resource& other : api_.model.resources) {
      const bool refers = inferred::words::bare(field.name) == inferred::words::bare(other.traits->noun) + "id";
      if (refers && !other.is_singleton && &other != &resource() && !other.traits->mounts.empty())
        return stage_.parent(other.traits->mounts.front(), scope_);
    }
    return {};
  }

  Value patch() {
    if (result_.label.empty() || story_) return Value::list();
    result_.written = Value::object({{result_.label, new_label}});
    return Value::list({Value::object({{"op", "replace"}, {"path", "/" + result_.label}, {"value", new_label}})});
  }

  Value item_body(Value body) {
    const inferred::Properties fields = site().plan().request.fields();
    for (const Property* field : fields) {
      if (!field->required || field->schema.outline().read_only) continue;
      const Value value = fitting_value(*field);
      if (!value.is_null() && schema::fits(field->schema, value))
        body = openapi::with_field(site(), body, field->name, value);
    }
    const Value wanted = fields_to_write(fields);
    for (const auto& [name, value] : wanted.members()) {
      const Property* field = inferred::named(fields, name.text());
      body = openapi::with_field(site(), body, name.string(), value);
      const std::string shown = field != nullptr ? openapi::shown_name(*field, resource()) : "";
      result_.written = result_.written.with(shown.empty() ? name.text() : std::string_view(shown), value);
    }
    return body;
  }

  Value body() {
    result_.written = Value::object();
    const openapi::Endpoint& endpoint = *site().endpoint;
    if (endpoint.body.empty() || is_listed(endpoint.method, "GET HEAD")) return {};
    Value body = openapi::sample_body(site(), way_.fullness);
    const bool writes_item = (action() == Action::create || action() == Action::update) && way_.is_seeded;
    if (writes_item && is_json_patch(site())) return patch();
    const bool has_fields = !site().plan().request.has_list() && !site().plan().request.fields().empty();
    if (writes_item && has_fields) body = item_body(body);
    if (site().plan().key_place == inferred::KeyPlace::body && !key().is_null())
      body = openapi::with_field(site(), body, site().plan().key_name, key());
    if (!endpoint.body_required && body.size() == 0 && !writes_item) return {};
    return body.is_null() ? Value::object() : body;
  }

  bool shows(const Played& played) const {
    const auto count = [&](const World& world) {
      return records_with(world, resource(), result_.identity.with(result_.written)).size();
    };
    const auto is_in_reply = [&](const Value& record) { return holds(played.reply, record[result_.label]); };
    // A field that is left to chance could start as the task wants it.
    const bool is_telling = story_ || holds(result_.written, new_label);
    switch (action()) {
      case Action::create:
      case Action::update:
        return is_telling && count(stage_.world()) == 0 && count(played.world) == 1;
      case Action::remove:
        return !resource().is_singleton && count(stage_.world()) == 1 && count(played.world) == 0;
      case Action::read:
        return !result_.label.empty() && is_in_reply(result_.target);
      case Action::list:
        return !result_.label.empty() && std::ranges::all_of(result_.records, is_in_reply);
      case Action::none:
        break;
    }
    return false;
  }

  /// Not for a request that replaces the record: an agent may fairly send back all that it read.
  void find_spared(const Played& played) {
    if (site().plan().replaces || way_.fullness == openapi::Fullness::all) return;
    const std::vector<Value> before = records_with(stage_.world(), resource(), result_.identity);
    const std::vector<Value> after = records_with(played.world, resource(), result_.identity);
    if (before.size() != 1 || after.size() != 1) return;
    const auto moves_itself = [](const std::string& word) {
      return inferred::words::among(word, {"updated", "update", "modified", "changed", "edited", "version", "etag"});
    };
    for (const Property* field : free_fields(site().plan().request.fields())) {
      const std::string name = openapi::shown_name(*field, resource());
      if (field->required || field->schema.outline().read_only || inferred::is_reserved(name)) continue;
      if (result_.written.find(name) == nullptr && before.front()[name] == after.front()[name] &&
          std::ranges::none_of(inferred::words::of(name), moves_itself))
        result_.spared.push_back(name);
    }
  }

  /// A list that shows the target's id, and something that only the target has and the task names.
  std::optional<Error> find_search() {
    for (std::size_t at = 0; at < api_.model.roles.size(); ++at) {
      const Site list = api_.site(at);
      if (list.role->action != Action::list || list.plan().mount != mount()) continue;
      const auto request = openapi::sample_request(list, scope_, {}, {});
      const auto played = play(stage_.world(), step_of(api_, list, request));
      const auto tells = [&](const Member& member) {
        const std::string word = to_lower(plain_text(member.value));
        const auto is_same = [&](const Value& other) { return other[member.key.text()] == member.value; };
        return word.size() > 2 && to_lower(story_->ask).find(word) != std::string::npos &&
               holds(played->reply, member.value) && std::ranges::count_if(result_.records, is_same) == 1;
      };
      if (!played || !holds(played->reply, key()) || std::ranges::none_of(result_.target.members(), tells)) continue;
      result_.search = request;
      return {};
    }
    return Error{"the task names nothing by which its record can be found in a list"};
  }

  const Api& api_;
  const std::optional<Story>& story_;
  Way way_;
  Stage stage_;
  Rehearsal result_;
  std::vector<Value> scope_;
  Value place_;
};

}  // namespace

Result<Rehearsal> rehearse(const Api& api, const Assignment& assignment, Way way) {
  const openapi::Endpoint& endpoint = *api.site(assignment.endpoint).endpoint;
  if (endpoint.variant.starts_with('#')) return Error{"its method and path are another operation's"};
  Result<Rehearsal> rehearsal = Rehearser(api, assignment, way).run();
  const bool has_structure = rehearsal && (rehearsal->request.body.is_object() || rehearsal->request.body.is_list());
  if (has_structure && !takes_structure(endpoint.body.front()))
    return Error{fmt::format("Sandlot reads no structured body of type {}", endpoint.body.front().media_type)};
  return rehearsal;
}

}  // namespace sandlot::generate
