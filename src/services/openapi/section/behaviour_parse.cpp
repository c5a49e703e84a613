#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/openapi/endpoint_names.hpp"
#include "services/openapi/infer/shapes.hpp"
#include "services/openapi/section/behaviour.hpp"
#include "world/view.hpp"

namespace sandlot::openapi::section {
namespace {

using expr::Shape;

Shape request_shape(const Endpoint& endpoint, const std::string& name, Model& model) {
  inferred::ShapeMaker maker(model);
  const auto slots = [&](Place place, std::string_view part) {
    std::vector<expr::Field> fields;
    for (const Slot& slot : endpoint.slots) {
      if (slot.place == place) fields.push_back({slot.name, maker.shape_of({slot.schema}, name + "." + slot.name)});
    }
    return Shape::record(fmt::format("request.{}", part), std::move(fields), "parameter");
  };
  std::vector<expr::Field> parts{{"path", slots(Place::path, "path")},
                                 {"query", slots(Place::query, "query")},
                                 {"headers", slots(Place::header, "headers")}};
  std::vector<schema::Schema> bodies;
  std::ranges::transform(endpoint.body, std::back_inserter(bodies), &Content::schema);
  if (!bodies.empty()) parts.push_back({"body", maker.shape_of(bodies, name + ".body")});
  return Shape::record("request", std::move(parts));
}

Shapes shapes_of(const Endpoint& endpoint, const Role& role, const Blueprint& blueprint, Model& model) {
  Shapes shapes{.state = by_collection_shape(blueprint, "state", record_shape),
                .created = by_collection_shape(blueprint, "created", record_shape),
                .request = request_shape(endpoint, blueprint.services.front()->name + "." + endpoint.name, model)};
  if (role.resource == nullptr) return shapes;
  if (role.action != Action::list) shapes.record = record_shape(role.resource->collection);
  if (role.resource->parent != nullptr) shapes.parent = record_shape(role.resource->parent->collection);
  return shapes;
}

/// The items of a list, or a lone map.
std::vector<Node> entries_of(const Node& node) { return node.value().is_object() ? std::vector{node} : node.items(); }

class Parser {
 public:
  Parser(const Description& description, const Model& model, std::size_t endpoint, const NameChecker& names,
         Behaviours& all)
      : model_(model),
        endpoint_(description.endpoints[endpoint]),
        role_(model.roles[endpoint]),
        names_(names),
        all_(all) {}

  Behaviour parse(const Node& node, Shapes shapes) && {
    node.allow_keys({"require", "set", "create", "update", "delete", "reply"});
    behaviour_.shapes = std::move(shapes);
    for (const Node& entry : entries_of(node["require"])) add_precondition(entry);
    for (const Node& part : node.members()) {
      const std::string name = part.key().text();
      if (name == "set") add_set(part);
      if (name != "create" && name != "update" && name != "delete") continue;
      for (const Node& entry : entries_of(part)) {
        if (name == "create") {
          add_creation(entry);
        } else {
          add_change(entry, name == "update" ? Write::Kind::update : Write::Kind::remove);
        }
      }
    }
    read_reply(node["reply"]);
    return std::move(behaviour_);
  }

 private:
  Checking checking(bool has_record = true) {
    return {names_, scope_of(behaviour_.shapes, has_record), all_.handles, all_.warnings, behaviour_.expressions};
  }

  void add_precondition(const Node& node) {
    if (node.value().is_string()) node.fail("a precondition is a map", "write {that: CONDITION, status: 409, code: …}");
    node.allow_keys({"that", "status", "code", "message", "body"});
    const Checking early = checking(role_.action != Action::create);
    Precondition precondition{.that = Formula::condition(node.require("that"), early),
                              .status = node["status"] ? static_cast<int>(node["status"].integer(400, 599)) : 409,
                              .code = node["code"].text_or("precondition_failed")};
    const Node message = node["message"];
    const std::string fallback = "this operation requires that " + node["that"].text();
    if (message) message.text();
    precondition.message = Template(message ? message : Node(fallback, "message"), early);
    node["body"].members();
    precondition.body = Template(node["body"], early);
    behaviour_.preconditions.push_back(std::move(precondition));
  }

  Write start_write(const Node& node, Write::Kind kind) {
    const Node in = node.require("in");
    Write write{kind, Fields(model_, parse_resource(in, in.text(), model_))};
    if (const Node when = node["when"]) write.when = Formula::condition(when, checking());
    return write;
  }

