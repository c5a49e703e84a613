#include "services/slack/slack.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "services/slack/assistant.hpp"
#include "services/slack/bookmarks.hpp"
#include "services/slack/canvases/canvases.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/delivery/delivery.hpp"
#include "services/slack/drafts.hpp"
#include "services/slack/emoji.hpp"
#include "services/slack/environment.hpp"
#include "services/slack/events/envelope.hpp"
#include "services/slack/files/files.hpp"
#include "services/slack/files/transfer.hpp"
#include "services/slack/lists/lists.hpp"
#include "services/slack/methods.hpp"
#include "services/slack/oauth/oauth.hpp"
#include "services/slack/operations.hpp"
#include "services/slack/people/people.hpp"
#include "services/slack/pins.hpp"
#include "services/slack/rate_limits.hpp"
#include "services/slack/read_markers.hpp"
#include "services/slack/records.hpp"
#include "services/slack/scopes.hpp"
#include "services/slack/seed.hpp"
#include "services/slack/token_types.hpp"
#include "services/slack/tools/tools.hpp"
#include "services/slack/ui/ui.hpp"
#include "services/slack/ui/views.hpp"
#include "services/slack/users.hpp"
#include "services/slack/visibility.hpp"
#include "services/slack/wire.hpp"

namespace sandlot::slack {
namespace {

std::vector<Operation> all_operations() {
  std::vector<Operation> operations;
  for (const auto family : {auth_operations, chat_operations, scheduling_operations, conversation_operations,
                            membership_operations, history_operations, reaction_operations, user_operations}) {
    std::ranges::move(family(), std::back_inserter(operations));
  }
  for (const auto family : {connection_operations, event_operations, view_operations, dialog_operations}) {
    std::ranges::move(family(), std::back_inserter(operations));
  }
  for (const auto family :
       {streaming_operations, unfurl_operations, channel_setting_operations, read_marker_operations, pin_operations,
        bookmark_operations, assistant_operations, search_operations, assistant_search_operations}) {
    std::ranges::move(family(), std::back_inserter(operations));
  }
  for (const auto family : {file_operations, upload_operations, remote_file_operations, canvas_operations,
                            list_operations, emoji_operations}) {
    std::ranges::move(family(), std::back_inserter(operations));
  }
  for (Operation& operation : operations) operation.route = std::string(api_path) + operation.name;
  // These are no methods of the Web API.
  for (const auto family : {click_operations, modal_operations, entry_point_operations, assistant_pane_operations,
                            response_operations, draft_operations}) {
    std::ranges::move(family(), std::back_inserter(operations));
  }
  for (const auto family : {transfer_operations, person_upload_operations}) {
    std::ranges::move(family(), std::back_inserter(operations));
  }
  return operations;
}

Value default_scopes(const World& world, std::string_view handle) {
  return handle == agent_handle ? app(world)["scopes"] : person_scopes();
}

void admit(const World& world, const Call& call, const Actor& actor) {
  require_live_token(world, call, actor);
  require_token_type(call, actor);
}

/// By handle, with or without "@", or by email address.
Value find_person(const World& world, std::string_view text) {
  const Value user = find_user_named(world, text.substr(text.starts_with('@') ? 1 : 0));
  return user.is_null() ? find_by(world, users(), "email", to_lower(text)) : user;
}

/// A person stands for the direct message with them. Until there is one, their own id lets a post open it.
Value find_place(const World& world, std::string_view handle, std::string_view text) {
  Value channel = find_by(world, channels(), "name", text.substr(text.starts_with('#') ? 1 : 0));
  if (!channel.is_null()) return channel;
  const Value other = find_person(world, text);
  const Value dm = find_dm(world, pair_of(find_user_named(world, handle)["id"], other["id"]));
  return dm.is_null() ? other : dm;
}

std::optional<std::string> resolve(const World& world, std::string_view handle, std::string_view kind,
                                   std::string_view text) {
  const Value found = kind == "channel"     ? find_place(world, handle, text)
                      : kind == "usergroup" ? find_usergroup(world, text.substr(text.starts_with('@') ? 1 : 0))
                                            : find_person(world, text);
  return found.is_null() ? std::nullopt : std::optional(found["id"].string());
}

}  // namespace

Service service() {
  Service slack{
      .name = "slack",
      .title = "Slack",
      .collections = {&users(), &channels(), &messages(), &reactions(), &scheduled_messages(), &tombstones(),
                      &workspace(), &views(), &outbox(), &client_state(), &pins(), &bookmarks(), &read_markers(),
                      &assistant_threads(), &drafts()},
      .operations = all_operations(),
      .missing_operations = all_methods(),
      .scopes = all_scopes(),
      .timer_actions = {scheduled_message_timer()},
      .api_path = std::string(api_path),
      .hosts = {"slack.com", "*.slack.com"},
      .host_paths = {std::string(api_path)},
      .seed = seed,
      .default_scopes = default_scopes,
      .resolve = resolve,
      .admit = admit,
      .rate_limit = rate_limit,
      .outbound = outbound(),
      .toolset = std::make_shared<const Toolset>(toolset()),
      .visibility = visibility(),
      .credentials = credentials,
      .decode = decode,
      .spell = spell,
      .finish = finish,
      .token_prefix = token_prefix,
      .environment = environment,
      .is_real_credential = is_real_credential,
  };
  slack.collections.insert(slack.collections.end(),
                           {&files(), &canvases(), &lists(), &list_items(), &file_contents(), &upload_tickets()});
  add_people(slack);
  add_oauth(slack);
  for (Operation& operation : slack.operations) operation.is_auxiliary = !operation.route.starts_with(api_path);
  std::erase_if(slack.missing_operations,
                [&](const std::string& name) { return slack.find_operation(name) != nullptr; });
  return slack;
}

}  // namespace sandlot::slack
