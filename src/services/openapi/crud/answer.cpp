#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "services/openapi/crud/filling.hpp"
#include "services/openapi/crud/records.hpp"
#include "services/openapi/crud/store.hpp"
#include "services/openapi/crud/view.hpp"
#include "services/openapi/infer/words.hpp"
#include "value/json.hpp"
#include "value/plain_text.hpp"

namespace sandlot::openapi {
namespace inferred {

struct Answers {
  struct Answer {
    Success success;
    schema::Schema body;
    std::optional<View> view;  ///< Unless the reply is of something else than the role's resource
  };

  Answer usual;
  Answer on_creation;
};

}  // namespace inferred

using namespace inferred;

namespace {

using Answer = Answers::Answer;
using schema::Property;
using schema::Schema;
using schema::Type;

Answer plan_answer(const Endpoint& endpoint, const Role& role, bool created) {
  Answer answer{.success = success_of(endpoint, created)};
  answer.body = answer.success.body();
  if (answer.success.is_error && role.action != Action::list) answer.body = answer.success.content->schema;
  if (role.resource == nullptr) return answer;
  const Traits& traits = *role.resource->traits;
  const Schema body = answer.success.body();
  Envelope envelope = role.action == Action::list ? page_envelope(traits, body) : item_envelope(traits, body);
  if (role.resource->is_singleton && envelope.has_list() && role.action != Action::none) envelope = {.item = body};
  if (envelope.defies_schema) answer.body = {};
  const Properties fields = envelope.fields();
  const bool is_alike = are_alike(envelope, traits.shown);
  // `{status, message}` tells of the request, though the item has a status too.
  const bool is_receipt = !is_alike && !fields.empty() && std::ranges::all_of(fields, [](const Property* field) {
    return words::among(words::bare(field->name),
                        {"success", "ok", "status", "message", "code", "type", "error", "errors"});
  });
  bool shows_item = is_alike && !envelope.has_list();
  if (role.action == Action::remove)
    shows_item =
        is_alike || (!fields.empty() && fields.size() <= 4 && !is_receipt) || named(fields, "deleted") != nullptr;
  if (role.action == Action::create || role.action == Action::update) shows_item = !is_receipt;
  if (shows_item || role.action == Action::read || role.action == Action::list)
    answer.view.emplace(*role.resource, envelope);
  return answer;
}

std::string request_url(const Exchange& exchange) {
  std::vector<Value> values;
  const std::string& path = exchange.endpoint.path;
  for (std::size_t open = path.find('{'); open != std::string::npos; open = path.find('{', open + 1)) {
    values.push_back(exchange.input.path[path.substr(open + 1, path.find('}', open) - open - 1)]);
  }
  return root_url(*exchange.role.resource) + fill_path(path, values);
}

/// An envelope's link to itself, where its schema has one.
Value own_link(const Schema& body, const std::string& url) {
  for (const Property& property : body.outline().properties) {
    if (const Value link = self_link(property, url); !link.is_null() && !url.empty())
      return Value::object({{property.name, link}});
  }
  return Value::object();
}

Value page_body(const Exchange& exchange, const Answer& answer, const schema::Invention& invention, ListPage& page) {
  const Role& role = exchange.role;
  const World& world = exchange.context.tx.world();
  const Mount& mount = *role.plan->mount;
  const std::vector<Value> links = resolve_links(exchange);
  Candidates candidates = store::select(world, mount, links);
  candidates.find_by_id = [&](const Value& id) { return store::find_candidate(world, mount, links, candidates, id); };
  page = find_page(listing_of(exchange.endpoint, role), candidates, exchange.input, request_url(exchange));
  const Envelope& envelope = answer.view->envelope();
  for (Value& record : page.records) {
    record = answer.view->item(record);
    if (envelope.defies_schema) record = schema::conform(envelope.item, record, invention);
  }
  // A description that gives one item where a list belongs gets the newest.
  if (!envelope.has_list()) std::ranges::reverse(page.records);
  return wrap(answer.body, envelope.steps, page.records, page.envelope);
}

Value item_body(const Exchange& exchange, const Answer& answer, const Effect& effect) {
  const Envelope& envelope = answer.view->envelope();
  std::vector<Value> items;
  if (!effect.record.is_null()) items.push_back(answer.view->item(effect.record));
  for (const Value& other : effect.others) items.push_back(answer.view->item(other));
  if (exchange.role.action == Action::remove && !items.empty() && named(envelope.fields(), "deleted") != nullptr) {
    items.front() = items.front().with("deleted", true);
  }
  const Schema body = answer.success.body();
  if (envelope.steps.empty() && !items.empty()) return items.front();
  return wrap(body, envelope.steps, std::move(items), own_link(body, url_of(*exchange.role.resource, effect.record)));
}

/// The schema's properties that the request has too, and its lists as empty ones.
Value echo(const Schema& schema, const Exchange& exchange, const Value& sent, int depth) {
  if (schema.outline().type == Type::array) return Value::list();
  if (schema.outline().properties.empty()) return {};
  std::vector<Member> members;
  for (const Property& property : schema.outline().properties) {
    const std::string name = words::bare(property.name);
    const Type type = property.schema.outline().type;
    Value value;
    for (const Value* source : {&exchange.input.query, &exchange.input.path, &sent}) {
      for (const Member& member : source->members()) {
        if (words::bare(member.key.text()) == name) value = member.value;
      }
    }
    const bool is_wrapper =
        type == Type::object && depth < 2 && (name == "data" || schema.outline().properties.size() == 1);
    if (is_wrapper) value = echo(property.schema, exchange, value.is_object() ? value : sent, depth + 1);
    if (value.is_null() && type == Type::array && !name.starts_with("error")) value = Value::list();
    if (value.is_null() && name == "deleted" && exchange.endpoint.method == "DELETE") value = true;
    if (!value.is_null() && (is_wrapper || schema::fits(property.schema, value)))
      members.push_back({property.name, value});
  }
  return reassuring(schema, Value::object(std::move(members)));
}

const ResponseHeader* header_named(const Success& success, std::string_view name) {
  if (success.response == nullptr) return nullptr;
  const auto& headers = success.response->headers;
  const auto found =
      std::ranges::find_if(headers, [&](const ResponseHeader& one) { return equals_ignoring_case(one.name, name); });
  return found != headers.end() ? &*found : nullptr;
}

void add_headers(Reply& reply, const Exchange& exchange, const Success& success, const Effect& effect,
                 schema::Invention invention) {
  const bool wants_location = effect.created || header_named(success, "Location") != nullptr;
  if (wants_location && !effect.record.is_null()) {
    std::string url = url_of(*exchange.role.resource, effect.record);
    if (!url.empty()) reply.headers.emplace_back("Location", std::move(url));
  }
  if (success.response == nullptr) return;
  for (const ResponseHeader& header : success.response->headers) {
    const bool frames_body =
        words::among(to_lower(header.name), {"content-length", "content-encoding", "transfer-encoding", "connection"});
    const bool is_set = std::ranges::any_of(
        reply.headers, [&](const auto& each) { return equals_ignoring_case(each.first, header.name); });
    if (!header.required || frames_body || is_set) continue;
    invention.field = header.name;
    Value value = schema::invent(header.schema, invention);
    if (plain_text(value).empty() || value.is_null()) value = schema::invent_id(header.schema, invention, 1);
    reply.headers.emplace_back(header.name, printable(plain_text(value)));
  }
}

/// Whether the reply has a body. One that the description leaves out is sent where a client could not go on without it.
bool has_body(const Exchange& exchange, const Success& success, const Effect& effect) {
  if (success.status == 204 || success.status == 205 || exchange.endpoint.method == "HEAD") return false;
  if (success.content != nullptr || exchange.role.action == Action::read || exchange.role.action == Action::list)
    return true;
  return effect.created && exchange.role.plan->key_place != KeyPlace::path &&
         header_named(success, "Location") == nullptr;
}

/// The body made to fit; one made up for null.
Value fitted(const Schema& schema, Value body, const schema::Invention& invention) {
  const bool is_open = schema.outline().type == Type::any && schema.outline().variants.empty();
  if (body.is_null()) body = is_open ? Value::object() : schema::invent(schema, invention);
  return schema::conform(schema, body, invention);
}

/// Without the items that were made up for a list's `minItems`: a client would take them for records.
Value unpadded(const Schema& schema, const Value& body, std::span<const std::string> steps, std::size_t count) {
  if (steps.empty() || body.is_null()) return body;
  if (steps.front() == Envelope::list_step) {
    const auto items = body.items();
    return items.size() > count ? Value::list({items.begin(), items.begin() + static_cast<std::ptrdiff_t>(count)})
                                : body;
  }
  const Property* property = schema.outline().property(steps.front());
  const Value& padded = body[steps.front()];
  const Value inner = unpadded(property != nullptr ? property->schema : Schema(), padded, steps.subspan(1), count);
  if (inner.shares(padded) || padded.is_null()) return body;
  const bool may_go = inner.is_list() && inner.size() == 0 && property != nullptr && !property->required;
  return may_go ? body.without(steps.front()) : body.with(steps.front(), inner);
}

bool is_text(const Content* content) {
  return content != nullptr && !content->is_json() && content->media_type.find('*') == std::string::npos;
}

}  // namespace

Reply answer(const Exchange& exchange, const Effect& effect) {
  const Role& role = exchange.role;
  const Answers& answers = role.plan->answers.get(
      [&] { return Answers{plan_answer(exchange.endpoint, role, false), plan_answer(exchange.endpoint, role, true)}; });
  const Answer& chosen = effect.created ? answers.on_creation : answers.usual;
  const Success& success = chosen.success;
  const World& world = exchange.context.tx.world();
  const bool shows_records = chosen.view && (role.action != Action::none || !effect.record.is_null());
  // What is made up around a record must not change from one read to the next.
  const std::int64_t turn = exchange.endpoint.method == "GET" ? 0 : world.last_seq();
  const schema::Invention invention =
      shows_records
          ? invention_for(world, *role.resource, 0, world.blueprint().start)
          : schema::Invention{.seed = stable_hash(exchange.endpoint.name + " " +
                                                  std::to_string(world.blueprint().seed) + " " + std::to_string(turn)),
                              .now = world.now()};
  Reply reply;
  reply.status = success.status;
  if (has_body(exchange, success, effect)) {
    Value body;
    ListPage page;
    if (role.action == Action::list) {
      body = page_body(exchange, chosen, invention, page);
      reply.headers = std::move(page.headers);
    } else {
      body = shows_records ? item_body(exchange, chosen, effect) : echo(chosen.body, exchange, exchange.input.body, 0);
    }
    body = fitted(chosen.body, body, invention);
    if (role.action == Action::list && chosen.view->envelope().has_list())
      body = unpadded(chosen.body, body, chosen.view->envelope().steps, page.records.size());
    reply.body = with_leads(body, page);
    // Records can be spelt only as JSON, whatever the description promises.
    if (is_text(success.content) && (reply.body.is_string() || !shows_records)) reply.text = reply.body.string();
    if (!reply.text && is_text(success.content) && success.content->media_type == "text/plain")
      reply.text = to_json(reply.body);
  } else {
    reply.text = "";
  }
  add_headers(reply, exchange, success, effect, invention);
  return reply;
}

}  // namespace sandlot::openapi
