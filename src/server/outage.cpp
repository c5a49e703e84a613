#include "server/outage.hpp"

#include <fmt/core.h>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "grade/explain.hpp"
#include "grade/shortcoming.hpp"
#include "server/bearer.hpp"
#include "server/monitor/notes.hpp"
#include "server/problem.hpp"
#include "server/world_address.hpp"
#include "world/transaction.hpp"

namespace sandlot::server {
namespace {

constexpr std::string_view outage_op = "sandlot.outage";
constexpr std::string_view outage_code = "sandlot_unavailable";

/// Empty unless the request shows that it is from a world's agent.
std::string world_of_agent(const Site& site, const net::Request& request) {
  std::optional<Bearer> bearer = find_bearer(request, site);
  // Slack takes a token in a form.
  if (!bearer) bearer = find_bearer({.query = request.body}, site);
  if (bearer) return bearer->claims.actor.graded ? bearer->claims.world : "";
  const std::vector<std::string_view> segments = split(request.path, '/');
  if (segments.size() < 3 || segments[1] != "w") return {};
  // Some calls have no token: that which asks for one, an upload, a reply to a command, a socket's handshake.
  const std::string id(id_in_segment(segments[2]));
  return secrets_equal(segments[2], address_segment(make_identity(site, id, Blueprint()))) ? id : "";
}

[[noreturn]] void refuse_to_judge(const std::string& cause, std::string hint, Value extra) {
  Problem problem(409, "this world cannot be judged: " + cause, std::move(hint));
  problem.extra = std::move(extra);
  throw std::move(problem);
}

}  // namespace

World journal_outage(World world) {
  Entry entry{.at = world.now(),
              .kind = Entry::Kind::control,
              .refused = Reason::internal_error,
              .op = outage_op,
              .args = Value::object(),
              .error = outage_code,
              .detail = "calls were refused or lost while Redis was away"};
  return Transaction(std::move(world)).commit(std::move(entry));
}

void require_fit_to_judge(const World& world, const Node& allow_unsupported) {
  // A query has no other way to spell an empty list.
  const bool is_blank = allow_unsupported.value() == Value("");
  const auto allowed = parse_allow_unsupported(is_blank ? Node() : allow_unsupported, world.blueprint());
  world.for_each_entry_after(0, [&](const Entry& entry) {
    if (!entry.refused) return;
    const Shortcoming shortcoming = shortcoming_of(entry, allowed);
    if (shortcoming == Shortcoming::breakdown) {
      refuse_to_judge(fmt::format("{} (entry {})", entry.detail.text(), entry.seq),
                      "reset it or make another, and run the agent again",
                      Value::object({{"error", entry.error}, {"seq", entry.seq}}));
    }
    if (shortcoming == Shortcoming::unsupported && allow_unsupported && entry.graded) {
      refuse_to_judge("Sandlot could not answer " + describe_entry(entry),
                      "if the agent copes with that, allow that operation to be unsupported",
                      Value::object({{"error", "sandlot_unsupported"}, {"op", entry.op}, {"seq", entry.seq}}));
    }
  });
}

net::Response refuse_for_outage(const Site& site, const Worlds& worlds, const net::Request& request,
                                const Unavailable& outage) {
  if (const std::string id = world_of_agent(site, request); !id.empty()) worlds.note_outage(id);
  // The cause names the store's address, which is no business of the agent's.
  request_notes().cause = outage.what();
  // A ticket, or an item of a batch, may fail after a call that was answered.
  request_notes().is_emulated = false;
  Problem problem(503, "Sandlot cannot reach the store of its worlds; the call may or may not have been carried out");
  // Slack's clients look for these two.
  problem.extra = Value::object({{"ok", false}, {"error", outage_code}});
  return to_response(problem);
}

}  // namespace sandlot::server
