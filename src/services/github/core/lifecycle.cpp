#include "services/github/core/lifecycle.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/records.hpp"

namespace sandlot::github {

const Value& default_settings() {
  static const Value settings = Value::object({{"default_branch", "main"},
                                               {"archived", false},
                                               {"is_template", false},
                                               {"has_issues", true},
                                               {"has_projects", true},
                                               {"has_wiki", true},
                                               {"has_downloads", true},
                                               {"has_discussions", false},
                                               {"allow_forking", true},
                                               {"allow_squash_merge", true},
                                               {"allow_merge_commit", true},
                                               {"allow_rebase_merge", true},
                                               {"allow_auto_merge", false},
                                               {"allow_update_branch", false},
                                               {"delete_branch_on_merge", false},
                                               {"web_commit_signoff_required", false},
                                               {"use_squash_pr_title_as_default", false},
                                               {"squash_merge_commit_title", "COMMIT_OR_PR_TITLE"},
                                               {"squash_merge_commit_message", "COMMIT_MESSAGES"},
                                               {"merge_commit_title", "MERGE_MESSAGE"},
                                               {"merge_commit_message", "PR_TITLE"}});
  return settings;
}

bool is_repository_name(std::string_view name) {
  const auto fits = [](char c) { return is_ascii_letter(c) || is_ascii_digit(c) || c == '-' || c == '_' || c == '.'; };
  return !name.empty() && name.size() <= 100 && name != "." && name != ".." && std::ranges::all_of(name, fits);
}

std::string former_name_key(std::string_view full_name) { return "moved " + to_lower(full_name); }

Value add_repository(Transaction& tx, std::string_view owner, std::string_view name, const Value& fields, Time at) {
  const Value fresh = Value::object({{"id", next_id(tx, "repository")},
                                     {"owner", owner},
                                     {"name", name},
                                     {"private", false},
                                     {"fork", false},
                                     {"topics", Value::list()},
                                     {"created_at", timestamp(at)},
                                     {"updated_at", timestamp(at)},
                                     {"pushed_at", timestamp(at)}});
  return save_repository(tx, fresh.with(default_settings()).with(fields));
}

Value save_repository(Transaction& tx, const Value& repository) {
  const bool is_private = repository["private"].is_true();
  const Value following = Value::object(
      {{"full_name", fmt::format("{}/{}", repository["owner"].text(), repository["name"].text())},
       {"visibility", is_private ? "private" : "public"},
       {"is_public", !is_private},
       {"all_text",
        all_text_of({repository["name"], repository["description"], repository["homepage"], repository["topics"]})}});
  return tx.put(repositories(), id_key(repository["id"].integer()), repository.with(following));
}

void set_collaborator(Transaction& tx, const Value& repository, std::string_view login, Role role,
                      Authorship authorship) {
  tx.put(collaborators(), key_in(repository["id"].integer(), to_lower(login)),
         place_of(repository).with(Value::object({{"user", login}, {"role", role_name(role)}, {"state", "active"}})),
         authorship);
}

Value save_account(Transaction& tx, const Value& account) {
  const std::string text =
      all_text_of({account["name"], account["description"], account["bio"], account["company"], account["blog"],
                   account["location"], account["email"], account["twitter_username"]});
  return tx.put(account["type"] == "Organization" ? organizations() : users(), to_lower(account["login"].text()),
                account.with("all_text", text));
}

Value set_membership(Transaction& tx, const Value& organization, std::string_view login, std::string_view role,
                     std::string_view state) {
  return tx.put(memberships(), key_in(organization["id"].integer(), to_lower(login)),
                Value::object({{"org", organization["login"]}, {"user", login}, {"role", role}, {"state", state}}));
}

std::string slug_of(std::string_view name) {
  std::string slug;
  for (const char c : to_lower(name)) {
    if (is_ascii_letter(c) || is_ascii_digit(c) || c == '_') {
      slug += c;
    } else if (!slug.empty() && slug.back() != '-') {
      slug += '-';
    }
  }
  if (slug.ends_with('-')) slug.pop_back();
  return slug;
}

Value add_team(Transaction& tx, const Value& organization, const Value& fields) {
  const Value fresh = Value::object({{"id", next_id(tx, "team")},
                                     {"org", organization["login"]},
                                     {"slug", slug_of(fields["name"].text())},
                                     {"privacy", "closed"},
                                     {"notification_setting", "notifications_enabled"},
                                     {"permission", "pull"},
                                     {"created_at", timestamp(tx.now())},
                                     {"updated_at", timestamp(tx.now())}});
  return save_team(tx, fresh.with(fields));
}

Value save_team(Transaction& tx, const Value& team) {
  const std::int64_t organization_id = find_organization(tx.world(), team["org"].text())["id"].integer();
  return tx.put(teams(), key_in(organization_id, team["id"].integer()),
                team.with("all_text", all_text_of({team["name"], team["description"]})));
}

Value set_team_member(Transaction& tx, const Value& team, std::string_view login, std::string_view role) {
  return tx.put(
      team_memberships(), key_in(team["id"].integer(), to_lower(login)),
      Value::object(
          {{"org", team["org"]}, {"team_id", team["id"]}, {"team", team["slug"]}, {"user", login}, {"role", role}}));
}

void set_team_role(Transaction& tx, const Value& repository, const Value& team, Role role) {
  tx.put(team_repositories(), key_in(repository["id"].integer(), team["id"].integer()),
         place_of(repository)
             .with(Value::object({{"team_id", team["id"]}, {"team", team["slug"]}, {"role", role_name(role)}})));
}

}  // namespace sandlot::github
