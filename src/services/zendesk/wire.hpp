#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "world/outbound.hpp"
#include "world/service.hpp"
#include "world/toolset.hpp"

/// What is common to all calls, and the parts of the service that are no endpoints.
namespace sandlot::zendesk {

std::vector<std::string> credentials(const WireRequest& request);
/// Takes ".json" off a path.
void rewrite(std::vector<std::string>& segments, Value& notes);
void inspect(const WireRequest& request, Call& call);
/// Marks as unsupported a path that Zendesk has outside the description of its Support API.
void recognize_other_apis(const WireRequest& request, Call& call);
void admit(const World& world, const Call& call, const Actor& actor);
void finish(const Call& call, const Actor& actor, Reply& reply);

std::optional<RateLimit> rate_limit(const World& world, const Operation& operation, const Actor& actor,
                                    const Value& args);
void add_rate_headers(const World& world, Reply& reply);

/// The reply with what `include` asks for.
Value with_side_loads(Context& context, const Value& body);

Variables environment(const Access& access);
bool is_real_credential(std::string_view name, std::string_view value);

void seed(Transaction& tx, const Node& section);
const std::vector<std::string>& event_types();
std::shared_ptr<const Outbound> webhooks();
Toolset toolset();

}  // namespace sandlot::zendesk
