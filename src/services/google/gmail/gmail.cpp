#include "services/google/gmail/gmail.hpp"

#include <iterator>

#include "services/google/core/accounts.hpp"
#include "services/google/gmail/endpoints.hpp"
#include "services/google/gmail/post.hpp"
#include "services/google/gmail/wire.hpp"

namespace sandlot::google::gmail {
namespace {

std::optional<std::string> resolve(const World& world, std::string_view handle, std::string_view kind,
                                   std::string_view text) {
  if (kind != "mail label") return {};
  return find_label(world, account_of(world, handle).email, text);
}

}  // namespace

Part part() {
  Part gmail{.name = "gmail",
             .collections = all_collections(),
             .operations = people_operations(),
             .timer_actions = timer_actions(),
             .tools = tools(),
             .seed = seed,
             .resolve = resolve,
             .canonical_args = with_readable_mail};
  for (const auto table : {message_endpoints, thread_endpoints, draft_endpoints, label_endpoints, history_endpoints,
                           filter_endpoints, settings_endpoints, address_endpoints}) {
    std::ranges::move(table(), std::back_inserter(gmail.endpoints));
  }
  return gmail;
}

}  // namespace sandlot::google::gmail
