#include "services/zendesk/jobs.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/zendesk/endpoints.hpp"

namespace sandlot::zendesk {
namespace {

using namespace rest::input;

Value failed_result(std::size_t index, const Value& item, const Refusal& refusal) {
  return compact({{"index", index},
                  {"id", item.is_object() ? item["id"] : item},
                  {"success", false},
                  {"error", refusal.code.empty() ? "Forbidden" : refusal.code},
                  {"details", refusal.detail}});
}

Value show_job(const World&, const Value& job) { return job; }

Reply show(Context& context) {
  const Value job = staff(context).world().find(job_statuses(), context.args["job_status_id"].text());
  if (job.is_null()) throw not_found();
  return wrap("job_status", job);
}

Reply show_many(Context& context) {
  const Session session = staff(context);
  require_at_most_100(context.args["ids"]);
  std::vector<Value> jobs;
  for (const Value& id : context.args["ids"].items()) {
    if (Value job = session.world().find(job_statuses(), id.text()); !job.is_null()) jobs.push_back(std::move(job));
  }
  return wrap("job_statuses", Value::list(std::move(jobs)));
}

Reply list_jobs(Context& context) {
  const Listing jobs{.records = staff(context).world().records(job_statuses()), .descending = true};
  return page_of(context, "job_statuses", jobs, show_job);
}

}  // namespace

Value job_result(std::string_view action, const Value& record) {
  return compact({{"id", record["id"]},
                  {"action", action},
                  {"status", fmt::format("{}{}d", to_upper(action.substr(0, 1)), action.substr(1))},
                  {"success", true},
                  {"email", record["email"]},
                  {"external_id", record["external_id"]}});
}

Reply queue_job(const Session& session, std::string_view job_type, std::vector<Value> results) {
  const std::int64_t number = session.tx.next("zendesk.job");
  const std::string id = fmt::format("{:016x}{:016x}", number, session.tx.draw("zendesk.job_id"));
  const Value queued = Value::object({{"id", id},
                                      {"url", api_url("job_statuses/" + id)},
                                      {"job_type", job_type},
                                      {"status", "queued"},
                                      {"total", results.size()},
                                      {"progress", nullptr},
                                      {"message", nullptr},
                                      {"results", nullptr}});
  const std::string time = replace_all(replace_all(stamp(session.now).text(), "T", " "), "Z", " +0000");
  session.tx.put(job_statuses(), id,
                 queued.with(Value::object({{"status", "completed"},
                                            {"progress", queued["total"]},
                                            {"message", "Completed at " + time},
                                            {"results", Value::list(std::move(results))}})));
  return wrap("job_status", queued);
}

Reply run_job(const Session& session, std::string_view job_type, std::span<const Value> items,
              const std::function<Value(const Session&, const Value& item)>& work) {
  if (items.empty()) throw invalid_attribute("ids", "present");
  require_at_most_100(Value::list({items.begin(), items.end()}));
  std::vector<Value> results;
  for (const Value& item : items) {
    Transaction before = session.tx;
    try {
      const Value result = work(session, item);
      results.push_back(result["action"] == "create" ? result.without("action").with("index", results.size()) : result);
    } catch (const Refusal& refusal) {
      if (refusal.reason == Reason::unsupported) throw;
      session.tx = std::move(before);
      results.push_back(failed_result(results.size(), item, refusal));
    }
  }
  return queue_job(session, job_type, std::move(results));
}

Endpoints job_endpoints() {
  return {
      {.name = "ListJobStatuses",
       .route = "GET /api/v2/job_statuses",
       .summary = "Lists bulk jobs, newest first.",
       .query = paged(),
       .handle = list_jobs},
      {.name = "ShowJobStatus",
       .route = "GET /api/v2/job_statuses/{job_status_id}",
       .summary = "Shows a bulk job, with the result of each item. Items can fail in a completed job.",
       .handle = show},
      {.name = "ShowManyJobStatuses",
       .route = "GET /api/v2/job_statuses/show_many",
       .summary = "Shows several bulk jobs.",
       .query = {list("ids").required()},
       .handle = show_many},
  };
}

}  // namespace sandlot::zendesk
