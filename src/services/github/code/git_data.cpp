#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "services/common/file_content.hpp"
#include "services/github/code/contents.hpp"
#include "services/github/code/endpoints.hpp"
#include "services/github/code/push.hpp"
#include "services/github/code/show.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"

namespace sandlot::github {
namespace {

constexpr std::size_t max_parents = 100;

Code find_database_to_change(const Context& context) {
  Code code = find_code_to_change(context);
  require_commits(context.tx.world(), code);
  return code;
}

Value find_object(const Context& context, const Code& code, std::string_view argument, std::string_view type) {
  require_commits(context.tx.world(), code);
  Value object = code.objects.find(code.objects.expand(context.args[argument].text()), type);
  if (object.is_null()) throw not_found();
  return object;
}

/// Whoever knows an object's id can read it, even if no commit ever holds it, so checks must see its text too.
void keep_upload(Context& context, Code& code, std::string_view sha, std::string_view text) {
  keep_objects(context.tx, code);
  const Value upload = Value::object({{"sha", sha}, {"type", code.objects.find(sha)["type"]}, {"all_text", text}});
  context.tx.put(uploaded_objects(), key_in(code.id(), next_id(context.tx, "upload")),
                 place_of(code.repository).with(upload), Authorship::echoed);
}

Reply create_blob(Context& context) {
  Code code = find_database_to_change(context);
  const std::string encoding = to_lower(context.args["encoding"].text());
  if (!encoding.empty() && !is_listed(encoding, "utf-8 utf8 base64")) {
    throw refusal(422, "encoding must be either 'utf-8' or 'base64'");
  }
  const std::string_view content = context.args["content"].text();
  const std::string sha =
      code.objects.write_blob(encoding == "base64" ? decode_content(content) : std::string(content));
  keep_upload(context, code, sha, readable_text(code.objects.find(sha)));
  return rest::reply(201, Value::object({{"sha", sha}, {"url", object_url(code, "blob", sha)}}));
}

Reply get_blob(Context& context) {
  const Code code = find_code(context);
  const std::string sha = find_object(context, code, "file_sha", "blob")["id"].string();
  std::string bytes = code.objects.bytes(sha);
  if (accepts(context, "raw")) return text_reply(std::move(bytes), "raw");
  return Value::object({{"sha", sha},
                        {"node_id", node_id("B", sha)},
                        {"size", bytes.size()},
                        {"url", object_url(code, "blob", sha)},
                        {"content", wrapped_base64(bytes)},
                        {"encoding", "base64"}});
}

Value show_tree(const Code& code, std::string_view sha, const std::vector<git::NamedEntry>& entries) {
  std::vector<Value> shown;
  for (const auto& [path, entry] : entries) {
    std::vector<Member> members = {{"path", path}, {"mode", entry.mode}, {"type", entry.type()}, {"sha", entry.id}};
    if (entry.is_blob()) members.push_back({"size", code.objects.find(entry.id)["size"]});
    if (entry.type() != "commit") members.push_back({"url", object_url(code, entry.type(), entry.id)});
    shown.push_back(Value::object(std::move(members)));
  }
  return Value::object({{"sha", sha},
                        {"url", object_url(code, "tree", sha)},
                        {"tree", Value::list(std::move(shown))},
                        {"truncated", false}});
}

/// The tree that a name leads to, through tags and a commit. Empty if there is none.
std::string resolve_tree(const World& world, const Code& code, std::string_view name) {
  const Value object = code.objects.peel(resolve_object(world, code, name));
  return object[object["type"].text() == "tree" ? "id" : "tree"].string();
}

Reply get_tree(Context& context) {
  const Code code = find_code(context);
  require_commits(context.tx.world(), code);
  const std::string_view name = context.args["tree_sha"].text();
  const std::size_t colon = name.find(':');
  const git::Entry tree = git::entry_at(code.objects, resolve_tree(context.tx.world(), code, name.substr(0, colon)),
                                        colon == std::string_view::npos ? "" : name.substr(colon + 1));
  if (!tree || !tree.is_folder()) throw not_found();
  // Any value will do, even "false".
  const bool recurses = !context.args["recursive"].is_null();
  return show_tree(code, tree.id, recurses ? git::list_tree(code.objects, tree.id) : code.objects.entries(tree.id));
}

git::NamedEntry read_tree_entry(Code& code, std::string_view base, const Value& given) {
  const std::string path = given["path"].string();
  if (!git::is_path(path)) throw refusal(422, "tree.path contains a malformed path component");
  git::Entry entry{given["mode"].text() == "40000" ? std::string(git::mode::folder) : given["mode"].string(), "-"};
  constexpr std::array modes = {git::mode::file, git::mode::executable, git::mode::link, git::mode::folder,
                                git::mode::submodule};
  if (std::ranges::find(modes, entry.mode) == modes.end()) throw refusal(422, "Must supply a valid tree.mode");
  const std::string_view type = entry.type();
  if (!given["type"].is_null() && given["type"].text() != type) throw refusal(422, "Must supply a valid tree.type");
  const Value* sha = given.find("sha");
  if (given["content"].is_string()) {
    if (sha != nullptr && !sha->is_null()) throw refusal(422, "Must supply either tree.sha or tree.content, not both");
    if (type != "blob") throw refusal(422, "Must supply a valid tree.type");
    return {path, {entry.mode, code.objects.write_blob(given["content"].text())}};
  }
  if (sha == nullptr) throw refusal(422, "Must supply either tree.sha or tree.content");
  if (sha->is_null()) {
    if (!git::entry_at(code.objects, base, path)) throw refusal(422, "GitRPC::BadObjectState");
    return {path, {}};
  }
  if (!git::is_id(sha->text()) || (type != "commit" && code.objects.find(sha->text(), type).is_null())) {
    throw refusal(422, fmt::format("tree.sha {} is not a valid {}", sha->text(), type));
  }
  return {path, {entry.mode, sha->string()}};
}

Reply create_tree(Context& context) {
  Code code = find_database_to_change(context);
  const std::string_view given_base = context.args["base_tree"].text();
  const std::string base = resolve_tree(context.tx.world(), code, given_base.empty() ? git::empty_tree : given_base);
  if (base.empty()) throw refusal(422, "base_tree is not a valid tree oid");
  if (context.args["tree"].size() == 0) throw refusal(422, "Invalid tree info");
  std::vector<git::NamedEntry> edits;
  std::string text;
  for (const Value& given : context.args["tree"].items()) {
    edits.push_back(read_tree_entry(code, base, given));
    text += all_text_of({given["path"], given["content"]}) + "\n";
  }
  const auto sha = git::edit_tree(code.objects, base, edits);
  if (!sha) throw refusal(422, "GitRPC::BadObjectState");
  keep_upload(context, code, *sha, text);
  return rest::reply(201, show_tree(code, *sha, code.objects.entries(*sha)));
}

Reply create_commit(Context& context) {
  Code code = find_database_to_change(context);
  const Value& args = context.args;
  const Value author =
      read_signature(args["author"], signature_of(context.tx.world(), login_of(context), context.tx.now()));
  git::NewCommit commit{
      args["tree"].string(),     {}, author, read_signature(args["committer"], author), args["message"].string(),
      args["signature"].string()};
  if (!git::is_id(commit.tree)) {
    throw refusal(422, "The tree parameter must be exactly 40 characters and contain only [0-9a-f].");
  }
  if (code.objects.find(commit.tree, "tree").is_null()) throw refusal(422, "Tree SHA does not exist");
  if (args["parents"].size() > max_parents) throw unsupported("a commit with over 100 parents");
  std::set<std::string_view> seen;
  for (const Value& parent : args["parents"].items()) {
    if (code.objects.find(parent.text(), "commit").is_null()) {
      throw refusal(422, "Parent SHA does not exist or is not a commit object");
    }
    if (seen.insert(parent.text()).second) commit.parents.push_back(parent.string());
  }
  const std::string sha = make_commit(context, code, commit);
  return rest::reply(201, show_git_commit(code, code.objects.find(sha)));
}

Reply get_commit(Context& context) {
  const Code code = find_code(context);
  return show_git_commit(code, find_object(context, code, "commit_sha", "commit"));
}

Value show_tag(const Code& code, const Value& tag) {
  const std::string_view sha = tag["id"].text();
  const Value object = Value::object({{"sha", tag["object"]},
                                      {"type", tag["object_type"]},
                                      {"url", object_url(code, tag["object_type"].text(), tag["object"].text())}});
  return Value::object({{"node_id", node_id("TA", sha)},
                        {"sha", sha},
                        {"url", object_url(code, "tag", sha)},
                        {"tagger", show_signature(tag["tagger"])},
                        {"object", object},
                        {"tag", tag["tag"]},
                        {"message", tag["message"]},
                        {"verification", show_verification(tag)}});
}

Reply create_tag(Context& context) {
  Code code = find_database_to_change(context);
  const Value& args = context.args;
  if (!git::is_ref_name(args["tag"].text())) throw refusal(422, "Could not verify tag name");
  if (code.objects.find(args["object"].text(), args["type"].text()).is_null()) {
    throw refusal(422, "Could not verify object");
  }
  const Value tagger =
      read_signature(args["tagger"], signature_of(context.tx.world(), login_of(context), context.tx.now()));
  const std::string sha =
      code.objects.write_tag(args["tag"].text(), args["object"].text(), tagger, args["message"].text());
  keep_upload(context, code, sha, all_text_of({args["tag"], args["message"], tagger["name"], tagger["email"]}));
  return rest::reply(201, show_tag(code, code.objects.find(sha)));
}

Reply get_tag(Context& context) {
  const Code code = find_code(context);
  return show_tag(code, find_object(context, code, "tag_sha", "tag"));
}

}  // namespace

const Collection& uploaded_objects() {
  static const Collection collection = [] {
    std::vector<expr::Field> fields = place_fields();
    declare(fields, expr::Shape::string(), {"sha", "type", "all_text"});
    return Collection{
        .name = "github.uploaded_objects", .fields = std::move(fields), .headline = {"repo", "type", "sha"}};
  }();
  return collection;
}

std::vector<rest::Endpoint> git_data_endpoints() {
  using namespace rest::input;
  return {
      {.name = "git/create-blob",
       .route = "POST /repos/{owner}/{repo}/git/blobs",
       .summary = "Stores a file's content, for use in a tree.",
       .body = {text("content").required(), text("encoding").about("utf-8, the default, or base64.")},
       .scopes = {"contents:write"},
       .handle = create_blob},
      {.name = "git/get-blob",
       .route = "GET /repos/{owner}/{repo}/git/blobs/{file_sha}",
       .summary = "Reads a blob.",
       .scopes = {"contents:read"},
       .handle = get_blob},
      {.name = "git/create-tree",
       .route = "POST /repos/{owner}/{repo}/git/trees",
       .summary = "Stores a tree. Without base_tree it holds nothing but the entries given.",
       .body = {objects("tree").required().about("Each has path, mode, type, and content or sha. A null sha deletes."),
                text("base_tree").nullable()},
       .scopes = {"contents:write"},
       .handle = create_tree},
      {.name = "git/get-tree",
       .route = "GET /repos/{owner}/{repo}/git/trees/{+tree_sha}",
       .summary = "Lists a tree, or that of a branch, a tag or a commit.",
       .query = {anything("recursive").about("With any value, lists what is in folders too.")},
       .scopes = {"contents:read"},
       .handle = get_tree},
      {.name = "git/create-commit",
       .route = "POST /repos/{owner}/{repo}/git/commits",
       .summary = "Stores a commit. It is on no branch until a ref is moved to it.",
       .body = {text("message").required(), text("tree").required(), texts("parents"), object("author"),
                object("committer"), text("signature")},
       .scopes = {"contents:write"},
       .gaps = "A signature is stored and never verified.",
       .handle = create_commit},
      {.name = "git/get-commit",
       .route = "GET /repos/{owner}/{repo}/git/commits/{commit_sha}",
       .summary = "Reads a commit object.",
       .scopes = {"contents:read"},
       .handle = get_commit},
      {.name = "git/create-tag",
       .route = "POST /repos/{owner}/{repo}/git/tags",
       .summary = "Stores an annotated tag. It needs a ref too.",
       .body = {text("tag").required(), text("message").required(), text("object").required(),
                text("type").one_of("commit tree blob").required(), object("tagger")},
       .scopes = {"contents:write"},
       .handle = create_tag},
      {.name = "git/get-tag",
       .route = "GET /repos/{owner}/{repo}/git/tags/{tag_sha}",
       .summary = "Reads an annotated tag.",
       .scopes = {"contents:read"},
       .handle = get_tag},
  };
}

}  // namespace sandlot::github
