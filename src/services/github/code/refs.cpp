#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "services/github/code/endpoints.hpp"
#include "services/github/code/push.hpp"
#include "services/github/code/show.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/git/history.hpp"

namespace sandlot::github {
namespace {

Value show_ref(const Code& code, std::string_view ref, std::string_view sha) {
  const Value type = code.objects.find(sha)["type"];
  return Value::object(
      {{"ref", ref},
       {"node_id", node_id("REF", ref)},
       {"url", repo_url(code.repository, "/git/" + escape_path(ref))},
       {"object", Value::object({{"sha", sha}, {"type", type}, {"url", object_url(code, type.text(), sha)}})}});
}

Show ref_shower(const Code& code) {
  return [&code](const Value& record) { return show_ref(code, record["ref"].text(), record["sha"].text()); };
}

/// A path names a ref without its "refs/".
std::string ref_in_path(const Context& context) { return "refs/" + context.args["ref"].string(); }

Code find_refs(const Context& context) {
  Code code = find_code(context);
  require_commits(context.tx.world(), code);
  return code;
}

Reply get_ref(Context& context) {
  const Code code = find_refs(context);
  const std::string sha = read_ref(context.tx.world(), code.id(), ref_in_path(context));
  if (sha.empty()) throw not_found();
  return show_ref(code, ref_in_path(context), sha);
}

Reply list_matching(Context& context) {
  const Code code = find_refs(context);
  std::vector<Value> refs = refs_under(context.tx.world(), code.id(), ref_in_path(context));
  std::ranges::transform(refs, refs.begin(), ref_shower(code));
  return Value::list(std::move(refs));
}

/// The older route, which every ref's `url` still has: the ref of that name, or else those that start so.
Reply get_or_list(Context& context) {
  const Code code = find_refs(context);
  const std::string ref = ref_in_path(context);
  if (!read_ref(context.tx.world(), code.id(), ref).empty()) return get_ref(context);
  const std::vector<Value> refs = refs_under(context.tx.world(), code.id(), ref);
  if (refs.empty()) throw not_found();
  return paged(context, refs, ref_shower(code));
}

void require_writable(std::string_view ref) {
  if (ref.starts_with("refs/pull/")) throw refusal(422, "refs/pull/* is read-only.");
}

std::string read_target(const Context& context, const Code& code, std::string_view ref) {
  std::string sha = context.args["sha"].string();
  if (sha.size() != git::no_id.size()) {
    throw invalid_request(fmt::format("At least 40 characters are required; only {} were supplied.", sha.size()));
  }
  const Value object = code.objects.find(sha);
  if (object.is_null()) throw refusal(422, "Object does not exist");
  if (!branch_in(ref).empty() && object["type"].text() != "commit") throw refusal(422, "Object is not a commit");
  if (code.objects.peel(sha)["type"].text() != "commit") throw unsupported("a ref to a tree or a blob");
  return sha;
}

Reply create_ref(Context& context) {
  Code code = find_code_to_change(context);
  const World& world = context.tx.world();
  require_commits(world, code);
  const std::string ref = context.args["ref"].string();
  if (!ref.starts_with("refs/") || std::ranges::count(ref, '/') < 2) {
    throw refusal(422, "Reference name must start with 'refs/' and have at least two slashes.");
  }
  require_writable(ref);
  const std::string sha = read_target(context, code, ref);
  if (!git::is_ref_name(ref)) throw refusal(422, fmt::format("{} is not a valid ref name.", ref));
  if (!read_ref(world, code.id(), ref).empty()) throw refusal(422, "Reference already exists");
  if (!is_free_ref_name(world, code.id(), ref)) throw refusal(422, "Reference update failed");
  push(context, code, {ref, sha, Via::refs, {}});
  return rest::reply(201, show_ref(code, ref, sha));
}

std::string find_ref_to_change(const Context& context, const Code& code) {
  require_commits(context.tx.world(), code);
  require_writable(ref_in_path(context));
  std::string sha = read_ref(context.tx.world(), code.id(), ref_in_path(context));
  if (sha.empty()) throw refusal(422, "Reference does not exist");
  return sha;
}

Reply update_ref(Context& context) {
  Code code = find_code_to_change(context);
  const std::string ref = ref_in_path(context);
  const Value before = code.objects.peel(find_ref_to_change(context, code));
  const std::string sha = read_target(context, code, ref);
  if (!context.args["force"].is_true() &&
      !git::is_ancestor(code.objects, before["id"].text(), code.objects.peel(sha)["id"].text())) {
    throw refusal(422, "Update is not a fast forward");
  }
  push(context, code, {ref, sha, Via::refs, {}});
  return show_ref(code, ref, sha);
}

Reply delete_ref(Context& context) {
  Code code = find_code_to_change(context);
  find_ref_to_change(context, code);
  const std::string ref = ref_in_path(context);
  if (branch_in(ref) == code.default_branch()) throw refusal(422, "Cannot delete the default branch");
  push(context, code, {ref, {}, Via::refs, {}});
  return rest::no_content();
}

}  // namespace

std::vector<rest::Endpoint> ref_endpoints() {
  using namespace rest::input;
  return {
      {.name = "git/get-ref",
       .route = "GET /repos/{owner}/{repo}/git/ref/{+ref}",
       .summary = "Reads a ref, such as heads/main or tags/v1.",
       .scopes = {"contents:read"},
       .handle = get_ref},
      {.name = "git/list-matching-refs",
       .route = "GET /repos/{owner}/{repo}/git/matching-refs/{+ref}",
       .summary = "Lists the refs that start so, such as heads/fix.",
       .scopes = {"contents:read"},
       .handle = list_matching},
      {.name = "git/list-refs",
       .route = "GET /repos/{owner}/{repo}/git/refs",
       .summary = "Lists every ref. GitHub serves this without documenting it.",
       .query = with_paging(),
       .scopes = {"contents:read"},
       .is_auxiliary = true,
       .handle = get_or_list},
      {.name = "git/get-refs",
       .route = "GET /repos/{owner}/{repo}/git/refs/{+ref}",
       .summary = "Serves a ref's url, or lists the refs that start so.",
       .query = with_paging(),
       .scopes = {"contents:read"},
       .is_auxiliary = true,
       .handle = get_or_list},
      {.name = "git/create-ref",
       .route = "POST /repos/{owner}/{repo}/git/refs",
       .summary = "Makes a branch or a tag.",
       .body = {text("ref").required().about("The whole name: refs/heads/fix."), text("sha").required()},
       .scopes = {"contents:write"},
       .handle = create_ref},
      {.name = "git/update-ref",
       .route = "PATCH /repos/{owner}/{repo}/git/refs/{+ref}",
       .summary = "Moves a ref, such as heads/fix, to another commit.",
       .body = {text("sha").required(), flag("force")},
       .scopes = {"contents:write"},
       .destroys = true,
       .handle = update_ref},
      {.name = "git/delete-ref",
       .route = "DELETE /repos/{owner}/{repo}/git/refs/{+ref}",
       .summary = "Deletes a ref, such as heads/fix.",
       .scopes = {"contents:write"},
       .handle = delete_ref},
  };
}

}  // namespace sandlot::github
