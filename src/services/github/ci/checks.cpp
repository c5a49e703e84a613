#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/github/apps/apps.hpp"
#include "services/github/ci/shared.hpp"
#include "services/github/code/repository_hooks.hpp"
#include "services/github/code/show.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/arguments.hpp"
#include "services/github/core/credential.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/webhooks/events.hpp"

namespace sandlot::github {
namespace {

using namespace rest::input;

std::string app_of(const Context& context) {
  const World& world = context.tx.world();
  return credential_of(world, context.actor) == Credential::actions ? std::string(actions_app)
                                                                    : app(world)["slug"].string();
}

void require_own(const Context& context, const Value& record) {
  if (record["app"] == app_of(context) && record["run_id"].is_null()) return;
  throw forbidden(fmt::format("Invalid app_id `{}` - check run can only be modified by the GitHub App that created it.",
                              show_app(context.tx.world(), app_of(context))["id"].integer()));
}

void require_members(const Value& object, std::initializer_list<const char*> names, Value::Kind kind) {
  for (const char* name : names) {
    if (object[name].kind() != kind) throw invalid_request(fmt::format("\"{}\" wasn't supplied.", name));
  }
}

void require_at_most(const Value& given, std::size_t most) {
  if (given.size() > most) {
    throw invalid_request(fmt::format("No more than {} items are allowed; {} were supplied.", most, given.size()));
  }
  if (const std::size_t length = utf8::length(given.text()); length > most) {
    throw invalid_request(fmt::format("Only {} characters are allowed; {} were supplied.", most, length));
  }
}

void check_output(const Value& output) {
  require_members(output, {"title", "summary"}, Value::Kind::string);
  if (!output["text"].is_null()) require_members(output, {"text"}, Value::Kind::string);
  for (const char* name : {"summary", "text"}) require_at_most(output[name], 65535);
  if (!output["annotations"].is_null()) require_members(output, {"annotations"}, Value::Kind::list);
  require_at_most(output["annotations"], 50);
  for (const Value& annotation : output["annotations"].items()) {
    require_members(annotation, {"path", "annotation_level", "message"}, Value::Kind::string);
    require_members(annotation, {"start_line", "end_line"}, Value::Kind::number);
    if (!is_listed(annotation["annotation_level"].text(), "notice warning failure")) {
      throw validation_failed("CheckRun", "annotations", "invalid");
    }
  }
  for (const Value& image : output["images"].items()) require_members(image, {"alt", "image_url"}, Value::Kind::string);
}

void collect_strings(const Value& value, std::vector<Value>& strings) {
  if (value.is_string()) strings.push_back(value);
  for (const Value& item : value.items()) collect_strings(item, strings);
  for (const Member& member : value.members()) collect_strings(member.value, strings);
}

/// Annotations add to those that are there.
Value with_output(const Value& run, const Value& given) {
  if (given.is_null()) return run;
  const Value output = Value::object().with(run["output"]).with(given);
  check_output(output);
  std::vector<Value> annotations(run["annotations"].items().begin(), run["annotations"].items().end());
  std::ranges::copy(given["annotations"].items(), std::back_inserter(annotations));
  return run.with("output", output.without("annotations")).with("annotations", Value::list(std::move(annotations)));
}

Value with_progress(const Context& context, Value run) {
  const Value& args = context.args;
  if (args["conclusion"] == "stale" || is_listed(args["status"].text(), "waiting requested pending")) {
    throw validation_failed("CheckRun", args["conclusion"] == "stale" ? "conclusion" : "status", "invalid",
                            "Only GitHub can set this.");
  }
  if (const auto started = time_in(context, "started_at", "CheckRun"))
    run = run.with("started_at", timestamp(*started));
  const auto completed = time_in(context, "completed_at", "CheckRun");
  if (args["conclusion"].is_string()) {
    return run.with(Value::object({{"status", "completed"},
                                   {"conclusion", args["conclusion"]},
                                   {"completed_at", timestamp(completed.value_or(context.tx.now()))}}));
  }
  if (completed || args["status"] == "completed") throw invalid_request("\"conclusion\" wasn't supplied.");
  return args["status"].is_null() ? run
                                  : run.with("status", args["status"]).without("conclusion").without("completed_at");
}

Value write_run(Context& context, const Value& repository, const Value& before) {
  Transaction& tx = context.tx;
  require_at_most(context.args["actions"], 3);
  for (const Value& action : context.args["actions"].items()) {
    require_members(action, {"label", "description", "identifier"}, Value::Kind::string);
  }
  std::vector<Member> changes{{"updated_at", timestamp(tx.now())}};
  copy_members(changes, context.args, {"name", "details_url", "external_id", "actions"});
  Value run =
      with_progress(context, with_output(before.with(Value::object(std::move(changes))), context.args["output"]));
  std::vector<Value> strings;
  for (const char* name : {"name", "details_url", "external_id", "output", "annotations", "actions"})
    collect_strings(run[name], strings);
  run = save(tx, check_runs(), run.with("all_text", all_text_of({Value::list(std::move(strings))})));
  Value shown = show_check_run(tx.world(), repository, run);
  const Value payload = Value::object({{"check_run", shown}});
  if (before["name"].is_null()) announce(tx, repository, login_of(context), "check_run.created", payload);
  if (run["status"] == "completed" && before["status"] != "completed")
    announce(tx, repository, login_of(context), "check_run.completed", payload);
  return shown;
}

Value own_suite(const Context& context, const Value& repository, std::string_view sha) {
  for (const Value& suite : on_commit(context.tx.world(), check_suites(), repository["id"].integer(), sha)) {
    if (suite["app"] == app_of(context) && suite["run_id"].is_null()) return suite;
  }
  return {};
}

Value add_suite(Context& context, const Value& repository, std::string_view sha, Authorship authorship) {
  const Value suite = fresh_record(context.tx, repository, "check_suite", context.tx.now());
  return save(context.tx, check_suites(), suite.with("head_sha", sha).with("app", app_of(context)), authorship);
}

Value show_suite(const World& world, const Value& repository, const Value& suite) {
  const std::string url = repo_url(repository, fmt::format("/check-suites/{}", suite["id"].integer()));
  const auto runs = latest_checks(checks_in_suite(world, suite["id"]));
  const std::string_view sha = suite["head_sha"].text();
  return Value::object({{"id", suite["id"]},
                        {"node_id", node_id("CS", suite["id"].integer())},
                        {"head_branch", suite["head_branch"]},
                        {"head_sha", sha},
                        {"url", url},
                        {"check_runs_url", url + "/check-runs"},
                        {"before", nullptr},
                        {"after", sha},
                        {"pull_requests", show_pulls_at(world, repository, sha)},
                        {"app", show_app(world, suite["app"].text())},
                        {"created_at", suite["created_at"]},
                        {"updated_at", suite["updated_at"]},
                        {"latest_check_runs_count", runs.size()},
                        {"head_commit", show_simple_commit(world, repository, sha)},
                        {"repository", show_repository(world, repository)}})
      .with(overall_state(runs));
}

Reply create(Context& context) {
  const Value repository = find_repo_to_change(context, Role::write);
  const std::string sha = commit_in(context, repository, "head_sha");
  Value suite = own_suite(context, repository, sha);
  if (suite.is_null()) suite = add_suite(context, repository, sha, Authorship::derived);
  const Value run = fresh_record(context.tx, repository, "check_run", context.tx.now())
                        .with(Value::object({{"head_sha", sha},
                                             {"check_suite_id", suite["id"]},
                                             {"app", suite["app"]},
                                             {"creator", login_of(context)},
                                             {"status", "queued"},
                                             {"external_id", ""},
                                             {"started_at", timestamp(context.tx.now())}}));
  return rest::reply(201, write_run(context, repository, run));
}

Reply get(Context& context) {
  const Value repository = find_repo(context);
  return show_check_run(context.tx.world(), repository, named_in(context, repository, check_runs(), "check_run_id"));
}

Reply update(Context& context) {
  const Value repository = find_repo_to_change(context, Role::write);
  const Value run = named_in(context, repository, check_runs(), "check_run_id");
  require_own(context, run);
  return write_run(context, repository, run);
}

bool is_of_app(const Context& context, const Value& record) {
  const Value& id = context.args["app_id"];
  return id.is_null() || show_app(context.tx.world(), record["app"].text())["id"] == id;
}

Reply list_runs(const Context& context, const Value& repository, std::vector<Value> runs) {
  const Value& args = context.args;
  if (args["filter"] != "all") runs = latest_checks(runs);
  std::erase_if(runs, [&](const Value& run) {
    return (!args["check_name"].is_null() && run["name"] != args["check_name"]) ||
           (!args["status"].is_null() && run["status"] != args["status"]) || !is_of_app(context, run);
  });
  std::ranges::reverse(runs);
  return paged(
      context, runs, [&](const Value& run) { return show_check_run(context.tx.world(), repository, run); },
      "check_runs");
}

Reply list_for_ref(Context& context) {
  const Value repository = find_repo(context);
  const std::string sha = commit_in(context, repository, "ref");
  return list_runs(context, repository, on_commit(context.tx.world(), check_runs(), repository["id"].integer(), sha));
}

Reply list_for_suite(Context& context) {
  const Value repository = find_repo(context);
  return list_runs(
      context, repository,
      checks_in_suite(context.tx.world(), named_in(context, repository, check_suites(), "check_suite_id")["id"]));
}

Reply list_annotations(Context& context) {
  const Value repository = find_repo(context);
  const Value run = named_in(context, repository, check_runs(), "check_run_id");
  return paged(context, run["annotations"].items(), [&](const Value& annotation) {
    const std::string path = escape_path(annotation["path"].text());
    std::vector<Member> members{
        {"blob_href", repo_html_url(repository, fmt::format("/blob/{}/{}", run["head_sha"].text(), path))}};
    for (const char* name : {"path", "start_line", "end_line", "start_column", "end_column", "annotation_level",
                             "title", "message", "raw_details"}) {
      members.push_back({name, annotation[name]});
    }
    return Value::object(std::move(members));
  });
}

/// It changes no check run: the app is told, and may make another.
Reply rerequest(Context& context) {
  const Value repository = find_repo_to_change(context, Role::write);
  const Value run = named_in(context, repository, check_runs(), "check_run_id");
  require_own(context, run);
  if (run["status"] != "completed") throw refusal(422, "This check run is not rerequestable");
  announce(context.tx, repository, login_of(context), "check_run.rerequested",
           Value::object({{"check_run", show_check_run(context.tx.world(), repository, run)}}));
  return rest::reply(201, Value::object());
}

Reply create_suite(Context& context) {
  const Value repository = find_repo_to_change(context, Role::write);
  const std::string sha = commit_in(context, repository, "head_sha");
  const Value known = own_suite(context, repository, sha);
  const Value suite = known.is_null() ? add_suite(context, repository, sha, Authorship::direct) : known;
  return rest::reply(known.is_null() ? 201 : 200, show_suite(context.tx.world(), repository, suite));
}

Reply get_suite(Context& context) {
  const Value repository = find_repo(context);
  return show_suite(context.tx.world(), repository, named_in(context, repository, check_suites(), "check_suite_id"));
}

Reply list_suites(Context& context) {
  const World& world = context.tx.world();
  const Value repository = find_repo(context);
  const Value& name = context.args["check_name"];
  auto suites = on_commit(world, check_suites(), repository["id"].integer(), commit_in(context, repository, "ref"));
  std::erase_if(suites, [&](const Value& suite) {
    const auto is_named = [&](const Value& run) { return run["name"] == name; };
    return !is_of_app(context, suite) ||
           (!name.is_null() && std::ranges::none_of(checks_in_suite(world, suite["id"]), is_named));
  });
  return paged(
      context, suites, [&](const Value& suite) { return show_suite(world, repository, suite); }, "check_suites");
}

std::vector<rest::Input> with_report(std::vector<rest::Input> others) {
  others.insert(others.end(),
                {text("details_url"), text("external_id"),
                 text("status").one_of("queued in_progress completed waiting requested pending"), text("started_at"),
                 text("conclusion").one_of("action_required cancelled failure neutral success skipped stale timed_out"),
                 text("completed_at"), object("output").about("title, summary, and perhaps text and annotations."),
                 objects("actions")});
  return others;
}

}  // namespace

std::vector<rest::Endpoint> check_endpoints() {
  const rest::Input status = text("status").one_of("queued in_progress completed");
  const rest::Input filter = text("filter").one_of("latest all");
  return {
      {.name = "checks/create",
       .route = "POST /repos/{owner}/{repo}/check-runs",
       .summary = "Reports a check on a commit.",
       .body = with_report({text("name").required(), text("head_sha").required()}),
       .scopes = {"checks:write"},
       .handle = create},
      {.name = "checks/get",
       .route = "GET /repos/{owner}/{repo}/check-runs/{check_run_id}",
       .summary = "Gets a check run.",
       .scopes = {"checks:read"},
       .handle = get},
      {.name = "checks/update",
       .route = "PATCH /repos/{owner}/{repo}/check-runs/{check_run_id}",
       .summary = "Updates one of the app's own check runs.",
       .body = with_report({text("name")}),
       .scopes = {"checks:write"},
       .handle = update},
      {.name = "checks/list-for-ref",
       .route = "GET /repos/{owner}/{repo}/commits/{+ref}/check-runs",
       .summary = "Lists a commit's check runs, which include the jobs of workflows.",
       .query = with_paging({text("check_name"), status, filter, integer("app_id")}),
       .scopes = {"checks:read"},
       .handle = list_for_ref},
      {.name = "checks/list-for-suite",
       .route = "GET /repos/{owner}/{repo}/check-suites/{check_suite_id}/check-runs",
       .summary = "Lists a suite's check runs.",
       .query = with_paging({text("check_name"), status, filter}),
       .scopes = {"checks:read"},
       .handle = list_for_suite},
      {.name = "checks/list-annotations",
       .route = "GET /repos/{owner}/{repo}/check-runs/{check_run_id}/annotations",
       .summary = "Lists what a check run says of particular lines.",
       .query = with_paging(),
       .scopes = {"checks:read"},
       .handle = list_annotations},
      {.name = "checks/rerequest-run",
       .route = "POST /repos/{owner}/{repo}/check-runs/{check_run_id}/rerequest",
       .summary = "Asks the app to run one of its checks again.",
       .scopes = {"checks:write"},
       .gaps = "The suite does not go back to queued.",
       .handle = rerequest},
      {.name = "checks/create-suite",
       .route = "POST /repos/{owner}/{repo}/check-suites",
       .summary = "Makes the app's suite on a commit, unless it has one.",
       .body = {text("head_sha").required()},
       .scopes = {"checks:write"},
       .handle = create_suite},
      {.name = "checks/get-suite",
       .route = "GET /repos/{owner}/{repo}/check-suites/{check_suite_id}",
       .summary = "Gets a check suite.",
       .scopes = {"checks:read"},
       .handle = get_suite},
      {.name = "checks/list-suites-for-ref",
       .route = "GET /repos/{owner}/{repo}/commits/{+ref}/check-suites",
       .summary = "Lists a commit's check suites.",
       .query = with_paging({integer("app_id"), text("check_name")}),
       .scopes = {"checks:read"},
       .handle = list_suites},
  };
}

}  // namespace sandlot::github
