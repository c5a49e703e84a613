#include "scenario/listeners.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "base/text.hpp"
#include "world/deliveries.hpp"
#include "world/outbound.hpp"
#include "world/service.hpp"

namespace sandlot {
namespace {

constexpr std::string_view socket_word = "socket";

void check_path(const Node& node) {
  const std::string path = node.text();
  const auto is_plain = [](char letter) { return letter > ' ' && letter < '\x7f' && letter != '#'; };
  if (!path.starts_with('/') || !std::ranges::all_of(path, is_plain)) {
    node.fail("`events_path` must be the path of a URL, such as /slack/events",
              "Sandlot supplies the host and the port");
  }
}

/// The service that a segment of the path names, or else the world's usual sender.
std::string owner_of(const Node& path, const Blueprint& blueprint) {
  const std::vector<std::string> names = sender_names(blueprint);
  const std::string text = path.text();
  for (const std::string_view segment : split(text, '/')) {
    if (std::ranges::find(names, segment) != names.end()) return std::string(segment);
  }
  if (const Service* service = usual_sender(blueprint)) return service->name;
  if (names.empty()) path.fail("no service of this world sends anything to an app");
  path.fail("several services of this world send events",
            fmt::format("say whose these are: `events_path: {{{}: {}}}`", names.front(), text));
}

}  // namespace

void check_events_path(const Node& events_path) {
  if (events_path.value().is_null()) return;
  if (!events_path.value().is_object()) {
    check_path(events_path);
    return;
  }
  for (const Node& path : events_path.members()) {
    if (path.text() != socket_word) check_path(path);
  }
}

std::vector<Listener> listeners_of(const Node& events_path, const Blueprint& blueprint) {
  std::vector<Listener> listeners;
  if (events_path.value().is_string()) listeners.push_back({owner_of(events_path, blueprint), events_path.text()});
  if (!events_path.value().is_object()) return listeners;
  const std::vector<std::string> names = sender_names(blueprint);
  for (const Node& path : events_path.members()) {
    const std::string& name = names[path.key().choice("service that sends events", names)];
    const bool is_socket = path.text() == socket_word;
    if (is_socket && !blueprint.find_service(name)->outbound->socket) {
      path.fail(fmt::format("{} sends nothing over a socket", name), fmt::format("give a path, such as /{}", name));
    }
    listeners.push_back({name, is_socket ? "" : path.text()});
  }
  return listeners;
}

bool needs_port(const std::vector<Listener>& listeners) {
  return std::ranges::any_of(listeners, [](const Listener& listener) { return !listener.path.empty(); });
}

}  // namespace sandlot
