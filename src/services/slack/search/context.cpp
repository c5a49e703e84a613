#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/slack/assistant.hpp"
#include "services/slack/block_part.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/files/files.hpp"
#include "services/slack/ids.hpp"
#include "services/slack/messages.hpp"
#include "services/slack/operations.hpp"
#include "services/slack/records.hpp"
#include "services/slack/search/query.hpp"
#include "services/slack/users.hpp"

namespace sandlot::slack {
namespace {

using Order = PageQuery::Order;

constexpr std::string_view cursor_kind = "CURRENT_PAGE";
constexpr std::size_t max_results = 20;
constexpr std::size_t max_clauses = 5;
constexpr std::size_t max_clause_length = 500;
constexpr std::size_t max_excerpt_length = 4000;
constexpr std::size_t neighbours_each_way = 2;

/// By `ChannelType`.
constexpr auto type_names = std::to_array<std::string_view>({"public_channel", "private_channel", "mpim", "im"});
constexpr std::array type_scopes{"search:read.public", "search:read.private", "search:read.mpim", "search:read.im"};

Value read_choices(const Value& args, const char* name, std::string_view choices) {
  if (args[name].size() == 0) return Value::list({choices.substr(0, choices.find(' '))});
  for (const Value& choice : args[name].items()) {
    if (!is_listed(choice.text(), choices)) throw Refusal(Reason::invalid_argument, name);
  }
  return args[name];
}

void add_clauses(Query& query, const Value& clauses) {
  if (clauses.size() > max_clauses) throw Refusal(Reason::invalid_argument, "term_clauses");
  for (const Value& clause : clauses.items()) {
    if (clause == "" || utf8::length(clause.text()) > max_clause_length) {
      throw Refusal(Reason::invalid_argument, "term_clauses");
    }
    auto& alternatives = query.wanted.emplace_back();
    for (const std::string_view term : split(clause.text(), ' ')) {
      alternatives.emplace_back(term, TextPattern::Endings::inflected);
    }
  }
}

/// With `term_clauses`, those are the keywords, and `query` is the person's prompt.
Query read_query(const World& world, const Value& user, const Value& args) {
  if (trim(args["query"].text()).empty()) throw Refusal("missing_query", "`query` is empty");
  Query query = parse_query(world, user, args[args["term_clauses"].size() > 0 ? "modifiers" : "query"].text());
  add_clauses(query, args["term_clauses"]);
  query.filters.emplace_back(
      [after = args["after"].integer(), before = args["before"].integer()](const Subject& subject) {
        const std::int64_t seconds = unix_seconds(subject.at);
        return subject.kind == Subject::Kind::user || (seconds >= after && (before == 0 || seconds < before));
      });
  return query;
}

/// One call of assistant.search.context.
class Search {
 public:
  explicit Search(const Context& context)
      : context_(context),
        world_(context.tx.world()),
        args_(context.args),
        user_(caller(context)),
        types_(read_choices(args_, "channel_types", "public_channel private_channel mpim im")),
        query_(read_query(world_, user_, args_)),
        first_(static_cast<std::size_t>(cursor_offset(args_, cursor_kind))),
        end_(first_ + page_size(args_, max_results, max_results)) {}

  Value run() && {
    check_access();
    Value results = Value::object();
    const Value kinds = read_choices(args_, "content_types", "messages files channels users enterprise");
    for (const Value& kind : kinds.items()) results = results.with(kind.text(), find(kind.text()));
    return ok(
        {{"results", results}, {"response_metadata", next_cursor(cursor_kind, more_ ? std::to_string(end_) : "")}});
  }

 private:
  void check_access() const {
    const bool is_bot = user_["is_bot"].is_true();
    if (is_bot && !is_action_token(world_, args_["action_token"].text())) {
      throw Refusal("invalid_action_token", "a bot searches with the `action_token` of an event about a message");
    }
    for (std::size_t type = 0; type < type_names.size(); ++type) {
      if (!types_.contains(type_names.at(type))) continue;
      if (is_bot && type > 0) throw Refusal("missing_scope", "a bot can search only public channels");
      require_scope(context_.actor, {type_scopes.at(type)});
    }
    if (const std::string_view id = args_["context_channel_id"].text(); !id.empty()) {
      const Value channel = world_.find(channels(), id);
      if (channel.is_null() || !can_see(channel, user_)) throw Refusal("context_channel_not_found");
    }
  }

