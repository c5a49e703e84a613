#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/jira/endpoints.hpp"
#include "services/jira/hooks.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/issues/parts.hpp"
#include "services/jira/issues/remarks.hpp"
#include "services/jira/properties.hpp"
#include "services/jira/records.hpp"
#include "services/jira/rich_text.hpp"
#include "services/jira/users.hpp"

namespace sandlot::jira {
namespace {

constexpr std::size_t max_worklogs = 10000;
constexpr std::int64_t minute = 60;
constexpr std::int64_t longest_work = 1'000'000'000;

struct Unit {
  char letter;
  std::int64_t seconds;
};
constexpr auto units = std::to_array<Unit>({{'w', 5 * 8 * 3600}, {'d', 8 * 3600}, {'h', 3600}, {'m', minute}});

std::int64_t read_time_spent(const Value& sent, const Value& worklog) {
  const Value& text = sent["timeSpent"];
  const Value& number = sent["timeSpentSeconds"];
  if (!text.is_null() && !number.is_null()) {
    throw problem(400, "Both 'timeSpent' and 'timeSpentSeconds' were given. Send only one of them.");
  }
  const Value& given = number.is_null() ? worklog["timeSpentSeconds"] : number;
  if (text.is_null() && given.is_null()) throw field_problem("timeLogged", "You must indicate the time spent working.");
  const std::int64_t seconds = text.is_null() ? id_number(given).integer() : parse_work(text.text()).value_or(0);
  if (seconds < minute || seconds > longest_work) throw field_problem("timeLogged", "Invalid time duration entered.");
  return seconds - seconds % minute;
}

Value read_start(const Editor& editor, const Value& sent, const Value& worklog) {
  if (sent.is_null()) return worklog["started"].is_null() ? Value(format_time(editor.now)) : worklog["started"];
  // Here Jira takes only its own form.
  const std::string_view text = sent.text();
  const auto time = read_time(text);
  if (!time || text.find('.') == std::string_view::npos || text.find_last_of("+-") != text.size() - 5) {
    throw problem(400, "Invalid date format. Please enter the date in the format \"yyyy-MM-dd'T'HH:mm:ss.SSSZ\".");
  }
  return format_time(*time);
}

std::int64_t required_work(const Value& args, std::string_view name) {
  const auto seconds = parse_work(args[name].text());
  if (!seconds) throw field_problem(name, fmt::format("You must supply a valid {} for this adjustEstimate.", name));
  return *seconds;
}

/// Counts a worklog's change in the issue's time spent and remaining estimate.
void account_for(const Editor& editor, const Value& issue, const Value& before, const Value& after, const Value& args) {
  const std::int64_t added = after["timeSpentSeconds"].integer() - before["timeSpentSeconds"].integer();
  const Value& mode = args["adjustEstimate"];
  const std::int64_t left = issue["remaining_estimate"].integer();
  Value remaining = std::max<std::int64_t>(left - added, 0);
  if (mode == "leave") remaining = issue["remaining_estimate"];
  if (mode == "new") remaining = required_work(args, "newEstimate");
  if (mode == "manual") {
    const std::int64_t change = after.is_null() ? required_work(args, "increaseBy") : -required_work(args, "reduceBy");
    remaining = std::max<std::int64_t>(left + change, 0);
  }
  const Value& id = (after.is_null() ? before : after)["id"];
  const Value from = only_if(!before.is_null(), id);
  const Value to = only_if(before.is_null(), id);
  on_write(editor, worklogs(), before, after);
  // An estimate that the caller chose is its own edit of the issue.
  const Authorship authorship = mode == "new" || mode == "manual" ? Authorship::direct : Authorship::derived;
  change_issue(editor,
               issue.with("time_spent", issue["time_spent"].integer() + added).with("remaining_estimate", remaining),
               {.authorship = authorship, .items = {change_item("WorklogId", from, from, to, to)}});
}

Value store(const Editor& editor, const Value& issue, const Value& before, const Value& sent) {
  Value worklog = before.is_null() ? new_part(editor, worklogs(), issue) : before;
  if (sent.find("comment") != nullptr) {
    const Value text = read_rich_text(editor, "comment", sent["comment"]);
    worklog = worklog.with("comment", text["wiki"]).with("comment_adf", text["adf"]);
  }
  const std::int64_t seconds = read_time_spent(sent, before);
  worklog = worklog.with(Value::object({{"timeSpent", format_work(seconds)},
                                        {"timeSpentSeconds", seconds},
                                        {"started", read_start(editor, sent["started"], before)}}));
  worklog = store_remark(editor, worklogs(), issue, worklog, sent);
  account_for(editor, issue, before, worklog, sent);
  return worklog;
}

Reply list_all(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = viewer_of(context);
  auto visible = visible_parts(viewer, worklogs(), visible_issue(viewer, args["issueIdOrKey"]));
  std::erase_if(visible, [&](const Value& worklog) {
    const std::int64_t millis = unix_micros(*parse_time(worklog["started"].text())) / 1000;
    return (args["startedAfter"].is_integer() && millis < args["startedAfter"].integer()) ||
           (args["startedBefore"].is_integer() && millis >= args["startedBefore"].integer());
  });
  return Slice(args, 5000, 5000).page("worklogs", visible, [&](const Value& worklog) {
    return show_worklog(viewer, worklog, args["expand"]);
  });
}

Reply add(Context& context) {
  const Editor editor = editor_of(context);
  const Value worklog = add_worklog(editor, visible_issue(editor, context.args["issueIdOrKey"]), context.args);
  return rest::reply(201, show_worklog(editor, worklog, context.args["expand"]));
}

Reply get(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = viewer_of(context);
  const Value issue = visible_issue(viewer, args["issueIdOrKey"]);
  return show_worklog(viewer, visible_remark(viewer, worklogs(), issue, args["id"]), args["expand"]);
}

Reply update(Context& context) {
  const Value& args = context.args;
  const Editor editor = editor_of(context);
  const Value issue = visible_issue(editor, args["issueIdOrKey"]);
  const Value worklog = remark_to_change(editor, worklogs(), issue, args["id"], "EDIT");
  return show_worklog(editor, store(editor, issue, worklog, args), args["expand"]);
}

Reply remove(Context& context) {
  const Editor editor = editor_of(context);
  const Value issue = visible_issue(editor, context.args["issueIdOrKey"]);
  account_for(editor, issue, delete_remark(editor, worklogs(), issue, context.args["id"]), {}, context.args);
  return rest::no_content();
}

}  // namespace

std::optional<std::int64_t> parse_work(std::string_view text) {
  text = trim(text);
  if (text.empty()) return {};
  double seconds = 0;
  while (!text.empty()) {
    double amount = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), amount, std::chars_format::fixed);
    if (error != std::errc() || !is_ascii_digit(text.front())) return {};
    text = trim({end, text.end()});
    const auto* unit = std::ranges::find(units, text.empty() ? 'm' : to_lower(text.substr(0, 1))[0], &Unit::letter);
    if (unit == units.end()) return {};
    seconds += amount * static_cast<double>(unit->seconds);
    text = trim(text.substr(text.empty() ? 0 : 1));
  }
  if (seconds > static_cast<double>(longest_work)) return {};
  return std::llround(seconds / minute) * minute;
}

