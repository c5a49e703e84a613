#include "integrations/jira.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <set>
#include <span>
#include <utility>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/percent.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace sandlot::integrations {
namespace {

constexpr int page_size = 50;

// Jira counts UTF-16 units, of which a code point may take two: 255 for a summary, and 32,767 for a text once it has
// been converted to Jira's own format.
constexpr std::size_t summary_length = 127;
constexpr std::size_t paragraph_length = 500;
constexpr std::size_t listing_length = 10'000;

/// How far around the newest issue that search knows its keys are tried. Deleted and hidden issues leave gaps.
constexpr std::int64_t longest_gap = 10;
constexpr std::int64_t most_unindexed = 300;

std::optional<Duration> wait_after(const Answer& answer, int failures) {
  if (answer.status != 429 && !answer.is_passing_failure()) return {};
  const std::chrono::milliseconds first(answer.status == 429 ? 2000 : 500);
  return answer.retry_after().value_or(backoff(first, failures));
}

std::string complaint(const Value& body) {
  std::vector<std::string> parts;
  for (const Value& message : body["errorMessages"].items()) parts.push_back(message.string());
  for (const auto& [field, message] : body["errors"].members())
    parts.push_back(fmt::format("{}: {}", field.text(), message.text()));
  return join(parts, "; ");
}

Value text_block(std::string_view type, const std::string& text) {
  return Value::object({{"type", type}, {"content", Value::list({Value::object({{"type", "text"}, {"text", text}})})}});
}

/// In the Atlassian Document Format, where text is never markup or a mention.
Value document(const Ticket& ticket, const std::string& footer) {
  std::vector<Value> blocks;
  for (const std::string& paragraph : ticket.paragraphs) {
    if (!paragraph.empty())
      blocks.push_back(text_block("paragraph", abbreviate(printable(paragraph), paragraph_length)));
  }
  if (!ticket.listing.empty())
    blocks.push_back(text_block("codeBlock", abbreviate(utf8::repair(ticket.listing), listing_length)));
  blocks.push_back(text_block("paragraph", footer));
  return Value::object({{"type", "doc"}, {"version", 1}, {"content", Value::list(std::move(blocks))}});
}

bool is_open_with(const Value& issue, const std::string& label) {
  const Value& fields = issue["fields"];
  return fields["labels"].contains(label) && fields["status"]["statusCategory"]["key"] != "done";
}

std::int64_t number_of(const Value& issue) {
  const std::string_view key = issue["key"].text();
  return std::clamp<std::int64_t>(parse_decimal(key.substr(key.rfind('-') + 1)).value_or(0), 0, 1LL << 40U);
}

bool is_project_key(std::string_view key) {
  const auto belongs = [](char byte) { return is_ascii_upper(byte) || is_ascii_digit(byte) || byte == '_'; };
  return !key.empty() && is_ascii_upper(key.front()) && std::ranges::all_of(key, belongs);
}

[[noreturn]] void refuse_token() {
  throw ApiFailure("Jira rejected JIRA_EMAIL and JIRA_API_TOKEN; the token may have expired");
}

}  // namespace

TicketDesk::TicketDesk(JiraProject project)
    : project_(std::move(project)),
      api_{.vendor = "Jira",
           .url = project_.url,
           .headers = {{"Authorization", "Basic " + to_base64(project_.email + ":" + project_.token)},
                       {"Accept", "application/json"}},
           .terms = project_.terms,
           .wait_after = wait_after,
           .complaint = complaint} {
  project_.key = to_upper(trim(project_.key));
  if (!is_project_key(project_.key)) throw ApiFailure("JIRA_PROJECT_KEY must be a project's key, such as ENG");
  if (const Answer self = call("GET", "/rest/api/3/myself"); self.status == 0) api_.require(self, "reach Jira");
}

Answer TicketDesk::call(std::string_view method, std::string_view path, const Value& body) const {
  Answer answer = api_.call(method, path, body);
  // Jira serves an expired token as it would a stranger: with a success that finds nothing.
  const std::string_view login = answer.header("X-Seraph-LoginReason");
  if (answer.status == 401 || login.find("AUTHENTICAT") != std::string_view::npos) refuse_token();
  return answer;
}

Value TicketDesk::search(const std::string& jql, const std::string& known_id) const {
  Value query = Value::object({{"jql", jql}, {"fields", Value::list({"labels", "status"})}, {"maxResults", page_size}});
  if (const auto id = parse_decimal(known_id)) query = query.with("reconcileIssues", Value::list({*id}));
  const Value found = api_.require(call("POST", "/rest/api/3/search/jql", query), "search Jira");
  if (!found["issues"].is_list()) throw ApiFailure("could not search Jira: its reply has no list of issues");
  return found["issues"];
}

