#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/slack/fields.hpp"
#include "services/slack/ids.hpp"
#include "services/slack/membership.hpp"
#include "services/slack/messages.hpp"
#include "services/slack/operations.hpp"
#include "services/slack/people/people.hpp"
#include "services/slack/people/phrases.hpp"
#include "services/slack/prose.hpp"
#include "services/slack/records.hpp"
#include "services/slack/users.hpp"
#include "world/clock.hpp"
#include "world/view.hpp"

namespace sandlot::slack {
namespace {

constexpr std::string_view timer_action = "reminders.fire";
constexpr Duration longest_delay = std::chrono::hours{24};
constexpr Duration longest_lead = std::chrono::days{(5 * 365) + 2};

Value render(const Value& reminder) {
  std::vector<Member> shown;
  copy_members(shown, reminder, {"id", "creator", "user", "text", "recurring", "recurrence"});
  if (!reminder["recurring"].is_true()) copy_members(shown, reminder, {"time", "complete_ts"});
  return Value::object(std::move(shown));
}

void require_own(const Context& context, const Value& user) {
  const Value other = user_or_caller(context);
  if (other["id"] == user["id"]) return;
  if (other["id"] == slackbot_id) throw Refusal("cannot_add_slackbot");
  if (other["is_bot"].is_true()) throw Refusal("cannot_add_bot");
  throw Refusal("cannot_add_others", "Slack no longer lets a reminder be set for someone else");
}

Schedule read_time(const Context& context, const Value& user) {
  const Time now = std::chrono::floor<std::chrono::seconds>(context.tx.now());
  const std::string_view text = trim(context.args["time"].text());
  std::optional<Schedule> schedule;
  if (const auto number = parse_ts(text)) {
    const Time time = std::chrono::floor<std::chrono::seconds>(*number);
    schedule = {time.time_since_epoch() <= longest_delay ? now + time.time_since_epoch() : time};
  } else {
    schedule = read_schedule(text, user["tz"].string(), now);
  }
  if (!schedule) throw Refusal("cannot_parse", fmt::format("\"{}\" is not a time", text));
  if (const Value& recurrence = context.args["recurrence"]; !recurrence.is_null()) {
    if (!is_recurrence(recurrence)) throw Refusal(Reason::invalid_argument, "recurrence");
    schedule->recurrence = compact({{"frequency", recurrence["frequency"]}, {"weekdays", recurrence["weekdays"]}});
  }
  if ((schedule->first <= now && schedule->recurrence.is_null()) || schedule->first > now + longest_lead) {
    throw Refusal("cannot_parse", "that is not in the five years after the world's time, " + format_time(now));
  }
  return *schedule;
}

void arm(Context& context, const Value& reminder, const Value& user) {
  Transaction& tx = context.tx;
  const Schedule schedule{Time{std::chrono::seconds(reminder["time"].integer())}, reminder["recurrence"]};
  const Time due =
      schedule.recurrence.is_null() ? schedule.first : next_occurrence(schedule, user["tz"].string(), tx.now());
  const Value args = Value::object({{"reminder", reminder["id"]}});
  tx.put(workspace(), reminder["id"], set_timer(context, due, "slack", timer_action, args));
}

void disarm(Transaction& tx, const Value& reminder) {
  const Value timer = tx.find(workspace(), reminder["id"].text());
  if (timer.is_null()) return;
  cancel_timer(tx, timer.text());
  tx.erase(workspace(), reminder["id"].text());
}

Reply add(Context& context) {
  const Value user = caller(context);
  require_own(context, user);
  const Value& text = context.args["text"];
  if (text == "") throw Refusal(Reason::invalid_argument, "text");
  const auto [first, recurrence] = read_time(context, user);
  const Value reminder = compact({{"id", "R" + draw_id(context.tx, 'm')},
                                  {"creator", user["id"]},
                                  {"user", user["id"]},
                                  {"text", text},
                                  {"recurring", !recurrence.is_null()},
                                  {"recurrence", recurrence},
                                  {"time", unix_seconds(first)},
                                  {"complete_ts", 0},
                                  {"author", user["handle"]},
                                  {"recipients", Value::list({user["email"]})},
                                  {"all_text", read_prose(text).all_text}});
  context.tx.put(reminders(), reminder["id"], reminder);
  arm(context, reminder, user);
  return ok({{"reminder", render(reminder)}});
}

void fire(Context& context) {
  Transaction& tx = context.tx;
  const Value reminder = tx.find(reminders(), context.args["reminder"].text());
  const Value user = tx.find(users(), reminder["user"].text());
  const Value dm = open_dm(tx, user["id"], slackbot_id);
  // Slackbot has no handle, and only repeats what it was told.
  const Value author = context.actor.graded ? Value(agent_handle) : user["handle"];
  add_message(tx,
              {.channel = dm,
               .author = tx.find(users(), slackbot_id).with("handle", author),
               .content = Value::object({{"text", "Reminder: " + reminder["text"].string()}})},
              tx.now());
  if (reminder["recurring"].is_true()) {
    arm(context, reminder, user);
  } else {
    tx.erase(workspace(), reminder["id"].text());
  }
}

Value own_reminder(const Context& context) {
  Value reminder = context.tx.find(reminders(), context.args["reminder"].text());
  if (reminder["user"] != caller(context)["id"]) throw Refusal("not_found", "the caller has no such reminder");
  return reminder;
}

Reply info(Context& context) { return ok({{"reminder", render(own_reminder(context))}}); }

Reply complete(Context& context) {
  const Value reminder = own_reminder(context);
  if (reminder["recurring"].is_true()) throw Refusal("cannot_complete_recurring", "delete it instead");
  if (reminder["complete_ts"] != 0) return ok();
  disarm(context.tx, reminder);
  context.tx.put(reminders(), reminder["id"], reminder.with("complete_ts", unix_seconds(context.tx.now())));
  return ok();
}

Reply remove(Context& context) {
  const Value reminder = own_reminder(context);
  disarm(context.tx, reminder);
  context.tx.erase(reminders(), reminder["id"].text());
  return ok();
}

Reply list_reminders(Context& context) {
  const Value id = caller(context)["id"];
  const auto is_own = [&](const Value& reminder) { return reminder["user"] == id; };
  std::vector<Value> found = read_page(context.tx.world().records(reminders()), {.wanted = is_own}).records;
  std::ranges::sort(found, {}, [](const Value& reminder) { return reminder["created_seq"].integer(); });
  for (Value& reminder : found) reminder = render(reminder);
  return ok({{"reminders", Value::list(std::move(found))}});
}

std::vector<expr::Field> reminder_fields() {
  using expr::Shape;
  std::vector<expr::Field> fields{
      {"author", Shape::string(vocabulary::actor)},
      {"recipients", emails_shape()},
      {"recurring", Shape::boolean()},
      {"recurrence",
       Shape::record("a recurrence", {{"frequency", Shape::string()}, {"weekdays", Shape::list(Shape::string())}})}};
  declare(fields, Shape::string(), {"id", "text", "all_text"});
  declare(fields, user_id_shape(), {"creator", "user"});
  declare(fields, Shape::integer(), {"time", "complete_ts"});
  return fields;
}

}  // namespace

const Collection& reminders() {
  static const Collection collection{
      .name = "slack.reminders", .fields = reminder_fields(), .headline = {"author", "time", "all_text"}};
  return collection;
}

TimerAction reminder_timer() { return {std::string(timer_action), fire}; }

std::vector<Operation> reminder_operations() {
  using namespace parameter;
  using enum Operation::Impact;
  const std::vector one{required(text("reminder")), text("team_id")};
  return {
      {.name = "reminders.add",
       .summary = "Has Slackbot remind the caller at a Unix time, after some seconds, or at a time given in words.",
       .parameters = {required(text("text")), required(text("time")), id_of("user", "user"), text("team_id"),
                      json("recurrence")},
       .scopes = {"reminders:write"},
       .tier = "Tier 2",
       .gaps = "Only the common English phrases are understood.",
       .handle = add},
      {.name = "reminders.complete",
       .summary = "Marks a reminder as done.",
       .parameters = one,
       .scopes = {"reminders:write"},
       .tier = "Tier 2",
       .handle = complete},
      {.name = "reminders.delete",
       .summary = "Deletes a reminder.",
       .parameters = one,
       .scopes = {"reminders:write"},
       .tier = "Tier 2",
       .impact = destroys,
       .handle = remove},
      {.name = "reminders.info",
       .summary = "Gets a reminder by id.",
       .parameters = one,
       .scopes = {"reminders:read"},
       .tier = "Tier 2",
       .impact = reads,
       .handle = info},
      {.name = "reminders.list",
       .summary = "Lists the caller's reminders.",
       .parameters = {text("team_id")},
       .scopes = {"reminders:read"},
       .tier = "Tier 2",
       .impact = reads,
       .handle = list_reminders},
  };
}

}  // namespace sandlot::slack
