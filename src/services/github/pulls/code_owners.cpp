#include "services/github/pulls/code_owners.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "base/text.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/git/trees.hpp"

namespace sandlot::github {
namespace {

using Words = std::vector<std::string_view>;

/// The bytes of the file, times those of all changed paths.
constexpr std::size_t max_work = 200'000'000;

struct Rule {
  Words parts;  ///< Of a pattern for the whole path, in which "**" is any number of parts
  Words owners;
};

/// As in .gitignore, but "docs/*" does not reach into the folders of docs.
Words parts_of(std::string_view pattern) {
  const bool is_folder = pattern.ends_with('/');
  if (is_folder) pattern.remove_suffix(1);
  Words parts = split(pattern, '/');
  if (parts.size() == 1) parts.insert(parts.begin(), "**");
  const bool is_shallow = parts.back() == "*";
  std::erase(parts, "");
  if (is_folder) parts.emplace_back("*");
  if (is_folder || !is_shallow) parts.emplace_back("**");
  return parts;
}

bool matches(const Words& parts, const Words& path) {
  std::vector<bool> reached(path.size() + 1);
  reached.front() = true;
  for (const std::string_view part : parts) {
    std::vector<bool> next(path.size() + 1);
    for (std::size_t at = 0; at <= path.size(); ++at) {
      next[at] = part == "**" ? reached[at] || (at > 0 && next[at - 1])
                              : at > 0 && reached[at - 1] && glob_matches(part, path[at - 1]);
    }
    reached = std::move(next);
  }
  return reached.back();
}

std::vector<Rule> rules_in(std::string_view text) {
  std::vector<Rule> rules;
  for (const std::string_view line : split(text, '\n')) {
    Words words = split(trim(line.substr(0, line.find('#'))), ' ');
    std::erase(words, "");
    if (words.empty()) continue;
    rules.push_back({parts_of(words.front()), {words.begin() + 1, words.end()}});
  }
  return rules;
}

std::string read_file(const Code& code, std::string_view commit) {
  for (const std::string_view path : {".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"}) {
    const git::Entry entry = git::entry_at(code.objects, code.objects.tree_of(commit), path);
    if (entry.is_blob()) return replace_all(code.objects.bytes(entry.id), "\t", " ");
  }
  return {};
}

/// Null if they are nobody.
Value find_owners(const World& world, const Value& repository, const Words& names) {
  std::vector<Value> logins;
  std::vector<Value> slugs;
  for (const std::string_view name : names) {
    if (const std::size_t slash = name.find('/'); name.starts_with('@') && slash != std::string_view::npos) {
      const Value team = find_team(world, name.substr(1, slash - 1), name.substr(slash + 1));
      if (team["org"] == repository["owner"]) slugs.push_back(team["slug"]);
      continue;
    }
    const Value user = name.starts_with('@') ? find_user(world, name.substr(1)) : find_user_by_email(world, name);
    if (!user.is_null() && role_of(world, repository, user["login"].text()) >= Role::write)
      logins.push_back(user["login"]);
  }
  if (logins.empty() && slugs.empty()) return {};
  return Value::object({{"users", Value::list(std::move(logins))}, {"teams", Value::list(std::move(slugs))}});
}

}  // namespace

std::vector<Value> code_owners_of(const World& world, const Code& code, const Value& pull) {
  const std::string text = read_file(code, pull["base"]["sha"].text());
  const std::vector<Rule> rules = rules_in(text);
  std::set<const Rule*> deciding;
  std::size_t work = 0;
  for (const Value& path : pull["paths"].items()) {
    work += text.size() * path.text().size();
    if (work > max_work) throw unsupported("so many changed files beside so long a CODEOWNERS");
    const Words parts = split(path.text(), '/');
    const auto last = std::ranges::find_if(rules.rbegin(), rules.rend(),
                                           [&](const Rule& rule) { return matches(rule.parts, parts); });
    if (last != rules.rend()) deciding.insert(&*last);
  }
  std::vector<Value> found;
  for (const Rule* rule : deciding) {
    if (Value owners = find_owners(world, code.repository, rule->owners); !owners.is_null())
      found.push_back(std::move(owners));
  }
  return found;
}

}  // namespace sandlot::github
