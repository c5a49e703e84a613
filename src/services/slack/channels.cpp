#include "services/slack/channels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/characters.hpp"
#include "services/common/objects.hpp"
#include "services/slack/canvases/canvases.hpp"
#include "services/slack/ids.hpp"
#include "services/slack/membership.hpp"
#include "services/slack/prose.hpp"
#include "services/slack/records.hpp"
#include "services/slack/users.hpp"

namespace sandlot::slack {
namespace {

constexpr std::size_t max_name_length = 80;

void require_visible(const Value& asked, const Value& channel, const Value& user, std::string_view expected) {
  if (channel.is_null()) {
    throw Refusal("channel_not_found", fmt::format("\"{}\" is not {}", asked.text(), expected));
  }
  if (!can_see(channel, user)) {
    throw Refusal("channel_not_found",
                  fmt::format("{} is private, and {} is not in it", describe_channel(channel), user["handle"].text()));
  }
}

/// Null if `target` names nothing.
Value find_destination(Transaction& tx, const Value& user, std::string_view target) {
  const World& world = tx.world();
  if (Value channel = world.find(channels(), target); !channel.is_null()) return channel;
  const Value other = target.starts_with('@') ? find_user_named(world, target.substr(1)) : world.find(users(), target);
  if (other.is_null()) return find_by(world, channels(), "name", target.substr(target.starts_with('#') ? 1 : 0));
  if (other["deleted"].is_true()) throw Refusal("channel_not_found", other["name"].string() + " is deactivated");
  return open_dm(tx, user["id"], other["id"]);
}

std::vector<std::string> user_names(const World& world, const Value& ids) {
  std::vector<std::string> names;
  for (const Value& id : ids.items()) names.push_back(world.find(users(), id.text())["name"].string());
  return names;
}

/// An address never changes, so only those who have just joined or left are looked up.
Value member_emails(const World& world, const Value& channel) {
  const auto email_of = [&](const Value& id) { return world.find(users(), id.text())["email"]; };
  const Value stored = world.find(channels(), channel["id"].text());
  const auto before = stored["members"].items();
  const auto after = channel["members"].items();
  const auto [gone, added] = std::ranges::mismatch(before, after);
  const bool has_grown = gone == before.end();
  if (!has_grown && std::equal(gone + 1, before.end(), added, after.end()))
    return without_item(stored["member_emails"], email_of(*gone));
  std::vector<Value> emails;
  if (has_grown) std::ranges::copy(stored["member_emails"].items(), std::back_inserter(emails));
  for (const Value& id : has_grown ? std::span(added, after.end()) : after) {
    if (Value email = email_of(id); email.is_string()) emails.push_back(std::move(email));
  }
  return Value::list(std::move(emails));
}

Value render_im(const World& world, const Value& channel, const Value& viewer) {
  const auto members = channel["members"].items();
  const Value& other = members.front() == viewer["id"] ? members.back() : members.front();
  std::vector<Member> shown;
  copy_members(shown, channel, {"id", "created", "updated", "is_archived", "is_im"});
  shown.insert(shown.end(), {{"is_org_shared", false},
                             {"context_team_id", team(world)["id"]},
                             {"user", other},
                             {"is_user_deleted", world.find(users(), other.text())["deleted"]},
                             {"priority", 0},
                             {"topic", only_if(channel["topic"]["value"] != "", channel["topic"])}});
  return compact(std::move(shown));
}

}  // namespace

ChannelType type_of(const Value& channel) {
  if (channel["is_im"].is_true()) return ChannelType::im;
  if (channel["is_mpim"].is_true()) return ChannelType::mpim;
  return channel["is_private"].is_true() ? ChannelType::private_channel : ChannelType::public_channel;
}

std::string describe_channel(const Value& channel) {
  return channel["is_dm"].is_true() ? "the direct message " + channel["id"].string() : "#" + channel["name"].string();
}

std::vector<std::string> scopes_for(Right right, ChannelType type) {
  constexpr std::array families{"channels", "groups", "mpim", "im"};
  const std::string family = families.at(static_cast<std::size_t>(type));
  if (right == Right::read) return {family + ":read"};
  if (right == Right::history) return {family + ":history"};
  std::vector scopes{family + ":write"};
  if (type == ChannelType::public_channel) scopes.emplace_back("channels:manage");
  if (right == Right::topic) scopes.push_back(family + ":write.topic");
  if (right == Right::invite && type < ChannelType::mpim) scopes.push_back(family + ":write.invites");
  return scopes;
}

std::vector<std::string> scopes_for(Right right) {
  using enum ChannelType;
  std::vector<std::string> scopes;
  for (const ChannelType type : {public_channel, private_channel, mpim, im}) {
    std::ranges::move(scopes_for(right, type), std::back_inserter(scopes));
  }
  return scopes;
}

Value visible_channel(const Context& context, const Value& user) {
  return visible_channel_in(context, user, "channel");
}

Value visible_channel_in(const Context& context, const Value& user, std::string_view argument) {
  Value channel = context.tx.find(channels(), context.args[argument].text());
  require_visible(context.args[argument], channel, user, "the id of a conversation, and this method takes no names");
  return channel;
}

Value visible_channel(const Context& context, const Value& user, Right right) {
  Value channel = visible_channel(context, user);
  require_scope(context.actor, scopes_for(right, type_of(channel)));
  return channel;
}

Value posting_channel(Context& context, const Value& user) {
  Value channel = find_destination(context.tx, user, context.args["channel"].text());
  require_visible(context.args["channel"], channel, user, "the id or the name of a conversation or a user");
  require_unarchived(channel);
  if (!is_member(channel, user) && !has_scope(context.actor, "chat:write.public")) require_member(channel, user);
  return channel;
}

void require_member(const Value& channel, const Value& user) {
  if (is_member(channel, user)) return;
  throw Refusal("not_in_channel", fmt::format("{} is not in {}", user["handle"].text(), describe_channel(channel)));
}

void require_reader(const Value& channel, const Value& user) {
  if (user["is_bot"].is_true()) require_member(channel, user);
}

void require_unarchived(const Value& channel) {
  if (channel["is_archived"].is_true()) throw Refusal("is_archived", describe_channel(channel) + " is archived");
}

void require_not_dm(const Value& channel) {
  if (channel["is_dm"].is_true()) throw Refusal("method_not_supported_for_channel_type", "this is a direct message");
}

std::optional<Refusal> fault_in_channel_name(std::string_view name) {
  if (name.empty()) return Refusal("invalid_name_required", "a channel needs a name");
  if (utf8::length(name) > max_name_length) {
    return Refusal("invalid_name_maxlength",
                   fmt::format("a channel's name has at most {} characters", max_name_length));
  }
  bool has_letter = false;
  for (std::size_t at = 0; at < name.size();) {
    const char32_t character = utf8::decode(name, at).value_or(' ');
    if (character == '-' || character == '_') continue;
    if (!is_word_character(character) || is_capital(character)) {
      return Refusal("invalid_name_specials", R"(a channel's name has only lower-case letters, digits, "-" and "_")");
    }
    has_letter = true;
  }
  if (!has_letter) return Refusal("invalid_name_punctuation", "a channel's name needs a letter or a digit");
  return {};
}

void require_free_name(const World& world, std::string_view name) {
  if (const auto fault = fault_in_channel_name(name)) throw Refusal(*fault);
  if (!find_by(world, channels(), "name", name).is_null()) {
    throw Refusal("name_taken", fmt::format("#{} exists, though it may be private or archived", name));
  }
}

Value new_channel(const World& world, std::string_view id, ChannelType type, std::string_view name,
                  const Value& members, Time created) {
  const Value creator = members.size() > 0 ? members.items().front() : Value(slackbot_id);
  const Value unset = caption("", "", Time{});
  Value channel = Value::object({{"id", id},
                                 {"name", name},
                                 {"is_private", type != ChannelType::public_channel},
                                 {"is_archived", false},
                                 {"is_general", false},
                                 {"is_im", type == ChannelType::im},
                                 {"is_mpim", type == ChannelType::mpim},
                                 {"is_dm", type == ChannelType::im || type == ChannelType::mpim},
                                 {"created", unix_seconds(created)},
                                 {"creator", creator},
                                 {"topic", unset},
                                 {"purpose", unset},
                                 {"members", members}});
  if (type != ChannelType::mpim) return channel;
  const auto names = user_names(world, members);
  return channel.with("name", fmt::format("mpdm-{}-1", join(names, "--")))
      .with("purpose", caption("Group messaging with: @" + join(names, " @"), creator, created));
}

Value caption(std::string_view text, const Value& creator_id, Time set) {
  return Value::object({{"value", text}, {"creator", creator_id}, {"last_set", unix_seconds(set)}});
}

Value save_channel(Transaction& tx, const Value& channel, Authorship authorship) {
  const Value prose = Value::list({channel["name"], channel["topic"]["value"], channel["purpose"]["value"]});
  const Value readable = Value::object({{"updated", unix_micros(tx.now()) / 1000},
                                        {"member_emails", member_emails(tx.world(), channel)},
                                        {"all_text", read_prose(prose).all_text}});
  return tx.put(channels(), channel["id"], channel.with(readable), authorship);
}

Value find_dm(const World& world, const Value& members) {
  return find_by(world, channels(), "party", party_key(members));
}

Value create_dm(Transaction& tx, const Value& members, Authorship authorship) {
  const bool is_group = members.size() > 2;
  const std::string id = draw_id(tx, is_group ? 'C' : 'D');
  const ChannelType type = is_group ? ChannelType::mpim : ChannelType::im;
  return save_channel(tx, new_channel(tx.world(), id, type, "", members, tx.now()), authorship);
}

Value pair_of(const Value& user_id, const Value& other_id) {
  return user_id == other_id ? Value::list({user_id}) : Value::list({user_id, other_id});
}

Value render_channel(const World& world, const Value& channel, const Value& viewer) {
  if (type_of(channel) == ChannelType::im) return render_im(world, channel, viewer);
  const Value team_id = team(world)["id"];
  std::vector<Member> shown;
  copy_members(shown, channel,
               {"id", "name", "created", "creator", "updated", "is_private", "is_archived", "is_general", "is_im",
                "is_mpim", "topic", "purpose"});
  for (const char* flag : {"is_group", "is_shared", "is_ext_shared", "is_org_shared", "is_pending_ext_shared"}) {
    shown.push_back({flag, false});
  }
  for (const char* list : {"pending_shared", "pending_connected_team_ids", "previous_names"}) {
    shown.push_back({list, Value::list()});
  }
  copy_members(shown, channel, {"previous_names"});
  shown.insert(shown.end(), {{"is_channel", true},
                             {"is_member", is_member(channel, viewer)},
                             {"name_normalized", channel["name"]},
                             {"unlinked", 0},
                             {"context_team_id", team_id},
                             {"shared_team_ids", Value::list({team_id})}});
  if (const Value tabs = canvas_properties(world, channel); !tabs.is_null()) shown.push_back({"properties", tabs});
  return Value::object(std::move(shown));
}

}  // namespace sandlot::slack