  static void read_fields(Write& write, const Node& node, const Checking& checking) {
    const Resource& resource = write.target.resource();
    for (const Node& field : node.members()) {
      const std::string name = field.key().text();
      if (const auto unknown = write.target.unknown({&name, 1})) field.key().fail(unknown->message, unknown->hint);
      if (write.kind != Write::Kind::create && (name == resource.id_field || name == resource.parent_field))
        field.key().fail(fmt::format("`{}` tells which record this is, and cannot change", name));
    }
    write.fields = Template(node, checking);
    const Value literals = write.target.respelt(write.fields.literal_part());
    if (const auto misfit = write.target.misfit(literals)) refuse_at(node, *misfit);
  }

  void add_set(const Node& node) {
    if (!behaviour_.shapes.record || role_.action == Action::remove) {
      node.key().fail(fmt::format("{} leaves no one record to set fields of", endpoint_.name),
                      "name the records with `update`");
    }
    Write write{Write::Kind::set, Fields(model_, *role_.resource)};
    read_fields(write, node, checking());
    behaviour_.writes.push_back(std::move(write));
  }

  void add_creation(const Node& node) {
    node.allow_keys({"in", "when", "set"});
    Write write = start_write(node, Write::Kind::create);
    read_fields(write, node["set"], checking());
    const Resource& resource = write.target.resource();
    if (needs_parent(resource) && !node["set"][resource.parent_field]) {
      node["set"].fail(fmt::format("{} lie under {}, so this needs `{}`", resource.name, resource.parent->name,
                                   resource.parent_field));
    }
    behaviour_.writes.push_back(std::move(write));
  }

  void add_change(const Node& node, Write::Kind kind) {
    if (kind == Write::Kind::update) {
      node.allow_keys({"in", "when", "id", "where", "set"});
    } else {
      node.allow_keys({"in", "when", "id", "where"});
    }
    Write write = start_write(node, kind);
    const Resource& resource = write.target.resource();
    if (static_cast<bool>(node["id"]) == static_cast<bool>(node["where"]))
      node.fail("say which records, with either `id` or `where`", "for example: where: it.status == \"open\"");
    if (node["id"] && resource.is_singleton) node["id"].key().fail(resource.name + " has no id", "write where: true");
    if (const Node id = node["id"]) write.id = Template(id, checking());
    Checking each = checking();
    each.scope.variables.push_back({"it", record_shape(resource.collection)});
    if (const Node where = node["where"]) write.where = Formula::condition(where, each);
    if (kind == Write::Kind::update) read_fields(write, node.require("set"), each);
    behaviour_.writes.push_back(std::move(write));
  }

  void read_reply(const Node& node) {
    node.allow_keys({"status", "body"});
    if (const Node status = node["status"]) behaviour_.status = static_cast<int>(status.integer(200, 299));
    const Node body = node["body"];
    if (!body) return;
    behaviour_.body = Template(body, checking());
    const auto* content = success_content(endpoint_, behaviour_.status);
    const Value literals = behaviour_.body->literal_part();
    if (content == nullptr || literals.is_null()) return;
    if (const auto misfit = misfit_of(content->schema, respell(content->schema, literals))) refuse_at(body, *misfit);
  }

  const Model& model_;
  const Endpoint& endpoint_;
  const Role& role_;
  const NameChecker& names_;
  Behaviours& all_;
  Behaviour behaviour_;
};

}  // namespace

Behaviours parse_behaviours(const Node& node, const Description& description, Model& model, Service& service) {
  const std::vector<Node> members = node.members();
  if (members.empty()) return {};
  const std::shared_ptr<const Service> borrowed(std::shared_ptr<void>(), &service);
  const World world(std::make_shared<const Blueprint>(Blueprint{.services = {borrowed}}));
  std::map<std::size_t, std::pair<Node, Shapes>> found;
  for (const Node& member : members) {
    const std::size_t at = find_endpoint(member.key(), description);
    const Endpoint& endpoint = description.endpoints[at];
    if (!found.try_emplace(at, member, shapes_of(endpoint, model.roles[at], world.blueprint(), model)).second)
      member.key().fail(fmt::format("{} already has a behaviour", endpoint.name));
  }
  service.vocabularies = model.vocabularies;
  const NameChecker names(world);
  Behaviours all;
  for (const auto& [at, entry] : found)
    all.by_endpoint.emplace(at, Parser(description, model, at, names, all).parse(entry.first, entry.second));
  return all;
}

}  // namespace sandlot::openapi::section
