#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/uuid.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/files/files.hpp"
#include "services/slack/listing.hpp"
#include "services/slack/messages.hpp"
#include "services/slack/operations.hpp"
#include "services/slack/records.hpp"
#include "services/slack/search/query.hpp"
#include "services/slack/users.hpp"

namespace sandlot::slack {
namespace {

constexpr std::string_view cursor_kind = "CURRENT_PAGE";
constexpr std::int64_t usual_count = 20;
constexpr std::int64_t max_count = 100;
constexpr std::int64_t max_page = 100;

struct Search {
  const Context& context;
  Value user;
  Query query;

  const World& world() const { return context.tx.world(); }
};

Search begin_search(const Context& context) {
  const Value user = caller(context);
  const std::string_view text = trim(context.args["query"].text());
  if (text.empty()) throw Refusal("no_query", "`query` is empty");
  return {context, user, parse_query(context.tx.world(), user, text)};
}

/// Slack takes a number that is out of range for the default.
std::int64_t within(const Value& number, std::int64_t most, std::int64_t fallback) {
  return number.integer() >= 1 && number.integer() <= most ? number.integer() : fallback;
}

/// One page of the matches, with both of Slack's accounts of the paging.
Value results(const Search& search, std::vector<Subject> subjects, Value (*render)(const Search&, const Subject&)) {
  const Value& args = search.context.args;
  const std::vector<Subject> found = run_query(search.query, std::move(subjects), args);
  const bool by_cursor = !args["cursor"].text().empty();
  const std::int64_t count = within(args["count"], max_count, usual_count);
  Slice slice{.total = std::ssize(found), .count = count, .first = (within(args["page"], max_page, 1) - 1) * count};
  if (by_cursor) slice.first = args["cursor"] == "*" ? 0 : cursor_offset(args, cursor_kind);

  std::vector<Value> matches;
  for (const Subject& subject : slice.of<Subject>(found)) matches.push_back(render(search, subject));
  const Value next = compact({{"next_cursor", only_if(by_cursor, encode_cursor(cursor_kind, slice.next_position()))}});
  const Value pagination = Value::object({{"total_count", slice.total},
                                          {"page", slice.page()},
                                          {"per_page", count},
                                          {"page_count", slice.pages()},
                                          {"first", slice.first + 1},
                                          {"last", slice.end()}});
  return Value::object({{"total", slice.total},
                        {"pagination", pagination.with(next)},
                        {"paging", slice.paging().with(next)},
                        {"matches", Value::list(std::move(matches))}});
}

/// A direct message goes by the other user's id.
Value render_place(const Search& search, const Value& channel) {
  const Value shown = render_channel(search.world(), channel, search.user);
  std::vector<Member> place{{"name", shown["user"]}, {"pending_shared", Value::list()}};
  for (const char* flag : {"is_shared", "is_ext_shared", "is_org_shared", "is_pending_ext_shared"}) {
    place.push_back({flag, false});
  }
  copy_members(place, channel, {"id", "is_private", "is_mpim", "is_im"});
  copy_members(place, shown, {"name", "user"});
  return Value::object(std::move(place));
}

Value render_match(const Search& search, const Subject& subject) {
  const Value& message = subject.record;
  std::vector<Member> match{{"iid", uuid_of(key_in("match", message["ts"].text()), 'a')},
                            {"team", team(search.world())["id"]},
                            {"channel", render_place(search, subject.places.front())},
                            {"type", "message"},
                            {"username", search.world().find(users(), message["user"].text())["name"]},
                            {"text", highlighted(search.query, message["text"], search.context.args)},
                            {"permalink", permalink(message)}};
  copy_members(match, render_message(search.world(), message), {"blocks", "attachments", "files"});
  copy_members(match, message, {"user", "username", "ts"});
  return Value::object(std::move(match));
}

Value message_results(const Search& search) {
  const auto is_searched = [&](const Value& channel) { return can_see(channel, search.user); };
  return results(search, message_subjects(search.world(), is_searched), render_match);
}

Value render_file_match(const Search& search, const Subject& subject) {
  return render_file(search.world(), subject.record, search.user)
      .with("title", highlighted(search.query, subject.record["title"], search.context.args));
}

Value file_results(const Search& search) {
  const auto anywhere = [](const Value&) { return true; };
  return results(search, file_subjects(search.world(), search.user, anywhere), render_file_match);
}

Reply search_files(Context& context) {
  return ok({{"query", context.args["query"]}, {"files", file_results(begin_search(context))}});
}

Reply search_all(Context& context) {
  const Search search = begin_search(context);
  return ok({{"query", context.args["query"]},
             {"messages", message_results(search)},
             {"files", file_results(search)},
             {"posts", Value::object({{"total", 0}, {"matches", Value::list()}})}});
}

Reply search_messages(Context& context) {
  return ok({{"query", context.args["query"]}, {"messages", message_results(begin_search(context))}});
}

std::vector<Parameter> search_parameters(std::vector<Parameter> own = {}) {
  using namespace parameter;
  own.insert(own.begin(), {required(text("query")), integer("count"), integer("page"), flag("highlight"), text("sort"),
                           text("sort_dir"), text("team_id")});
  return own;
}

}  // namespace

std::vector<Operation> search_operations() {
  const std::string gaps = "Ranked by how often the words occur. Only `text` and a file's `title` are highlighted.";
  return {
      {.name = "search.messages",
       .summary = "Finds messages that the user can see. Takes words, \"phrases\", -word, word*, in:, from:, to:, "
                  "with:, has:, is:, before:, after:, on: and during:.",
       .parameters = search_parameters({parameter::text("cursor")}),
       .scopes = {"search:read"},
       .tier = "Tier 2",
       .gaps = gaps,
       .impact = Operation::Impact::reads,
       .handle = search_messages},
      {.name = "search.files",
       .summary = "Finds files and canvases that the user can see, by their names, titles and text.",
       .parameters = search_parameters(),
       .scopes = {"search:read"},
       .tier = "Tier 2",
       .gaps = gaps,
       .impact = Operation::Impact::reads,
       .handle = search_files},
      {.name = "search.all",
       .summary = "Finds messages and files that the user can see.",
       .parameters = search_parameters(),
       .scopes = {"search:read"},
       .tier = "Tier 2",
       .gaps = gaps,
       .impact = Operation::Impact::reads,
       .handle = search_all},
  };
}

}  // namespace sandlot::slack
