#include "services/github/code/push.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "services/common/objects.hpp"
#include "services/github/ci/ci.hpp"
#include "services/github/code/protection.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/permissions.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/git/history.hpp"
#include "services/github/git/merge.hpp"
#include "services/github/git/trees.hpp"
#include "services/github/issues/issues.hpp"
#include "services/github/pulls/follow.hpp"
#include "services/github/webhooks/events.hpp"
#include "services/github/webhooks/pushes.hpp"

namespace sandlot::github {
namespace {

using expr::Shape;

/// A push in terms of commits.
struct Movement {
  Movement(const World& world, const Code& code, const Push& move)
      : before(read_ref(world, code.id(), move.ref)), end(code.objects.peel(move.after)["id"].string()) {
    if (end.empty()) return;
    start = before.empty() ? branch_point(world, code, end) : code.objects.peel(before)["id"].string();
    forced = !before.empty() && !git::is_ancestor(code.objects, start, end);
    commits = git::commits_between(code.objects, start, end);
  }

  std::string before;
  std::string start;  ///< For a new ref, where it leaves the default branch
  std::string end;
  bool forced = false;
  std::vector<Value> commits;
};

std::string_view or_no_id(std::string_view sha) { return sha.empty() ? git::no_id : sha; }

/// Its paths and text are those of the net change and of each commit, so neither a rewind nor a revert hides any.
Value record_push(Transaction& tx, Code& code, std::string_view pusher, const Push& move, const Movement& movement) {
  const Changes net = changes_between(code, movement.start, movement.end);
  std::set<std::string> paths(net.paths.begin(), net.paths.end());
  std::string text = all_text_of({move.ref, code.objects.find(move.after, "tag")["message"], net.added_text});
  std::vector<Value> ids;
  for (const Value& commit : movement.commits) {
    const Value record = record_commit(tx, code, commit["id"].text(), pusher, Authorship::echoed);
    for (const Value& path : record["paths"].items()) paths.insert(path.string());
    text.append("\n").append(record["all_text"].text());
    ids.push_back(commit["id"]);
  }
  const std::string_view branch = branch_in(move.ref);
  const std::int64_t id = next_id(tx, "push");
  const Value record = Value::object({{"id", id},
                                      {"ref", move.ref},
                                      {"branch", only_if(!branch.empty(), branch)},
                                      {"is_default_branch", branch == code.default_branch()},
                                      {"before", or_no_id(movement.before)},
                                      {"after", or_no_id(move.after)},
                                      {"created", movement.before.empty()},
                                      {"deleted", move.after.empty()},
                                      {"forced", movement.forced},
                                      {"via", via_names.at(static_cast<std::size_t>(move.via))},
                                      {"pusher", pusher},
                                      {"commits", Value::list(std::move(ids))},
                                      {"paths", Value::list({paths.begin(), paths.end()})},
                                      {"all_text", text}});
  return tx.put(pushes(), key_in(code.id(), id), place_of(code.repository).with(record), Authorship::echoed);
}

void announce_push(Transaction& tx, const Code& code, const Value& record, const Movement& movement) {
  const World world = tx.world();
  const std::string_view pusher = record["pusher"].text();
  const std::string_view ref = record["ref"].text();
  const bool is_tag = ref.starts_with(tags_prefix);
  if (!is_tag && record["branch"].is_null()) return;

  const Value named = Value::object({{"ref", is_tag ? Value(ref.substr(tags_prefix.size())) : record["branch"]},
                                     {"ref_type", is_tag ? "tag" : "branch"},
                                     {"pusher_type", "user"}});
  if (record["created"].is_true()) {
    announce(tx, code.repository, pusher, "create",
             named.with("master_branch", code.default_branch()).with("description", code.repository["description"]));
  }
  if (record["deleted"].is_true()) announce(tx, code.repository, pusher, "delete", named);

  const std::string range = fmt::format("/compare/{:.12}...{:.12}", record["before"].text(), record["after"].text());
  std::vector<Member> members = {
      {"pusher", Value::object({{"name", pusher}, {"email", signature_of(world, pusher, tx.now())["email"]}})},
      {"base_ref", nullptr},
      {"compare", repo_html_url(code.repository, range)}};
  copy_members(members, record, {"ref", "before", "after", "created", "deleted", "forced"});
  announce_commits(tx, code.repository, pusher, Value::object(std::move(members)), record["commits"], movement.end);
}

/// A token without the permission may still bring a workflow as a branch already has it, or a branch's deletion of one.
bool changes_workflows(const World& world, const Code& code, const Movement& movement) {
  const git::Objects& objects = code.objects;
  const auto is_new = [&](const git::FileChange& change) {
    if (!change.path.starts_with(".github/workflows/")) return false;
    return std::ranges::none_of(refs_under(world, code.id(), heads_prefix), [&](const Value& branch) {
      const auto is_tip = [&](const Value& commit) { return commit["id"] == branch["sha"]; };
      return git::entry_at(objects, objects.tree_of(branch["sha"].text()), change.path) == change.after &&
             (change.after || std::ranges::any_of(movement.commits, is_tip));
    });
  };
  return std::ranges::any_of(git::diff_trees(objects, objects.tree_of(movement.start), objects.tree_of(movement.end)),
                             is_new);
}

}  // namespace

const Collection& pushes() {
  static const Collection collection = [] {
    std::vector<expr::Field> fields = place_fields();
    declare(fields, Shape::integer(), {"id"});
    declare(fields, Shape::string(), {"ref", "branch", "before", "after", "all_text"});
    declare(fields, Shape::string(via_vocabulary), {"via"});
    declare(fields, Shape::boolean(), {"is_default_branch", "created", "deleted", "forced"});
    declare(fields, login_shape(), {"pusher"});
    declare(fields, Shape::list(Shape::string()), {"commits", "paths"});
    return Collection{.name = "github.pushes", .fields = std::move(fields), .headline = {"repo", "ref", "via"}};
  }();
  return collection;
}

void push(Context& context, Code& code, const Push& move) {
  const Movement movement(context.tx.world(), code, move);
  const bool is_own_work = move.via == Via::contents || move.via == Via::refs || move.via == Via::merge;
  if (is_own_work && !has_permission(context.actor, "workflows:write") &&
      changes_workflows(context.tx.world(), code, movement)) {
    require_permission(context.actor, {"workflows:write"});
  }
  if (movement.before == move.after) return;
  const std::string objection = objection_to_push(context, code, branch_in(move.ref), movement.before, move.after);
  if (!objection.empty()) {
    throw refusal(move.via == Via::contents || move.via == Via::merge ? 409 : 422, move.lead_in + objection);
  }
  apply_push(context.tx, code, login_of(context), move);
}

void apply_push(Transaction& tx, Code& code, std::string_view pusher, const Push& move) {
  const Movement movement(tx.world(), code, move);
  const Value record = record_push(tx, code, pusher, move, movement);
  const bool is_side_effect = move.via >= Via::release;
  set_ref(tx, code, move.ref, move.after, is_side_effect ? Authorship::echoed : Authorship::direct);
  note_push(tx, code.repository);
  announce_push(tx, code, record, movement);

  const std::string_view branch = branch_in(move.ref);
  if (branch.empty()) return;
  if (!move.after.empty()) start_workflows(tx, code.repository, pusher, branch, move.after);
  follow_branch(tx, code.repository, pusher, branch, move.after);
  if (branch != code.default_branch()) return;
  for (const Value& commit : movement.commits) {
    close_fixed_issues(tx, code.repository, pusher, commit["message"].text(), commit["id"]);
  }
}

std::string make_commit(Context& context, Code& code, const git::NewCommit& commit) {
  if (commit.message.find('\0') != std::string::npos) throw refusal(422, "message cannot contain null bytes");
  std::string sha = code.objects.write_commit(commit);
  record_commit(context.tx, code, sha, login_of(context), Authorship::direct);
  return sha;
}

std::optional<std::string> make_merge_commit(Context& context, Code& code, const std::string& base,
                                             const std::string& head, std::string message) {
  const auto tree = git::merge_commits(code.objects, base, head);
  if (!tree) return std::nullopt;
  const Value caller = signature_of(context.tx.world(), login_of(context), context.tx.now());
  return make_commit(context, code, {*tree, {base, head}, caller, caller, std::move(message), {}});
}

}  // namespace sandlot::github
