#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "base/utf8.hpp"
#include "services/openapi/tools/tools.hpp"
#include "services/openapi/wire/arguments.hpp"
#include "services/openapi/wire/credentials.hpp"
#include "services/openapi/wire/hosts.hpp"
#include "services/openapi/wire/input.hpp"
#include "services/openapi/wire/refusals.hpp"
#include "world/toolset.hpp"

namespace sandlot::openapi {
namespace wire {
namespace {

constexpr std::size_t max_shown_path = 300;

/// All that one service needs to face the wire. Safe to use from several threads.
class Front {
 public:
  explicit Front(std::shared_ptr<const Description> description)
      : description_(std::move(description)),
        credentials_(*description_),
        speller_(*description_),
        servers_(servers_of(description_->bundle)),
        names_(description_->endpoints.size()) {
    for (std::size_t index = 0; index < description_->endpoints.size(); ++index) {
      const Endpoint& endpoint = description_->endpoints[index];
      // Some descriptions tell two operations of one path apart by a fragment or a query.
      router_.add(endpoint.method, std::string_view(endpoint.path).substr(0, endpoint.path.find_first_of("#?")), index);
      by_name_.emplace(endpoint.name, &endpoint);
    }
  }

  const std::vector<Server>& servers() const { return servers_; }

  bool is_open(std::size_t index) const { return credentials_.is_open(description_->endpoints[index]); }

  std::vector<std::string> credentials(const WireRequest& request) const {
    const Router::Match match = route(request);
    return credentials_.carried_by(request, match.route ? &description_->endpoints[*match.route] : nullptr);
  }

  void decode(const WireRequest& request, Call& call) const {
    const Router::Match match = route(request);
    if (!match.route) {
      const std::string path = abbreviate(request.path, max_shown_path);
      const Endpoint unknown;
      call.name = fmt::format("{} {}", request.method, path);
      call.args = ArgumentNames(unknown).to_args(read(unknown, request, match));
      call.rejection = refuse_route(request.method, path, match.allowed);
      return;
    }
    const Endpoint& endpoint = description_->endpoints[*match.route];
    const Sent sent = read(endpoint, request, match);
    call.operation = &call.service->operations[*match.route];
    call.name = call.operation->name;
    call.args = names_of(*match.route).to_args(sent);
    call.notes = to_notes(endpoint, sent, credentials_, idempotency_key(request));
    if (request.kind == WireRequest::Body::too_large) call.rejection = Refusal(Reason::body_too_large);
  }

  /// What `decode` does, for a call whose args are flat already.
  void prepare(Call& call) const {
    const Endpoint& endpoint = *endpoint_of(call.operation);
    const ArgumentNames& names = names_of(static_cast<std::size_t>(&endpoint - description_->endpoints.data()));
    const Sent sent = names.from_args(call.args);
    std::string key;
    for (std::size_t at = 0; at < endpoint.slots.size(); ++at) {
      const Slot& slot = endpoint.slots[at];
      if (slot.place == Place::header && is_idempotency_header(slot.name) && sent.slots[at])
        key = sent.slots[at]->text();
    }
    call.args = call.args.with(names.to_args(sent));
    call.notes = to_notes(endpoint, sent, credentials_, key);
  }

  const Endpoint* endpoint_of(const Operation* operation) const {
    const auto found = operation != nullptr ? by_name_.find(operation->name) : by_name_.end();
    return found != by_name_.end() ? found->second : nullptr;
  }

  Reply spell(const Refusal& refusal, const Operation* operation) const {
    const Endpoint* endpoint = endpoint_of(operation);
    const bool lacks_credential = endpoint != nullptr && refusal.reason == Reason::no_credential;
    return speller_.spell(refusal, endpoint, lacks_credential ? credentials_.describe_needs(*endpoint) : "");
  }

  void finish(const Call& call, Reply& reply) const {
    const bool has_no_room = reply.status == 204 || reply.status == 205 || reply.status == 304;
    if (!has_no_room && !find_header(reply.headers, "Content-Type").empty()) return;
    const Endpoint* endpoint = endpoint_of(call.operation);
    const Response* response = endpoint != nullptr ? endpoint->response_for(reply.status) : nullptr;
    const std::span<const Content> declared = response != nullptr ? response->content : std::span<const Content>();
    const bool is_empty = reply.text ? reply.text->empty() : reply.body.is_null();
    if (has_no_room || (is_empty && declared.empty())) {
      reply.text = "";
      std::erase_if(reply.headers,
                    [](const auto& header) { return equals_ignoring_case(header.first, "Content-Type"); });
      return;
    }
    reply.headers.emplace_back("Content-Type", media_type_among(declared, !reply.text));
  }

 private:
  struct LazyNames {
    std::once_flag made;
    std::optional<ArgumentNames> names;
  };

