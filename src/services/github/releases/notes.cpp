#include <fmt/core.h>

#include <map>

#include "services/github/code/repository_hooks.hpp"
#include "services/github/code/store.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/git/history.hpp"
#include "services/github/issues/issues.hpp"
#include "services/github/releases/releases.hpp"

namespace sandlot::github {

std::string release_notes(const World& world, const Value& repository, std::string_view tag, std::string_view commit,
                          std::string_view previous_tag) {
  const std::string previous =
      previous_tag.empty() ? latest_release(world, repository)["tag_name"].string() : std::string(previous_tag);
  std::map<std::string, Value> merged;
  for (const Value& pull : records_under(world.records(pull_requests()), key_in(repository["id"].integer()))) {
    if (pull["merged"].is_true()) merged.emplace(pull["merge_commit_sha"].text(), pull);
  }
  const Code code(world, repository);
  std::string changes;
  for (const Value& each :
       git::commits_between(code.objects, tagged_commit(world, repository, previous), std::string(commit))) {
    const auto found = merged.find(each["id"].string());
    if (found == merged.end()) continue;
    const Value& pull = found->second;
    changes += fmt::format("* {} by @{} in {}\n", pull["title"].text(), pull["user"].text(),
                           repo_html_url(repository, fmt::format("/pull/{}", pull["number"].integer())));
  }
  const std::string log =
      previous.empty() ? fmt::format("/commits/{}", tag) : fmt::format("/compare/{}...{}", previous, tag);
  return fmt::format("{}**Full Changelog**: {}", changes.empty() ? "" : "## What's Changed\n" + changes + "\n\n",
                     repo_html_url(repository, log));
}

}  // namespace sandlot::github
