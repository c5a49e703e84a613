#include "services/common/rest/api.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <unordered_set>

#include "base/percent.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/common/rest/signature.hpp"
#include "services/common/router.hpp"
#include "value/json.hpp"
#include "value/plain_text.hpp"

namespace sandlot::rest {
namespace {

using Body = WireRequest::Body;

std::string_view name_in(std::string_view vendor_route) { return vendor_route.substr(0, vendor_route.find(' ')); }

std::string escaped_path(std::span<const std::string> segments) {
  std::string path;
  for (const std::string& segment : segments) path += "/" + percent_encode(segment);
  return path;
}

/// The path that these arguments would have had.
std::string expand(const Signature& signature, const Value& args) {
  std::string path(signature.path);
  for (const Input& variable : signature.variables) {
    const Value& value = args[variable.name];
    const std::string text = percent_encode(plain_text(value));
    path = replace_all(path, fmt::format("{{{}}}", variable.name), text);
    path = replace_all(path, fmt::format("{{+{}}}", variable.name), replace_all(text, "%2F", "/"));
  }
  return path;
}

/// The body, whatever type it claims to have; null if there is none.
Result<Value, Refusal> read_json(const WireRequest& request) {
  if (request.kind == Body::none) return Value();
  if (request.kind == Body::json) {
    if (request.body_error.empty()) return request.body;
    return Refusal(code::malformed_body, request.body_error);
  }
  auto json = parse_json(request.scrub(utf8::repair(request.bytes)));
  if (!json) return Refusal(code::malformed_body, json.error().message);
  return *std::move(json);
}

/// Adds what was sent in one place.
void add_arguments(std::vector<Member>& args, const Signature& signature, std::string_view place, const Value& sent) {
  for (const auto& [name, value] : sent.members()) {
    const std::string_view home = signature.place_of(name.text());
    const bool is_own = home == place || (home.empty() && std::ranges::find(args, name, &Member::key) == args.end());
    args.push_back({is_own ? name : Value(fmt::format("{}.{}", place, name.text())), value});
  }
}

/// As vendors' frameworks have it, the last counts of a parameter that is repeated and is no list.
Value read_query(const Endpoint& endpoint, const Value& sent) {
  Value query = sent;
  for (const Input& input : endpoint.query) {
    const Value& value = sent[input.name];
    if (value.is_list() && input.type != Input::Type::list && input.type != Input::Type::any) {
      query = query.with(input.name, value.items().back());
    }
  }
  return query;
}

Operation::Impact impact_of(const Signature& signature) {
  if (signature.method == "GET" || signature.endpoint.only_reads) return Operation::Impact::reads;
  return signature.method == "DELETE" || signature.endpoint.destroys ? Operation::Impact::destroys
                                                                     : Operation::Impact::writes;
}

class Front {
 public:
  Front(Api api, std::size_t first_operation) : api_(std::move(api)), first_operation_(first_operation) {
    signatures_.reserve(api_.endpoints.size());
    for (Endpoint& endpoint : std::exchange(api_.endpoints, {})) signatures_.emplace_back(std::move(endpoint), api_);
  }

  const std::vector<Signature>& signatures() const { return signatures_; }

  /// Null for an operation that is no endpoint.
  const Signature* signature_of(const Operation* operation) const {
    if (operation == nullptr) return nullptr;
    const auto found =
        std::ranges::find(signatures_, operation->name, [](const auto& each) { return each.endpoint.name; });
    return found != signatures_.end() ? &*found : nullptr;
  }

  std::vector<std::string> missing_operations() const {
    const auto covered = covered_names();
    std::vector<std::string> names;
    names.reserve(api_.vendor_routes.size());
    for (const std::string_view route : api_.vendor_routes) {
      if (!covered.contains(name_in(route))) names.emplace_back(name_in(route));
    }
    return names;
  }

  void decode(const WireRequest& request, Call& call) const {
    call.notes = notes_of(request);
    std::vector<std::string> segments = request.segments;
    if (api_.rewrite != nullptr) api_.rewrite(segments, call.notes);
    const Router::Match match = router().find(request.method, segments);
    if (!match.route || *match.route >= signatures_.size()) {
      turn_away(request, match, call);
      return;
    }
    const Signature& signature = signatures_[*match.route];
    call.operation = &call.service->operations[first_operation_ + *match.route];
    call.name = call.operation->name;
    read_arguments(request, signature, match, call);
    try {
      if (request.kind == Body::too_large) throw Refusal(Reason::body_too_large);
      if (signature.endpoint.read_body != nullptr) signature.endpoint.read_body(request, call);
      if (api_.inspect != nullptr) api_.inspect(request, call);
    } catch (const Refusal& refusal) {
      call.rejection = refusal;
    }
  }

  void prepare(Call& call) const {
    const Signature* signature = signature_of(call.operation);
    if (signature == nullptr) return;
    std::vector<Member> query;
    for (const Input& input : signature->endpoint.query) copy_members(query, call.args, {input.name});
    call.notes = Value::object({{"path", expand(*signature, call.args)}, {"query", Value::object(std::move(query))}})
                     .with(call.notes);
  }

 private:
  std::unordered_set<std::string_view> covered_names() const {
    std::unordered_set<std::string_view> names(signatures_.size());
    for (const Signature& signature : signatures_) names.insert(signature.endpoint.name);
    return names;
  }