  bool is_searched(const Value& channel) const {
    return can_see(channel, user_) && types_.contains(type_names.at(static_cast<std::size_t>(type_of(channel)))) &&
           (args_["include_archived_channels"].is_true() || !channel["is_archived"].is_true());
  }

  Value find(std::string_view kind) {
    if (kind == "messages") return page_of(message_candidates(), &Search::show_message);
    if (kind == "files") return page_of(file_candidates(), &Search::show_file);
    if (kind == "channels") return page_of(channel_candidates(), &Search::show_channel);
    if (kind == "users") return page_of(user_candidates(), &Search::show_user);
    throw Refusal(Reason::unsupported, fmt::format("Sandlot does not search the content type \"{}\"", kind));
  }

  Value page_of(std::vector<Subject> candidates, Value (Search::*show)(const Subject&) const) {
    const std::vector<Subject> found = run_query(query_, std::move(candidates), args_);
    more_ = more_ || found.size() > end_;
    std::vector<Value> page;
    for (std::size_t at = first_; at < std::min(end_, found.size()); ++at) page.push_back((this->*show)(found[at]));
    return Value::list(std::move(page));
  }

  std::vector<Subject> message_candidates() const {
    auto subjects = message_subjects(world_, [&](const Value& channel) { return is_searched(channel); });
    if (args_["include_bots"].is_true()) return subjects;
    std::erase_if(subjects, [](const Subject& subject) { return subject.record["bot_id"].is_string(); });
    return subjects;
  }

  std::vector<Subject> file_candidates() const {
    require_scope(context_.actor, {"search:read.files"});
    return file_subjects(world_, user_, [&](const Value& channel) { return is_searched(channel); });
  }

  std::vector<Subject> channel_candidates() const {
    std::vector<Subject> subjects;
    for (const Value& channel : read_page(world_.records(channels()), {}).records) {
      if (channel["is_dm"].is_true() || !is_searched(channel)) continue;
      const Time created{std::chrono::seconds{channel["created"].integer()}};
      subjects.push_back(
          {Subject::Kind::channel, channel, channel["all_text"], channel["creator"], {channel}, created});
    }
    return subjects;
  }

  std::vector<Subject> user_candidates() const {
    require_scope(context_.actor, {"search:read.users"});
    std::vector<Subject> subjects;
    for (const Value& user : read_page(world_.records(users()), {}).records) {
      if (user["deleted"].is_true() && !args_["include_deleted_users"].is_true()) continue;
      if (user["email"].is_null() && !args_["include_bots"].is_true()) continue;
      const std::string text = fmt::format("{} {} {} {}", user["id"].text(), user["name"].text(), user["email"].text(),
                                           user["all_text"].text());
      subjects.push_back({Subject::Kind::user, user, text, user["id"]});
    }
    return subjects;
  }

  Value name_of(const Value& user_id) const { return world_.find(users(), user_id.text())["real_name"]; }

  Value blocks_of(const Value& message) const {
    return only_if(args_["include_message_blocks"].is_true(), message["blocks"]);
  }

  /// Those next to a message in its thread if it is a reply, and otherwise in its conversation. Oldest first.
  Value neighbours(const Value& message, Order order) const {
    const bool in_thread = is_reply(message);
    PageQuery near{KeyRange::starting_with(key_in(message[in_thread ? "thread_ts" : "channel"].text(), "")),
                   neighbours_each_way, order,
                   [&](const Value& other) { return other["ts"] != message["ts"] && !is_notice(other); }};
    (order == Order::ascending ? near.keys.low : near.keys.high) = near.keys.low + message["ts"].string();
    std::vector<Value> found = read_page(world_.index(messages(), in_thread ? "thread" : "history"), near).records;
    if (order == Order::descending) {
      const Value head = world_.find(messages(), message["thread_ts"].text());
      if (in_thread && !head.is_null()) found.push_back(head);
      std::ranges::reverse(found);
    }
    for (Value& other : found) {
      other = compact(
          {{"text", other["all_text"]}, {"user_id", other["user"]}, {"ts", other["ts"]}, {"blocks", blocks_of(other)}});
    }
    return Value::list(std::move(found));
  }