  Router::Match route_below(std::string_view base_path, const WireRequest& request) const {
    std::span<const std::string> segments = request.segments;
    if (base_path.empty()) return router_.find(request.method, segments);
    for (const std::string_view segment : split(base_path, '/')) {
      if (segment.empty()) continue;
      if (segments.empty() || !glob_matches(segment, segments.front())) return {};
      segments = segments.subspan(1);
    }
    return router_.find(request.method, segments);
  }

  /// The service's URL stands for the base path, and at the vendor's own path it has to be there: that of a server at
  /// the request's host, or else the first's. A client that adds it to that URL is understood if the path means nothing
  /// as it is.
  Router::Match route(const WireRequest& request) const {
    if (request.names_world) {
      Router::Match match = route_below("", request);
      return match.knows_path() ? match : route_below(description_->base_path, request);
    }
    const std::string_view authority = find_header(*request.headers, "Host");
    const std::string host = to_lower(authority.substr(0, authority.find(':')));
    bool is_at_server = false;
    for (const Server& server : servers_) {
      if (!glob_matches(server.host, host)) continue;
      is_at_server = true;
      if (Router::Match match = route_below(server.base_path, request); match.knows_path()) return match;
    }
    return is_at_server ? Router::Match() : route_below(description_->base_path, request);
  }

  Sent read(const Endpoint& endpoint, const WireRequest& request, const Router::Match& match) const {
    Sent sent;
    read_slots(endpoint, request, match, credentials_, sent);
    read_body(endpoint, request, sent);
    return sent;
  }

  const ArgumentNames& names_of(std::size_t index) const {
    LazyNames& lazy = names_[index];
    std::call_once(lazy.made, [&] { lazy.names.emplace(description_->endpoints[index]); });
    return *lazy.names;
  }

  static std::string idempotency_key(const WireRequest& request) {
    for (const auto& [name, value] : *request.headers) {
      if (is_idempotency_header(name)) return request.scrub(utf8::repair(value));
    }
    return {};
  }

  static std::string media_type_among(std::span<const Content> declared, bool is_json) {
    for (const Content& content : declared) {
      if (content.is_json() != is_json || content.media_type.find('*') != std::string::npos) continue;
      return content.media_type + (content.media_type.starts_with("text/") ? "; charset=utf-8" : "");
    }
    return is_json ? "application/json" : "text/plain; charset=utf-8";
  }

  std::shared_ptr<const Description> description_;
  Credentials credentials_;
  Speller speller_;
  Router router_;
  std::vector<Server> servers_;
  std::unordered_map<std::string_view, const Endpoint*> by_name_;
  mutable std::vector<LazyNames> names_;  ///< By endpoint
};

}  // namespace
}  // namespace wire

void attach_wire(Service& service, std::shared_ptr<const Description> description) {
  const auto front = std::make_shared<const wire::Front>(std::move(description));
  // Each host has its base path at the same place.
  for (const auto& [host, base_path] : front->servers()) {
    service.hosts.push_back(host);
    service.host_paths.push_back(base_path);
  }
  for (std::size_t index = 0; index < service.operations.size(); ++index) {
    service.operations[index].is_public = front->is_open(index);
  }
  service.is_described = true;
  service.takes_any_credential = true;
  service.credentials = [front](const WireRequest& request) { return front->credentials(request); };
  service.decode = [front](const WireRequest& request, Call& call) { front->decode(request, call); };
  service.spell = [front](const Refusal& refusal, const Operation* operation) {
    return front->spell(refusal, operation);
  };
  service.finish = [front](const Call& call, const Actor&, Reply& reply) { front->finish(call, reply); };
  service.toolset = std::make_shared<const Toolset>(Toolset{
      .input_schema = [front](const Operation& each) { return tools::input_schema(*front->endpoint_of(&each)); },
      .describe = [front](const Operation& each) { return tools::describe(*front->endpoint_of(&each)); },
      .prepare = [front](Call& call) { front->prepare(call); }});
  service.default_scopes = [](const World&, std::string_view) { return Value::list(); };
  service.token_prefix = [](const Actor&) { return std::string(); };

  const std::string prefix = to_upper(service.name) + "_";
  service.environment = [prefix](const Access& access) {
    return Variables{{prefix + "URL", access.root_url}, {prefix + "TOKEN", access.token({})}};
  };
  service.is_real_credential = [prefix](std::string_view name, std::string_view) {
    const auto ends_with = [&](std::string_view ending) { return name.ends_with(ending); };
    return name.starts_with(prefix) &&
           std::ranges::any_of(std::initializer_list<std::string_view>{"_URL", "TOKEN", "_KEY", "SECRET", "PASSWORD"},
                               ends_with);
  };
}

}  // namespace sandlot::openapi
