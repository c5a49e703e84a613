#include "integrations/github.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <iterator>
#include <vector>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/percent.hpp"
#include "base/text.hpp"
#include "integrations/api.hpp"

namespace sandlot::integrations {
namespace {

using std::chrono::seconds;

constexpr std::size_t page_size = 100;
constexpr int max_pages = 200;

bool is_rate_limit(const Answer& answer) {
  return answer.status == 429 ||
         (answer.status == 403 && (answer.retry_after() || answer.header("x-ratelimit-remaining") == "0" ||
                                   to_lower(answer.body["message"].text()).find("rate limit") != std::string::npos));
}

/// How long until the primary limit is reset.
std::optional<Duration> until_reset(const Answer& answer) {
  constexpr std::int64_t day = 86'400;
  const auto reset = parse_decimal(answer.header("x-ratelimit-reset"));
  if (!reset || answer.header("x-ratelimit-remaining") != "0") return {};
  const std::int64_t now = unix_seconds(wall_clock());
  return seconds(std::clamp(*reset, now, now + day) - now + 1);
}

std::optional<Duration> wait_after(const Answer& answer, int failures) {
  if (answer.is_passing_failure())
    return answer.retry_after().value_or(backoff(std::chrono::milliseconds(500), failures));
  if (!is_rate_limit(answer)) return {};
  return answer.retry_after().value_or(until_reset(answer).value_or(backoff(seconds(60), failures)));
}

Api api_of(const PullRequest& pull) {
  return {.vendor = "GitHub",
          .url = pull.api_url,
          .headers = {{"Authorization", "Bearer " + pull.token},
                      {"Accept", "application/vnd.github+json"},
                      {"X-GitHub-Api-Version", "2022-11-28"}},
          .terms = pull.terms,
          .wait_after = wait_after,
          .complaint = [](const Value& body) { return body["message"].string(); }};
}

std::string repository_path(const PullRequest& pull) {
  std::string path = "/repos";
  for (const std::string_view part : split(pull.repository, '/')) path += "/" + percent_encode(part);
  return path;
}

bool is_forbidden(const Answer& answer) { return answer.status == 403 && !is_rate_limit(answer); }

/// One pull request's conversation, as far as one topic is concerned.
class Conversation {
 public:
  Conversation(const PullRequest& pull, std::string_view topic)
      : api_(api_of(pull)),
        issues_(repository_path(pull) + "/issues"),
        comments_(fmt::format("{}/{}/comments", issues_, pull.number)),
        marker_(fmt::format("<!-- sandlot:{} -->", to_hex(sha256(topic)).substr(0, 16))) {}

  std::optional<std::string> put(std::string_view markdown) {
    // An app's token, such as that of Actions, may not ask who it is.
    if (const Answer user = api_.call("GET", "/user"); !is_forbidden(user) && user.status != 404)
      login_ = api_.require(user, "find out whose token this is")["login"].string();
    const std::vector<Value> earlier = find_marked();
    const Answer answer = edit_or_add(earlier, Value::object({{"body", fmt::format("{}\n{}", marker_, markdown)}}));
    if (is_forbidden(answer)) return {};
    const Value kept = api_.require(answer, "comment on the pull request");
    // Builds that raced leave twins, whose verdict would go stale.
    for (const Value& twin : earlier) {
      if (twin["id"] != kept["id"] && twin["user"]["login"] == kept["user"]["login"])
        api_.call("DELETE", path_of(twin));
    }
    return kept["html_url"].string();
  }

 private:
  std::string path_of(const Value& comment) const {
    return fmt::format("{}/comments/{}", issues_, comment["id"].integer());
  }

  Answer edit_or_add(const std::vector<Value>& earlier, const Value& content) const {
    for (const Value& comment : earlier) {
      // It may have been deleted since, or be another app's.
      Answer answer = api_.call("PATCH", path_of(comment), content);
      if (answer.status != 404 && !is_forbidden(answer)) return answer;
    }
    return api_.create(comments_, content, [&]() -> std::optional<Value> {
      const std::vector<Value> now = find_marked();
      const bool is_new =
          !now.empty() && (earlier.empty() || now.back()["id"].integer() > earlier.back()["id"].integer());
      return is_new ? std::optional(now.back()) : std::nullopt;
    });
  }

  /// Anyone can write the marker, so the author counts too.
  bool may_be_ours(const Value& comment) const {
    const std::string_view author = comment["user"]["login"].text();
    return comment["body"].text().starts_with(marker_) &&
           (login_.empty() ? author.ends_with("[bot]") : author == login_);
  }

  /// The oldest first. Pages are counted rather than followed, so that no reply decides where the token goes.
  std::vector<Value> find_marked() const {
    std::vector<Value> marked;
    for (int page = 1; page <= max_pages; ++page) {
      const Answer answer = api_.call("GET", fmt::format("{}?per_page={}&page={}", comments_, page_size, page));
      const Value listed = api_.require(answer, "read the pull request's comments");
      if (!listed.is_list()) break;
      std::ranges::copy_if(listed.items(), std::back_inserter(marked),
                           [&](const Value& comment) { return may_be_ours(comment); });
      if (listed.size() < page_size && answer.header("Link").find("rel=\"next\"") == std::string_view::npos)
        return marked;
    }
    throw ApiFailure("could not read the pull request's comments to their end");
  }

  Api api_;
  std::string issues_;
  std::string comments_;
  std::string marker_;
  std::string login_;  ///< Empty for an app
};

}  // namespace

std::optional<std::string> put_comment(const PullRequest& pull, std::string_view topic, std::string_view markdown) {
  return Conversation(pull, topic).put(markdown);
}

std::string fetch_diff(const PullRequest& pull) {
  const Api api = api_of(pull);
  const std::string path = fmt::format("{}/pulls/{}/files?per_page={}", repository_path(pull), pull.number, page_size);
  const Value files = api.require(api.call("GET", path), "read the pull request's diff");
  std::string diff;
  for (const Value& file : files.items())
    diff += fmt::format("diff --git a/{0} b/{0}\n{1}\n", file["filename"].text(), file["patch"].text());
  return diff;
}

}  // namespace sandlot::integrations