  Value show_message(const Subject& subject) const {
    const Value& message = subject.record;
    Value around;
    if (args_["include_context_messages"].is_true()) {
      around = Value::object(
          {{"before", neighbours(message, Order::descending)}, {"after", neighbours(message, Order::ascending)}});
    }
    return compact({{"author_name", name_of(message["user"])},
                    {"author_user_id", message["user"]},
                    {"team_id", team(world_)["id"]},
                    {"channel_id", message["channel"]},
                    {"channel_name", subject.places.front()["name"]},
                    {"message_ts", message["ts"]},
                    {"content", highlighted(query_, subject.text, args_)},
                    {"is_author_bot", message["bot_id"].is_string()},
                    {"permalink", permalink(message)},
                    {"reply_count", message["reply_count"]},
                    {"blocks", blocks_of(message)},
                    {"context_messages", around}});
  }

  Value show_file(const Subject& subject) const {
    const Value& file = subject.record;
    return compact({{"author_name", name_of(file["user"])},
                    {"author_user_id", file["user"]},
                    {"uploader_user_id", file["user"]},
                    {"team_id", team(world_)["id"]},
                    {"file_id", file["id"]},
                    {"date_created", file["created"]},
                    {"date_updated", file[file["updated"].is_null() ? "created" : "updated"]},
                    {"title", file["title"]},
                    {"file_type", file["mimetype"]},
                    {"permalink", file_permalink(world_, file)},
                    {"content", highlighted(query_, utf8::prefix(file["text"].text(), max_excerpt_length), args_)},
                    {"size", file["size"]}});
  }

  Value show_channel(const Subject& subject) const {
    const Value& channel = subject.record;
    return Value::object({{"team_id", team(world_)["id"]},
                          {"creator_user_id", channel["creator"]},
                          {"creator_name", name_of(channel["creator"])},
                          {"date_created", channel["created"]},
                          {"date_updated", channel["updated"].integer() / 1000},
                          {"name", channel["name"]},
                          {"topic", channel["topic"]["value"]},
                          {"purpose", channel["purpose"]["value"]},
                          {"permalink", workspace_url("/archives/" + channel["id"].string())},
                          {"is_archived", channel["is_archived"]}});
  }

  Value show_user(const Subject& subject) const {
    const Value& user = subject.record;
    return Value::object({{"user_id", user["id"]},
                          {"permalink", workspace_url("/team/" + user["id"].string())},
                          {"full_name", name_of(user["id"])},
                          {"title", user["title"]},
                          {"timezone", user["tz"]},
                          {"email", user["email"].text()}});
  }

  const Context& context_;
  const World& world_;
  const Value& args_;
  Value user_;
  Value types_;
  Query query_;
  std::size_t first_;
  std::size_t end_;
  bool more_ = false;
};

Reply search_context(Context& context) { return Search(context).run(); }

Reply search_info(Context& context) {
  caller(context);
  return ok({{"is_ai_search_enabled", false}});
}

}  // namespace

std::vector<Operation> assistant_search_operations() {
  using namespace parameter;
  return {
      {.name = "assistant.search.context",
       .summary = "Finds messages, files, channels and users by keywords. A bot needs the `action_token` of an event.",
       .parameters = {required(text("query")),
                      text("action_token"),
                      list("channel_types"),
                      list("content_types"),
                      flag("include_bots"),
                      flag("include_deleted_users"),
                      integer("before"),
                      integer("after"),
                      flag("include_context_messages"),
                      id_of("channel", "context_channel_id"),
                      text("cursor"),
                      integer("limit"),
                      text("sort"),
                      text("sort_dir"),
                      flag("include_message_blocks"),
                      flag("highlight"),
                      list("term_clauses"),
                      text("modifiers"),
                      flag("include_archived_channels"),
                      flag("disable_semantic_search")},
       .scopes = {"search:read.public", "search:read.private", "search:read.im", "search:read.mpim",
                  "search:read.files", "search:read.users"},
       .tier = "Special",
       .gaps = "Keywords only, as in a workspace without AI search. No enterprise content.",
       .impact = Operation::Impact::reads,
       .handle = search_context},
      {.name = "assistant.search.info",
       .summary = "Tells whether the workspace has AI search.",
       .scopes = {"search:read.public"},
       .tier = "Tier 2",
       .impact = Operation::Impact::reads,
       .handle = search_info},
  };
}

}  // namespace sandlot::slack