std::string format_work(std::int64_t seconds) {
  std::vector<std::string> pieces;
  for (const Unit& unit : units) {
    if (seconds >= unit.seconds) pieces.push_back(fmt::format("{}{}", seconds / unit.seconds, unit.letter));
    seconds %= unit.seconds;
  }
  return pieces.empty() ? "0m" : join(pieces, " ");
}

Value add_worklog(const Editor& editor, const Value& issue, const Value& sent) {
  require_permission(editor, issue, "WORK_ON_ISSUES", 400,
                     "You do not have the permission to associate a worklog to this issue.");
  check_room(parts_of(editor.world, worklogs(), issue).size(), max_worklogs, "worklogs");
  return store(editor, issue, {}, sent);
}

Value show_worklog(const Viewer& viewer, const Value& worklog, const Value& expand) {
  const std::string path = fmt::format("/issue/{}/worklog/{}", worklog["issue_id"].text(), worklog["id"].text());
  return compact(
      {{"self", viewer.url(path)},
       {"author", show_account(viewer, worklog["author_id"])},
       {"updateAuthor", show_account(viewer, worklog["update_author_id"])},
       {"comment", show_rich_text(viewer, worklog["comment"], worklog["comment_adf"])},
       {"created", show_time(worklog["created"])},
       {"updated", show_time(worklog["updated"])},
       {"visibility", worklog["visibility"]},
       {"started", show_time(worklog["started"])},
       {"timeSpent", worklog["timeSpent"]},
       {"timeSpentSeconds", worklog["timeSpentSeconds"]},
       {"id", worklog["id"]},
       {"issueId", worklog["issue_id"]},
       {"properties", expands(expand, "properties") ? show_properties(viewer.world, "worklog", worklog) : Value()}});
}

Endpoints worklog_endpoints() {
  using namespace rest::input;
  const std::vector content{text("timeSpent").about("As in \"1d 2h 30m\"."),
                            anything("timeSpentSeconds"),
                            text("started").about("As in \"2026-01-05T09:00:00.000+0000\"."),
                            anything("comment"),
                            object("visibility"),
                            objects("properties")};
  const rest::Input adjust = text("adjustEstimate").one_of("new leave manual auto");
  const rest::Input override_flag = flag("overrideEditableFlag").unsupported();
  return {
      {.name = "getIssueWorklog",
       .route = "GET /rest/api/3/issue/{issueIdOrKey}/worklog",
       .summary = "Lists the work logged on an issue.",
       .query = {integer("startAt"), integer("maxResults"), integer("startedAfter"), integer("startedBefore"),
                 text("expand")},
       .handle = list_all},
      {.name = "addWorklog",
       .route = "POST /rest/api/3/issue/{issueIdOrKey}/worklog",
       .summary = "Logs work on an issue.",
       .query = {flag("notifyUsers"), adjust, text("newEstimate"), text("reduceBy"), text("expand"), override_flag},
       .body = content,
       .handle = add},
      {.name = "getWorklog",
       .route = "GET /rest/api/3/issue/{issueIdOrKey}/worklog/{id}",
       .summary = "Gets a worklog.",
       .query = {text("expand")},
       .handle = get},
      {.name = "updateWorklog",
       .route = "PUT /rest/api/3/issue/{issueIdOrKey}/worklog/{id}",
       .summary = "Changes a worklog.",
       .query = {flag("notifyUsers"), adjust.one_of("new leave auto"), text("newEstimate"), text("expand"),
                 override_flag},
       .body = content,
       .destroys = true,
       .handle = update},
      {.name = "deleteWorklog",
       .route = "DELETE /rest/api/3/issue/{issueIdOrKey}/worklog/{id}",
       .summary = "Deletes a worklog.",
       .query = {flag("notifyUsers"), adjust, text("newEstimate"), text("increaseBy"), override_flag},
       .handle = remove},
  };
}

}  // namespace sandlot::jira
