#include "server/delivery/courier.hpp"
#include "server/delivery/receivers.hpp"
#include "server/handlers.hpp"
#include "server/problem.hpp"
#include "value/json.hpp"

namespace sandlot::server::handlers {
namespace {

/// That of the service which `name` gives, or else of the world's usual sender.
Courier& choose_courier(const HostedWorld& world, const Node& name) {
  const std::vector<std::string> names = sender_names(world.blueprint());
  if (names.empty()) throw Problem(409, "no service of this world sends anything to an app");
  if (name) return *world.couriers()[name.choice("service that sends events", names)];
  const Service* usual = usual_sender(world.blueprint());
  if (usual == nullptr) name.fail("several services of this world send events", "choose one with `service`");
  return *world.find_courier(usual->name);
}

Value text_or_null(const std::string& text) { return text.empty() ? Value() : Value(text); }

std::string describe(Courier& courier) {
  const Courier::Progress status = courier.status().progress;
  return to_json(Value::object({{"service", courier.service().name},
                                {"url", text_or_null(status.url)},
                                {"verified", status.is_verified},
                                {"problem", text_or_null(status.problem)},
                                {"sockets", status.sockets},
                                {"unacknowledged", status.unacknowledged},
                                {"retries", status.retries}}));
}

}  // namespace

std::string get_receiver(ControlRequest& request) {
  return describe(choose_courier(*request.world, request.query["service"]));
}

std::string set_receiver(ControlRequest& request) {
  Courier& courier = choose_courier(*request.world, request.body["service"]);
  courier.set_url(parse_receiver_url(request.estate.site(), request.body["url"]), std::string(request.authority),
                  Courier::Verify::now);
  return describe(courier);
}

std::string delete_receiver(ControlRequest& request) {
  choose_courier(*request.world, request.query["service"]).forget_url();
  return {};
}

std::string disconnect_sockets(ControlRequest& request) {
  const std::size_t count = choose_courier(*request.world, request.body["service"]).ask_to_reconnect();
  return to_json(Value::object({{"sockets", count}}));
}

}  // namespace sandlot::server::handlers