/// Search lags behind writes, but reading by key does not, and keys count up. So the issues that search has yet to
/// index are among the keys around the newest that it knows.
std::vector<Value> TicketDesk::newest_issues() const {
  const Value indexed = search(fmt::format("project = \"{}\" ORDER BY key DESC", project_.key), {});
  std::vector<Value> issues(indexed.items().begin(), indexed.items().end());
  std::set<std::int64_t> known{0};
  for (const Value& issue : issues) known.insert(number_of(issue));
  const std::int64_t newest = *known.rbegin();
  std::int64_t last_seen = newest;
  for (std::int64_t number = std::max<std::int64_t>(newest - longest_gap, 1); number <= last_seen + longest_gap;
       ++number) {
    if (known.contains(number)) continue;
    if (number > newest + most_unindexed) throw ApiFailure("Jira's search is too far behind to rule out a duplicate");
    const Answer answer =
        call("GET", fmt::format("/rest/api/3/issue/{}-{}?fields=labels,status", project_.key, number));
    if (answer.status == 404) continue;
    issues.push_back(api_.require(answer, "read Jira's newest issues"));
    last_seen = std::max(last_seen, number);
  }
  return issues;
}

std::optional<Value> TicketDesk::find_open(const std::string& label, const std::string& known_id) {
  // The newest come first: whatever they are too old to hold has been indexed by the time of the search.
  if (!newest_) newest_ = newest_issues();
  const Value labelled =
      search(fmt::format(R"(project = "{}" AND labels = "{}" ORDER BY key DESC)", project_.key, label), known_id);
  for (const auto issues : {labelled.items(), std::span<const Value>(*newest_)}) {
    const auto found = std::ranges::find_if(issues, [&](const Value& issue) { return is_open_with(issue, label); });
    if (found != issues.end()) return *found;
  }
  return {};
}

Value TicketDesk::open(const Ticket& ticket, const std::string& label) {
  const std::string footer = fmt::format(
      "While this ticket is unresolved and has the label {}, Sandlot comments here if it happens again.", label);
  const auto create = [&](std::string_view type) {
    const Value fields = Value::object({{"project", Value::object({{"key", project_.key}})},
                                        {"issuetype", Value::object({{"name", type}})},
                                        {"summary", abbreviate(printable(ticket.summary), summary_length)},
                                        {"description", document(ticket, footer)},
                                        {"labels", Value::list({"sandlot", label})}});
    return api_.create("/rest/api/3/issue", Value::object({{"fields", fields}}), [&] {
      newest_.reset();
      return find_open(label, {});
    });
  };
  Answer answer = create(project_.issue_type.empty() ? std::string("Bug") : project_.issue_type);
  if (project_.issue_type.empty() && answer.status == 400 && answer.body["errors"].find("issuetype") != nullptr)
    answer = create("Task");
  return api_.require(answer, "open a Jira ticket");
}

void TicketDesk::comment(const Value& issue, const Ticket& ticket) const {
  const std::string path = fmt::format("/rest/api/3/issue/{}/comment", percent_encode(issue["key"].text()));
  // By this the comment is known again if the reply is lost.
  const std::string footer = fmt::format("Sandlot saw this again (reference {}).", to_hex(random_bytes(6)));
  const auto find_made = [&]() -> std::optional<Value> {
    const Value latest = api_.require(call("GET", path + "?orderBy=-created"), "read the ticket's comments");
    for (const Value& each : latest["comments"].items()) {
      const auto blocks = each["body"]["content"].items();
      if (!blocks.empty() && blocks.back()["content"] == text_block("paragraph", footer)["content"]) return each;
    }
    return {};
  };
  api_.require(api_.create(path, Value::object({{"body", document(ticket, footer)}}), find_made),
               "comment on " + issue["key"].string());
}

FiledTicket TicketDesk::file(const Ticket& ticket, const std::string& known_id) {
  const std::string label = "sandlot-" + to_hex(sha256(ticket.identity)).substr(0, 16);
  const auto earlier = find_open(label, known_id);
  if (earlier) comment(*earlier, ticket);
  const Value issue = earlier ? *earlier : open(ticket, label);
  return {.id = issue["id"].string(), .key = issue["key"].string(), .is_new = !earlier};
}

}  // namespace sandlot::integrations
