#include "cli/change.hpp"

#include <fmt/core.h>

#include <cstddef>
#include <string_view>
#include <system_error>
#include <vector>

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/git.hpp"
#include "cli/revision.hpp"
#include "cli/settings.hpp"
#include "scenario/generate/files.hpp"

namespace sandlot::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* fetch_hint = "a shallow clone lacks it: give actions/checkout `fetch-depth: 0`";

/// Commits.
struct Range {
  std::string base;  ///< Empty before the first commit
  std::string head;  ///< Empty for the working tree
};

std::string merge_base(const std::string& left, const std::string& right) {
  std::string base = ask_git({"merge-base", left, right});
  if (base.empty()) throw InvalidInput(fmt::format("{} and {} have no common commit here", left, right), fetch_hint);
  return base;
}

Range parse_range(const std::string& text) {
  const std::size_t dots = text.find("..");
  if (dots == std::string::npos) return {.base = find_commit(text)};
  const bool from_fork = text.substr(dots).starts_with("...");
  const auto commit = [](const std::string& side) { return find_commit(side.empty() ? "HEAD" : side); };
  const std::string left = commit(text.substr(0, dots));
  const std::string right = commit(text.substr(dots + (from_fork ? 3 : 2)));
  return {from_fork ? merge_base(left, right) : left, right};
}

/// Where the branch stood before the push that this workflow runs for. Empty for any other event, or a new branch.
std::string before_push() {
  const std::string before = github_event()["before"].string();
  return before.find_first_not_of('0') == std::string::npos ? "" : before;
}

Range range_in_actions() {
  const auto sha = setting("GITHUB_SHA");
  if (!sha) throw InvalidInput("--mode pr_diff needs a change", "give --range main...HEAD, or set GITHUB_SHA");
  const std::string head = find_commit(*sha);
  const std::string parent = ask_git({"rev-parse", "--verify", "--quiet", head + "^"});
  if (const auto branch = setting("GITHUB_BASE_REF")) {
    // GitHub's own merge of a pull request has the base as its first parent.
    const bool is_merge = setting("GITHUB_REF").value_or("").ends_with("/merge") &&
                          !ask_git({"rev-parse", "--verify", "--quiet", head + "^2"}).empty();
    return {is_merge ? parent : merge_base(find_commit(*branch), head), head};
  }
  if (const std::string before = before_push(); !before.empty()) return {find_commit(before), head};
  if (parent.empty() && ask_git({"rev-parse", "--is-shallow-repository"}) == "true")
    throw InvalidInput("the commit before GITHUB_SHA is not here", fetch_hint);
  return {parent, head};
}

/// Nothing if that commit lacks the file.
std::optional<openapi::Description> description_at(const std::string& commit, const fs::path& file) {
  if (commit.empty()) return {};
  const Checkout checkout(commit);
  std::error_code error;
  if (!fs::exists(checkout.root() / file, error)) return {};
  return openapi::load_description(checkout.root() / file);
}

generate::Touched in_description(const generate::Api& api, const Range& range, const fs::path& file) {
  std::optional<openapi::Description> before;
  try {
    before = description_at(range.base, file);
  } catch (const InvalidInput&) {
    // It was no description then, so all of it is new.
    before.reset();
  }
  const auto after = description_at(range.head, file);
  return generate::changed_operations(api.description, api.model, before ? &*before : nullptr,
                                      after ? *after : api.description);
}

bool may_be_agent_code(const fs::path& root, const fs::path& file) {
  const std::string stem = to_lower(file.stem().string());
  if (is_listed(file.extension().string(), ".yaml .yml .json .lock") || is_listed(stem, "readme changelog") ||
      *file.begin() == "docs")
    return false;
  const generate::Condition condition = generate::condition_of(root / file);
  return condition != generate::Condition::pristine && condition != generate::Condition::edited;
}

generate::Touched in_code(const generate::Api& api, const Range& range, const fs::path& root) {
  const std::string base = range.base.empty() ? require_git({"hash-object", "-t", "tree", "--stdin"}) : range.base;
  const auto diff = [&](const std::vector<std::string>& options, const std::string& path) {
    std::vector<std::string> words{"--literal-pathspecs", "diff",         "--no-color", "--no-ext-diff",
                                   "--no-textconv",       "--no-renames", base};
    if (!range.head.empty()) words.push_back(range.head);
    words.insert(words.begin() + 2, options.begin(), options.end());
    words.insert(words.end(), {"--", path});
    return require_git(words);
  };
  generate::Touched touched;
  const auto each_file = [&](const std::string& names, const auto& diff_of) {
    for (const std::string_view name : split(names, '\0')) {
      if (!name.empty() && may_be_agent_code(root, name))
        touched.merge(generate::operations_in_diff(api.description, api.model, diff_of(std::string(name))));
    }
  };
  each_file(diff({"--name-only", "-z"}, "."),
            [&](const std::string& name) { return diff({"--unified=0", "--function-context"}, name); });
  if (range.head.empty()) {
    each_file(require_git({"ls-files", "--others", "--exclude-standard", "-z"}), [&](const std::string& name) {
      return "@@\n+" + replace_all(read_file(root / name, max_document_bytes).value_or(""), "\n", "\n+");
    });
  }
  return touched;
}

}  // namespace

generate::Touched touched_by_change(const generate::Api& api, const std::optional<fs::path>& file,
                                    const std::optional<std::string>& range) {
  const Range commits = range ? parse_range(*range) : range_in_actions();
  const fs::path root = fs::weakly_canonical(*repository_root());
  generate::Touched touched = in_code(api, commits, root);
  const fs::path inside = file ? fs::weakly_canonical(fs::absolute(*file)).lexically_relative(root) : fs::path();
  if (!inside.empty() && *inside.begin() != "..") touched.merge(in_description(api, commits, inside));
  return touched;
}

}  // namespace sandlot::cli
