#include "services/github/code/store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "services/common/file_content.hpp"
#include "services/common/objects.hpp"
#include "services/common/paging.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/git/history.hpp"
#include "services/github/git/patch.hpp"
#include "services/github/git/trees.hpp"
#include "world/view.hpp"

namespace sandlot::github {
namespace {

using expr::Shape;

constexpr std::string_view noreply_domain = "@users.noreply.github.com";
constexpr std::size_t max_ref_bytes = 255;

std::string by_sha(const Value& ref) {
  return key_in(ref["repo_id"].integer(), ref["sha"].text()) + ref["ref"].string();
}

Collection ref_collection(std::string name, std::vector<Index> indexes = {}) {
  std::vector<expr::Field> fields = place_fields();
  declare(fields, Shape::string(), {"ref", "name", "sha", "all_text"});
  return {.name = std::move(name),
          .fields = std::move(fields),
          .indexes = std::move(indexes),
          .headline = {"repo", "name"}};
}

const Collection& collection_of(std::string_view ref) {
  if (ref.starts_with(heads_prefix)) return branches();
  return ref.starts_with(tags_prefix) ? tags() : other_refs();
}

bool has_key_under(const Records& records, std::string_view prefix) {
  return !read_page(records, {.keys = KeyRange::starting_with(prefix), .limit = 1}).records.empty();
}

std::string files_prefix(const Code& code, std::string_view branch) { return key_in(code.id(), branch) + ":"; }

void write_files(Transaction& tx, const Code& code, std::string_view branch, std::string_view before,
                 std::string_view after, Authorship authorship) {
  const git::Objects& objects = code.objects;
  const Value place = place_of(code.repository);
  const std::string prefix = files_prefix(code, branch);
  for (const git::FileChange& change : git::diff_trees(objects, objects.tree_of(before), objects.tree_of(after))) {
    const std::string key = prefix + change.path;
    if (!change.after) {
      tx.erase(files(), key, authorship);
      continue;
    }
    const Value blob = change.after.is_blob() ? objects.find(change.after.id) : Value();
    const Value& content = blob["content"];
    const Value file = Value::object({{"branch", branch},
                                      {"path", change.path},
                                      {"sha", change.after.id},
                                      {"mode", change.after.mode},
                                      {"size", blob["size"].integer()},
                                      {"content", content},
                                      {"all_text", content.is_string() ? content : Value(readable_text(blob))}});
    tx.put(files(), key, place.with(file), authorship);
  }
}

/// Gives a new branch the files of a commit. Most start at the tip of the default branch, whose records are ready.
void inherit_files(Transaction& tx, const Code& code, std::string_view branch, std::string_view commit) {
  if (commit != read_ref(tx.world(), code.id(), branch_ref(code.default_branch()))) {
    write_files(tx, code, branch, {}, commit, Authorship::derived);
    return;
  }
  const Value own = place_of(code.repository).with("branch", branch);
  const std::string source = files_prefix(code, code.default_branch());
  const std::string target = files_prefix(code, branch);
  for (const Value& file : records_under(tx.world().records(files()), source)) {
    tx.put(files(), target + file["path"].string(), file.with(own), Authorship::derived);
  }
}

/// The files that a new branch inherits, and those that go with a deleted one, are nobody's doing.
void follow_with_files(Transaction& tx, const Code& code, std::string_view branch, std::string before,
                       std::string_view after, Authorship authorship) {
  if (before.empty()) {
    before = branch_point(tx.world(), code, after);
    inherit_files(tx, code, branch, before);
  }
  write_files(tx, code, branch, before, after,
              after.empty() ? Authorship::derived : std::max(authorship, Authorship::echoed));
}

/// The object of a name without "~" or "^".
std::string resolve_plain(const World& world, const Code& code, std::string_view name) {
  if (name == "HEAD") return read_ref(world, code.id(), branch_ref(code.default_branch()));
  if (git::is_id(name)) return code.objects.find(name)["id"].string();
  for (const std::string_view prefix : {std::string_view(), std::string_view("refs/"), heads_prefix, tags_prefix}) {
    std::string sha = read_ref(world, code.id(), std::string(prefix).append(name));
    if (!sha.empty()) return sha;
  }
  return code.objects.expand(name);
}

/// "+0200" for a time that ends in "+02:00".
std::string offset_in(std::string_view time) {
  const std::string_view zone = time.substr(time.size() - std::min<std::size_t>(6, time.size()));
  if (zone.size() < 6 || (zone[0] != '+' && zone[0] != '-') || zone[3] != ':') return "+0000";
  return replace_all(zone, ":", "");
}

}  // namespace

const Collection& git_objects() {
  static const Collection collection{.name = "github.git_objects", .open = true, .hidden = true};
  return collection;
}

const Collection& branches() {
  static const Collection collection = ref_collection("github.branches", {{"sha", by_sha}});
  return collection;
}

const Collection& tags() {
  static const Collection collection = ref_collection("github.tags");
  return collection;
}

const Collection& other_refs() {
  static const Collection collection{.name = "github.other_refs", .open = true, .hidden = true};
  return collection;
}

const Collection& commits() {
  static const Collection collection = [] {
    std::vector<expr::Field> fields = place_fields();
    declare(fields, Shape::string(), {"sha", "message", "author_name", "added_text", "all_text"});
    declare(fields, Shape::string(vocabulary::email), {"author_email"});
    declare(fields, login_shape(), {"author", "creator"});
    declare(fields, Shape::list(Shape::string()), {"parents", "paths"});
    return Collection{.name = "github.commits", .fields = std::move(fields), .headline = {"repo", "message"}};
  }();
  return collection;
}

const Collection& files() {
  static const Collection collection = [] {
    std::vector<expr::Field> fields = place_fields();
    declare(fields, Shape::string(), {"branch", "path", "sha", "mode", "content", "all_text"});
    declare(fields, Shape::integer(), {"size"});
    return Collection{.name = "github.files", .fields = std::move(fields), .headline = {"repo", "branch", "path"}};
  }();
  return collection;
}

Code::Code(const World& world, Value record) : repository(std::move(record)) {
  const Value& source = repository["source_id"];
  objects = git::Objects(world.records(git_objects()), key_in(source.is_null() ? id() : source.integer()));
}

Code find_code(const Context& context) { return {context.tx.world(), find_repo(context)}; }

Code find_code_to_change(const Context& context) {
  return {context.tx.world(), find_repo_to_change(context, Role::write)};
}

void require_commits(const World& world, const Code& code) {
  if (!has_key_under(world.records(branches()), key_in(code.id()))) throw refusal(409, "Git Repository is empty.");
}

void keep_objects(Transaction& tx, Code& code) {
  for (const auto& [key, record] : code.objects.take_written()) tx.put(git_objects(), key, record);
}

std::string_view branch_in(std::string_view ref) {
  return ref.starts_with(heads_prefix) ? ref.substr(heads_prefix.size()) : std::string_view();
}

std::string read_ref(const World& world, std::int64_t repo_id, std::string_view ref) {
  return world.find(collection_of(ref), key_in(repo_id, ref))["sha"].string();
}

std::vector<Value> refs_under(const World& world, std::int64_t repo_id, std::string_view prefix) {
  std::vector<Value> refs;
  for (const Collection* collection : {&branches(), &other_refs(), &tags()}) {
    const std::vector<Value> found = records_under(world.records(*collection), key_in(repo_id, prefix));
    refs.insert(refs.end(), found.begin(), found.end());
  }
  std::ranges::sort(refs, {}, [](const Value& ref) { return ref["ref"].text(); });
  return refs;
}

bool is_free_ref_name(const World& world, std::int64_t repo_id, std::string_view ref) {
  if (ref.size() > max_ref_bytes || !git::is_ref_name(ref)) return false;
  const std::string_view branch = branch_in(ref);
  if (branch == "HEAD" || branch.starts_with("refs/") || git::is_id(branch)) return false;
  for (std::size_t slash = ref.find('/'); slash != std::string_view::npos; slash = ref.find('/', slash + 1)) {
    if (!read_ref(world, repo_id, ref.substr(0, slash)).empty()) return false;
  }
  return !has_key_under(world.records(collection_of(ref)), key_in(repo_id, ref) + "/");
}

std::string resolve_object(const World& world, const Code& code, std::string_view name) {
  std::size_t at = name.find_first_of("~^");
  std::string sha = resolve_plain(world, code, name.substr(0, at));
  while (at != std::string_view::npos && !sha.empty()) {
    const std::size_t next = name.find_first_of("~^", at + 1);
    const std::string_view digits = name.substr(at + 1, next - at - 1);
    const std::int64_t number = digits.empty() ? 1 : parse_decimal(digits).value_or(-1);
    const Value commit = code.objects.peel(sha);
    const auto parents = commit["parents"].items();
    if (number < 0 || (name[at] == '^' && number > std::ssize(parents))) return {};
    sha = commit["id"].string();
    if (name[at] == '^' && number > 0) sha = parents[static_cast<std::size_t>(number - 1)].string();
    for (std::int64_t step = 0; name[at] == '~' && step < number && !sha.empty(); ++step) {
      sha = git::first_parent(code.objects.find(sha));
    }
    at = next;
  }
  return sha;
}

std::string resolve_commit(const World& world, const Code& code, std::string_view name) {
  const Value object = code.objects.peel(resolve_object(world, code, name));
  return object["type"].text() == "commit" ? object["id"].string() : std::string();
}

std::string branch_point(const World& world, const Code& code, std::string_view commit) {
  return git::merge_base(code.objects, read_ref(world, code.id(), branch_ref(code.default_branch())), commit);
}

void set_ref(Transaction& tx, Code& code, std::string_view ref, std::string_view sha, Authorship authorship) {
  keep_objects(tx, code);
  const std::string_view branch = branch_in(ref);
  if (!branch.empty()) follow_with_files(tx, code, branch, read_ref(tx.world(), code.id(), ref), sha, authorship);

  const Collection& collection = collection_of(ref);
  const std::string key = key_in(code.id(), ref);
  const bool existed = !tx.find(collection, key).is_null();
  if (existed == sha.empty()) add_to_count(tx, code.id(), collection.own_name(), existed ? -1 : 1);
  if (sha.empty()) {
    tx.erase(collection, key, authorship);
    return;
  }
  const std::string_view name = ref.substr(ref.find('/', std::string_view("refs/").size()) + 1);
  const Value tag = code.objects.find(sha, "tag");
  const std::string text =
      all_text_of({name, tag["tag"], tag["message"], tag["tagger"]["name"], tag["tagger"]["email"]});
  const Value record = Value::object({{"ref", ref}, {"name", name}, {"sha", sha}, {"all_text", text}});
  tx.put(collection, key, place_of(code.repository).with(record), authorship);
}

Changes changes_between(const Code& code, std::string_view before, std::string_view after) {
  const git::Objects& objects = code.objects;
  Changes changes;
  for (const git::FileChange& change : git::diff_trees(objects, objects.tree_of(before), objects.tree_of(after))) {
    changes.paths.push_back(change.path);
    if (!change.after.is_blob()) continue;
    const git::FileDiff diff = git::diff_file(objects, change);
    changes.added_text += diff.is_binary ? readable_text(objects.find(change.after.id)) : diff.lines.added;
    if (!changes.added_text.empty() && !changes.added_text.ends_with('\n')) changes.added_text += '\n';
  }
  return changes;
}

Value record_commit(Transaction& tx, Code& code, std::string_view sha, std::string_view creator,
                    Authorship authorship) {
  keep_objects(tx, code);
  const std::string key = key_in(code.id(), sha);
  if (Value known = tx.find(commits(), key); !known.is_null()) return known;
  const Value commit = code.objects.find(sha);
  const Value& author = commit["author"];
  const Value& committer = commit["committer"];
  const Changes changes = changes_between(code, git::first_parent(commit), sha);
  const Value paths = Value::list_of(changes.paths);
  const std::string login = login_for(tx.world(), author);
  const std::string text = all_text_of({commit["message"], author["name"], author["email"], committer["name"],
                                        committer["email"], commit["gpg_signature"], paths, changes.added_text});
  const Value record = Value::object({{"sha", sha},
                                      {"message", commit["message"]},
                                      {"author", only_if(!login.empty(), login)},
                                      {"author_name", author["name"]},
                                      {"author_email", author["email"]},
                                      {"creator", creator},
                                      {"parents", commit["parents"]},
                                      {"paths", paths},
                                      {"added_text", changes.added_text},
                                      {"all_text", text}});
  return tx.put(commits(), key, place_of(code.repository).with(record), authorship);
}

Value signature_of(const World& world, std::string_view login, Time time) {
  const Value user = find_user(world, login);
  const std::string_view name = user["name"].text();
  const std::string email = user["email"].string();
  return git::signature(name.empty() ? login : name, email.empty() ? std::string(login).append(noreply_domain) : email,
                        unix_seconds(time));
}

std::string login_for(const World& world, const Value& signature) {
  const std::string_view email = signature["email"].text();
  if (!email.ends_with(noreply_domain)) return find_user_by_email(world, email)["login"].string();
  const std::string_view local = email.substr(0, email.size() - noreply_domain.size());
  return find_user(world, local.substr(local.find('+') + 1))["login"].string();
}

Value read_signature(const Value& given, const Value& fallback) {
  if (given.is_null()) return fallback;
  for (const std::string_view key : {"name", "email"}) {
    if (!given[key].is_string()) throw invalid_request(fmt::format("\"{}\" wasn't supplied.", key));
  }
  Value signature = git::signature(given["name"].text(), given["email"].text(), fallback["seconds"].integer());
  if (signature["name"].text().empty()) throw refusal(422, "name can't be blank");
  if (given["date"].is_null()) return signature;
  const auto time = parse_time(given["date"].text());
  if (!time || unix_seconds(*time) < 0) throw refusal(422, "date is not a valid ISO 8601 timestamp");
  return signature.with("seconds", unix_seconds(*time)).with("offset", offset_in(given["date"].text()));
}

}  // namespace sandlot::github
