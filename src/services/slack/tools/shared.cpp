#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/tool_arguments.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/ids.hpp"
#include "services/slack/prose.hpp"
#include "services/slack/records.hpp"
#include "services/slack/tools/tools.hpp"
#include "services/slack/users.hpp"

namespace sandlot::slack::tools {
namespace {

/// "U04H7KQ2M9X" for "<@U04H7KQ2M9X|omar>", and the same for a channel.
std::string_view without_markup(std::string_view text) {
  text = trim(text);
  if (!text.ends_with('>') || (!text.starts_with("<@") && !text.starts_with("<#"))) return text;
  return text.substr(2, text.find_first_of("|>") - 2);
}

Value find_person(const World& world, std::string_view text) {
  if (text.starts_with('@')) text.remove_prefix(1);
  const std::string lower = to_lower(text);
  for (const Value& user :
       {world.find(users(), text), find_user_named(world, lower), find_by(world, users(), "email", lower)}) {
    if (!user.is_null()) return user;
  }
  std::vector<Value> namesakes;
  world.records(users()).for_each([&](const Value&, const Value& user) {
    if (equals_ignoring_case(user["real_name"].text(), text)) namesakes.push_back(user);
  });
  return namesakes.size() == 1 ? namesakes.front() : Value();
}

/// With "<@U04H7KQ2M9X|omar>" for each "<@U04H7KQ2M9X>".
std::string with_names(const ToolContext& context, std::string_view text) {
  std::string named;
  for (auto open = text.find("<@"); open != std::string_view::npos; open = text.find("<@")) {
    const std::size_t end =
        std::min(text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", open + 2), text.size());
    const Value name = user_name(context, text.substr(open + 2, end - open - 2));
    named.append(text.substr(0, end));
    text.remove_prefix(end);
    if (text.starts_with('>') && !name.is_null()) named.append("|").append(name.text());
  }
  return named.append(text);
}

Value shown_reactions(const ToolContext& context, const Value& reactions) {
  std::vector<Member> shown;
  for (const Value& reaction : reactions.items()) {
    std::vector<Value> names;
    for (const Value& id : reaction["users"].items()) names.push_back(user_name(context, id));
    shown.push_back({reaction["name"], Value::list(std::move(names))});
  }
  return shown.empty() ? Value() : Value::object(std::move(shown));
}

Value shown_files(const Value& files) {
  std::vector<Value> shown;
  for (const Value& file : files.items()) shown.push_back(compact({{"id", file["id"]}, {"name", file["name"]}}));
  return shown.empty() ? Value() : Value::list(std::move(shown));
}

}  // namespace

ToolParameter text(std::string name, std::string description) {
  return {.name = std::move(name), .description = std::move(description)};
}

ToolParameter flag(std::string name, std::string description) {
  return {.name = std::move(name), .type = Parameter::Type::boolean, .description = std::move(description)};
}

ToolParameter one_of(std::string name, std::vector<std::string> choices, std::string description) {
  return {.name = std::move(name), .description = std::move(description), .choices = std::move(choices)};
}

ToolParameter required(ToolParameter parameter) {
  parameter.required = true;
  return parameter;
}

ToolParameter channel() { return text("channel", R"(The channel's id, or its name with or without "#".)"); }

ToolParameter place() {
  return text("channel",
              R"(A channel's id, or its name with or without "#". For a direct message: its id, or the person's )"
              "user id, @handle or email address.");
}

ToolParameter limit(int fallback) {
  return {.name = "limit",
          .type = Parameter::Type::integer,
          .description = fmt::format("The most to return at once (default {}).", fallback)};
}

ToolParameter cursor() { return text("cursor", "The `next_cursor` of the last result, to get the next page."); }

ToolParameter page() {
  return {.name = "page", .type = Parameter::Type::integer, .description = "The `next_page` of the last result."};
}

Value place_id(const ToolContext& context, const Value& named) {
  if (!named.is_string()) return named;
  const World& world = context.world;
  const std::string_view text = without_markup(named.text());
  if (!world.find(channels(), text).is_null()) return text;
  const Value found = find_by(world, channels(), "name", to_lower(text.substr(text.starts_with('#') ? 1 : 0)));
  if (!found.is_null()) return found["id"];
  const Value other = find_person(world, text);
  if (other.is_null()) return named;
  // Until there is a direct message, the person's own id lets a post open it.
  const Value dm = find_dm(world, pair_of(find_user_named(world, context.handle)["id"], other["id"]));
  return dm.is_null() ? other["id"] : dm["id"];
}

Value person_id(const ToolContext& context, const Value& named) {
  const Value person = named.is_string() ? find_person(context.world, without_markup(named.text())) : Value();
  return person.is_null() ? named : person["id"];
}

Value with_channel_id(const ToolContext& context) {
  const Value& named = context.arguments["channel"];
  return named.is_null() ? context.arguments : context.arguments.with("channel", place_id(context, named));
}

Value unix_time(const ToolContext& context, std::string_view parameter) {
  const Value& given = context.arguments[parameter];
  if (given.text().empty() || parse_ts(given.text())) return given;
  if (const auto time = parse_time(given.text())) return std::to_string(unix_seconds(*time));
  throw bad_arguments(fmt::format("`{}` must be Unix seconds, or a time with its zone such as \"{}\"", parameter,
                                  format_time(context.world.now())));
}

Value user_name(const ToolContext& context, const Value& id) { return context.world.find(users(), id.text())["name"]; }

Value shown_place(const ToolContext& context, const Value& id) {
  const Value conversation = context.world.find(channels(), id.text());
  const Value viewer = find_user_named(context.world, context.handle);
  if (conversation.is_null() || !can_see(conversation, viewer)) return Value::object({{"channel", id}});
  std::string name = "#" + conversation["name"].string();
  if (conversation["is_im"].is_true() || conversation["is_mpim"].is_true()) {
    std::vector<std::string> others;
    for (const Value& member : conversation["members"].items()) {
      if (member != viewer["id"]) others.push_back("@" + user_name(context, member).string());
    }
    name = others.empty() ? "@" + viewer["name"].string() : join(others, ", ");
  }
  return Value::object({{"channel", id}, {"channel_name", name}});
}

Value shown_message(const ToolContext& context, const Value& message) {
  const auto time = parse_ts(message["ts"].text());
  const Value rest =
      read_prose(compact({{"blocks", message["blocks"]}, {"attachments", message["attachments"]}})).all_text;
  const bool has_more = !rest.text().empty() && rest != message["text"];
  const Value& signature = message["username"];
  return compact({{"ts", message["ts"]},
                  {"time", time ? Value(format_time(std::chrono::floor<std::chrono::seconds>(*time))) : Value()},
                  {"user", message["user"]},
                  {"user_name", signature.text().empty() ? user_name(context, message["user"]) : signature},
                  {"text", with_names(context, message["text"].text())},
                  {"blocks_text", only_if(has_more, with_names(context, rest.text()))},
                  {"subtype", message["subtype"]},
                  {"thread_ts", message["thread_ts"]},
                  {"reply_count", message["reply_count"]},
                  {"edited", only_if(!message["edited"].is_null(), true)},
                  {"reactions", shown_reactions(context, message["reactions"])},
                  {"files", shown_files(message["files"])}});
}

Value shown_page(const Value& reply, std::string_view name, const std::function<Value(const Value&)>& show) {
  std::vector<Value> items;
  std::ranges::transform(reply[name].items(), std::back_inserter(items), show);
  const Value& next = reply["response_metadata"]["next_cursor"];
  return compact({{name, Value::list(std::move(items))}, {"next_cursor", only_if(!next.text().empty(), next)}});
}

}  // namespace sandlot::slack::tools
