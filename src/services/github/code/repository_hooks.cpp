#include "services/github/code/repository_hooks.hpp"

#include <fmt/core.h>

#include <utility>
#include <vector>

#include "base/utf8.hpp"
#include "services/github/code/push.hpp"
#include "services/github/code/show.hpp"
#include "services/github/core/accounts.hpp"

namespace sandlot::github {

std::string resolve_commit(const World& world, const Value& repository, std::string_view ref) {
  return resolve_commit(world, Code(world, repository), ref);
}

std::string branch_head(const World& world, const Value& repository, std::string_view branch) {
  return read_ref(world, repository["id"].integer(), branch_ref(branch));
}

std::string tagged_commit(const World& world, const Value& repository, std::string_view tag) {
  const Code code(world, repository);
  return code.objects.peel(read_ref(world, code.id(), std::string(tags_prefix).append(tag)))["id"].string();
}

bool make_tag(Context& context, const Value& repository, std::string_view name, std::string_view commit) {
  Code code(context.tx.world(), repository);
  const std::string ref = std::string(tags_prefix).append(name);
  if (!read_ref(context.tx.world(), code.id(), ref).empty()) return true;
  if (!is_free_ref_name(context.tx.world(), code.id(), ref)) return false;
  apply_push(context.tx, code, login_of(context), {ref, std::string(commit), Via::release, {}});
  return true;
}

Value read_folder(const World& world, const Value& repository, std::string_view ref, std::string_view folder) {
  const Code code(world, repository);
  const git::Objects& objects = code.objects;
  const git::Entry tree = git::entry_at(objects, objects.tree_of(resolve_commit(world, code, ref)), folder);
  std::vector<Member> found;
  for (const auto& [name, entry] : objects.entries(tree.id)) {
    if (!entry.is_blob()) continue;
    found.push_back(
        {folder.empty() ? name : fmt::format("{}/{}", folder, name), utf8::repair(objects.bytes(entry.id))});
  }
  return Value::object(std::move(found));
}

Value show_simple_commit(const World& world, const Value& repository, std::string_view commit) {
  const Value object = Code(world, repository).objects.find(commit, "commit");
  if (object.is_null()) return {};
  return Value::object({{"id", commit},
                        {"tree_id", object["tree"]},
                        {"message", object["message"]},
                        {"timestamp", show_signature(object["committer"])["date"]},
                        {"author", show_signature(object["author"]).without("date")},
                        {"committer", show_signature(object["committer"]).without("date")}});
}

}  // namespace sandlot::github
