#include "services/slack/visibility.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "services/slack/files/files.hpp"
#include "services/slack/lists/lists.hpp"
#include "services/slack/records.hpp"
#include "world/visibility.hpp"

namespace sandlot::slack {
namespace {

void add_user(Readership& readers, const Value& user) {
  if (!user["is_bot"].is_true() && !user["deleted"].is_true()) readers.add(user["email"]);
}

Sight workspace_sight(const World& world, std::string place) {
  Sight sight{.place = std::move(place), .restriction = Restriction::unpublished};
  world.records(users()).for_each([&](const Value&, const Value& user) { add_user(sight.readers, user); });
  return sight;
}

/// Anyone in the workspace can read a public channel, member or not.
Sight channel_sight(const World& world, const Value& channel) {
  const bool is_dm = channel["is_dm"].is_true();
  Sight sight{.place = "#" + channel["name"].string()};
  if (!is_dm && !channel["is_private"].is_true()) return workspace_sight(world, sight.place);
  std::vector<std::string> handles;
  for (const Value& id : channel["members"].items()) {
    const Value user = world.find(users(), id.text());
    add_user(sight.readers, user);
    handles.push_back(user["name"].string());
  }
  if (is_dm) sight.place = "the direct messages of " + join(handles, ", ");
  return sight;
}

Sight file_sight(const World& world, const Value& file) {
  Sight sight{.place = "the Slack file \"" + file["title"].string() + "\""};
  add_user(sight.readers, world.find(users(), file["user"].text()));
  for (const Member& grant : file["access"].members()) add_user(sight.readers, world.find(users(), grant.key.text()));
  for (const Value& id : file["channels"].items()) {
    const Sight shared = channel_sight(world, world.find(channels(), id.text()));
    sight.readers.add(shared.readers);
    sight.restriction = std::max(sight.restriction, shared.restriction);
  }
  sight.readers.is_public = file["public_url_shared"].is_true();
  return sight;
}

/// Of what Slack shows to a few, wherever it appears.
Sight personal_sight(const World& world, const Value& record, std::string place) {
  Sight sight{.place = std::move(place)};
  sight.readers.add(record["recipients"]);
  add_user(sight.readers, find_by(world, users(), "handle", record["author"].text()));
  return sight;
}

Sight sight(const World& world, const Collection& collection, const Value& record) {
  const std::string_view kind = collection.own_name();
  if (&collection == &channels()) return channel_sight(world, record);
  if (is_listed(kind, "files canvases lists")) return file_sight(world, record);
  if (&collection == &list_items()) return file_sight(world, find_file(world, record["list_id"].text()));
  if (is_listed(kind, "drafts stars read_markers"))
    return personal_sight(world, record.without("recipients"), collection.name);
  if (is_listed(kind, "views reminders")) return personal_sight(world, record, collection.name);
  const Value channel = world.find(channels(), record["channel"].text());
  if (channel.is_null()) return workspace_sight(world, collection.name);
  Sight shown = channel_sight(world, channel);
  if (record["is_ephemeral"].is_true()) return personal_sight(world, record, "an ephemeral message in " + shown.place);
  shown.is_log = is_listed(record["subtype"].text(), "channel_join channel_leave group_join group_leave");
  return shown;
}

Value likeness(const Collection& collection, const Value& record) {
  if ((&collection != &messages() && &collection != &users()) || record["is_ephemeral"].is_true()) return {};
  return Value::object({{"channel", record["channel"]}, {"subtype", record["subtype"]}});
}

bool governs(const Change& change) {
  if (change.collection == &channels()) return edits_any(change, "members is_private");
  if (change.collection == &lists()) return edits_any(change, "access channels");
  return change.collection == &users() && (change.before.is_null() || edits_any(change, "deleted email"));
}

}  // namespace

std::shared_ptr<const Visibility> visibility() {
  return std::make_shared<const Visibility>(Visibility{sight, governs, likeness});
}

}  // namespace sandlot::slack
