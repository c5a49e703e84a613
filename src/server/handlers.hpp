#pragma once

#include <cstdint>
#include <string>

#include "server/routes.hpp"

/// The control API's handlers. See `control_routes` for what each takes and gives.
namespace sandlot::server::handlers {

inline constexpr std::int64_t default_page_size = 1000;
inline constexpr std::int64_t max_page_size = 10'000;

std::string create_world(ControlRequest& request);
std::string list_worlds(ControlRequest& request);
std::string get_world(ControlRequest& request);
std::string delete_world(ControlRequest& request);
std::string take_snapshot(ControlRequest& request);
std::string reset_world(ControlRequest& request);
std::string fork_world(ControlRequest& request);
std::string create_token(ControlRequest& request);

std::string advance_clock(ControlRequest& request);
std::string arm_fault(ControlRequest& request);
std::string inject_step(ControlRequest& request);
std::string create_record(ControlRequest& request);

std::string get_receiver(ControlRequest& request);
std::string set_receiver(ControlRequest& request);
std::string delete_receiver(ControlRequest& request);
std::string disconnect_sockets(ControlRequest& request);

std::string get_state(ControlRequest& request);
std::string list_calls(ControlRequest& request);
std::string get_outbox(ControlRequest& request);
std::string get_recording(ControlRequest& request);
std::string get_diff(ControlRequest& request);
std::string evaluate_expression(ControlRequest& request);
std::string get_report(ControlRequest& request);

std::string register_spec(ControlRequest& request);
std::string list_specs(ControlRequest& request);
std::string get_spec(ControlRequest& request);
std::string get_spec_document(ControlRequest& request);
std::string delete_spec(ControlRequest& request);

/// The snapshot that `id` names, or the world's start if `id` is absent.
World snapshot_or_start(const HostedWorld& world, const Node& id);

}  // namespace sandlot::server::handlers