  /// Endpoints, and after them the vendor's other routes, which one of ours could otherwise take for its own. Made on
  /// first use, as a thousand routes would slow every start.
  const Router& router() const {
    std::call_once(routed_, [this] {
      std::size_t index = 0;
      for (const Signature& each : signatures_) router_.add(each.method, each.path, index++, Router::Spans::allowed);
      const auto covered = covered_names();
      for (const std::string_view route : api_.vendor_routes) {
        const auto words = split(route, ' ');
        if (!covered.contains(words[0])) router_.add(words[1], words[2], index, Router::Spans::allowed);
        ++index;
      }
    });
    return router_;
  }

  Value notes_of(const WireRequest& request) const {
    std::vector<Member> headers;
    for (const std::string_view name : api_.headers) {
      const std::string_view value = find_header(*request.headers, name);
      if (!value.empty()) headers.push_back({name, request.scrub(utf8::repair(value))});
    }
    return Value::object({{"http", true},
                          {"path", escaped_path(request.segments)},
                          {"query", request.query},
                          {"headers", Value::object(std::move(headers))},
                          {"media_type", request.media_type}});
  }

  /// Its arguments are journaled all the same, for a check on what the agent tried.
  void turn_away(const WireRequest& request, const Router::Match& match, Call& call) const {
    std::vector<Member> variables;
    variables.reserve(match.variables.size());
    for (const auto& [name, value] : match.variables) variables.push_back({name, value});
    call.args = request.query.with(read_json(request).value_or(Value())).with(Value::object(std::move(variables)));
    const std::string_view title = call.service->title;
    if (match.route) {
      call.name = name_in(api_.vendor_routes[*match.route - signatures_.size()]);
      call.rejection = Refusal(Reason::unsupported, fmt::format("Sandlot does not emulate {}'s {}", title, call.name));
      return;
    }
    call.name = fmt::format("{} {}", request.method, abbreviate(request.path, 200));
    std::string detail = fmt::format("{} has no {}", title, call.name);
    if (match.knows_path()) {
      call.rejection = Refusal(code::method_not_allowed, std::move(detail), Value::list_of(match.allowed));
    } else {
      call.rejection = Refusal(Reason::unknown_operation, std::move(detail));
    }
  }

  void read_arguments(const WireRequest& request, const Signature& signature, const Router::Match& match,
                      Call& call) const {
    const Endpoint& endpoint = signature.endpoint;
    std::vector<Member> args;
    args.reserve(match.variables.size() + request.query.size() + request.body.size());
    for (const auto& [name, value] : match.variables) args.push_back({name, value});
    if (endpoint.read_body == nullptr) {
      const auto json = read_json(request);
      Value body = json.value_or(Value());
      if (!endpoint.bare_body.empty() && !body.is_null() && !body.is_object()) {
        body = Value::object({{endpoint.bare_body, body}});
      }
      add_arguments(args, signature, "body", body);
      if (!endpoint.body.empty()) call.rejection = fault_in(request, json, body);
    }
    add_arguments(args, signature, "query", read_query(endpoint, request.query));
    call.args = Value::object(std::move(args));
  }

  std::optional<Refusal> fault_in(const WireRequest& request, const Result<Value, Refusal>& json,
                                  const Value& body) const {
    if (api_.needs_json_media_type && request.kind != Body::none && request.kind != Body::json) {
      return Refusal(code::wrong_media_type, request.media_type);
    }
    if (!json) return json.error();
    if (body.is_null() || body.is_object()) return {};
    return Refusal(code::malformed_body, fmt::format("the body is {}, and not an object", describe(body.kind())),
                   Value::object({{"found", body}}));
  }

  Api api_;
  std::size_t first_operation_;
  std::vector<Signature> signatures_;
  mutable std::once_flag routed_;
  mutable Router router_;
};

/// The signature must outlive it.
Operation operation_of(const Signature& signature) {
  const Endpoint& endpoint = signature.endpoint;
  return {.name = std::string(endpoint.name),
          .method = std::string(signature.method),
          .route = std::string(signature.path),
          .summary = std::string(endpoint.summary),
          .parameters = signature.parameters(),
          .scopes = endpoint.scopes,
          .tier = std::string(endpoint.tier),
          .gaps = std::string(endpoint.gaps),
          .is_public = endpoint.is_public,
          .is_auxiliary = endpoint.is_auxiliary,
          .impact = impact_of(signature),
          .handle = [&signature](Context& context) {
            signature.check(context.args);
            return signature.endpoint.handle(context);
          }};
}

}  // namespace

void attach(Service& service, Toolset toolset, Api api) {
  const auto front = std::make_shared<const Front>(std::move(api), service.operations.size());
  service.operations.reserve(service.operations.size() + front->signatures().size());
  std::ranges::transform(front->signatures(), std::back_inserter(service.operations), operation_of);
  service.missing_operations = front->missing_operations();
  service.decode = [front](const WireRequest& request, Call& call) { front->decode(request, call); };
  service.spell = [front, spell = std::move(service.spell)](const Refusal& refusal, const Operation* operation) {
    const bool is_argument = refusal.reason == Reason::missing_argument || refusal.reason == Reason::invalid_argument;
    const Signature* signature = is_argument ? front->signature_of(operation) : nullptr;
    return spell(signature != nullptr ? signature->explain(refusal) : refusal, operation);
  };
  toolset.input_schema = [front](const Operation& operation) {
    const Signature* signature = front->signature_of(&operation);
    return signature != nullptr ? signature->input_schema() : table_schema(operation);
  };
  toolset.prepare = [front, own = std::move(toolset.prepare)](Call& call) {
    front->prepare(call);
    if (own) own(call);
  };
  service.toolset = std::make_shared<const Toolset>(std::move(toolset));
}

}  // namespace sandlot::rest
