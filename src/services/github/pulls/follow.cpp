#include "services/github/pulls/follow.hpp"

#include <set>
#include <string>

#include "services/github/ci/ci.hpp"
#include "services/github/code/show.hpp"
#include "services/github/git/history.hpp"
#include "services/github/issues/resources.hpp"
#include "services/github/pulls/pulls.hpp"
#include "services/github/pulls/reviews.hpp"
#include "services/github/webhooks/events.hpp"

namespace sandlot::github {
namespace {

void follow_head(Transaction& tx, const Value& pull, std::string_view pusher, const std::string& sha) {
  Code code(tx.world(), repository_of(tx.world(), pull));
  const std::string before = head_sha(pull);
  const std::string_view base = pull["base"]["sha"].text();
  const std::string common = git::merge_base(code.objects, base, sha);
  if (common.empty() || common == sha) {
    close_issue(tx, pull, pusher);
    if (sha.empty()) add_event(tx, pull, pusher, "head_ref_deleted");
    return;
  }
  const Value moved = save_issue(tx, measure(tx, code, pull).with("last_pusher", pusher), Authorship::echoed);
  std::set<std::string> known;
  for (const Value& commit : commits_of(code, pull)) known.insert(commit["id"].string());
  for (const Value& commit : commits_of(code, moved)) {
    if (known.contains(commit["id"].string())) continue;
    record_commit(tx, code, commit["id"].text(), pusher, Authorship::echoed);
    add_event(tx, moved, pusher, "committed", show_git_commit(code, commit));
  }
  if (!git::is_ancestor(code.objects, before, sha)) {
    add_event(tx, moved, pusher, "head_ref_force_pushed", Value::object({{"commit_id", sha}}));
  }
  dismiss_stale_reviews(tx, code, pull, moved, pusher);
  announce_about(tx, moved, pusher, "pull_request.synchronize", Value::object({{"before", before}, {"after", sha}}));
  start_workflows(tx, moved, pusher);
}

/// GitHub counts a pull request as merged once its commits are on its base, however they got there.
void follow_base(Transaction& tx, const Value& pull, std::string_view pusher, std::string_view sha) {
  Code code(tx.world(), repository_of(tx.world(), pull));
  const std::string common = git::merge_base(code.objects, sha, head_sha(pull));
  if (common.empty()) {
    add_event(tx, pull, pusher, sha.empty() ? "base_ref_deleted" : "base_ref_force_pushed");
    close_issue(tx, pull, pusher);
  } else if (common == head_sha(pull)) {
    mark_merged(tx, code, pull, pusher, sha);
  } else {
    tx.put(pull_requests(), issue_key(pull), measure(tx, code, pull), Authorship::derived);
  }
}

}  // namespace

void follow_branch(Transaction& tx, const Value& repository, std::string_view pusher, std::string_view branch,
                   std::string_view sha) {
  const std::int64_t id = repository["id"].integer();
  for (const Value& pull : open_pulls_at(tx.world(), "head", id, branch))
    follow_head(tx, pull, pusher, std::string(sha));
  for (const Value& pull : open_pulls_at(tx.world(), "base", id, branch)) follow_base(tx, pull, pusher, sha);
}

void retarget_pulls(Transaction& tx, const Value& repository, std::string_view actor, std::string_view from,
                    std::string_view to) {
  Code code(tx.world(), repository);
  for (const Value& pull : open_pulls_at(tx.world(), "base", code.id(), from)) {
    try {
      add_event(tx, change_base(tx, code, pull, to), actor, "automatic_base_change_succeeded");
    } catch (const Refusal&) {
      add_event(tx, pull, actor, "automatic_base_change_failed");
    }
  }
}

}  // namespace sandlot::github
