#include "services/github/git/objects.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "services/common/file_content.hpp"
#include "services/github/git/history.hpp"
#include "services/github/git/trees.hpp"
#include "world/refusal.hpp"

namespace sandlot::git {
namespace {

constexpr std::int64_t max_tree_entries = 20'000;
constexpr std::int64_t max_tree_bytes = std::int64_t{64} << 20U;

/// Git sorts a folder as if a slash followed its name.
std::string sort_key(std::string_view name, std::string_view kind) {
  return std::string(name).append(kind == mode::folder ? "/" : "");
}

std::string without_crud(std::string_view text) {
  std::string kept(text);
  std::erase_if(kept, [](char byte) { return byte == '<' || byte == '>' || byte == '\n' || byte == '\0'; });
  return std::string(trim(kept));
}

std::string signature_line(std::string_view role, const Value& who) {
  return fmt::format("{} {} <{}> {} {}\n", role, who["name"].text(), who["email"].text(), who["seconds"].integer(),
                     who["offset"].text());
}

/// The `jump` of a commit with this one parent: an ancestor with no merge in between. Their distances are those of a
/// skew-binary list, so a walk gets down any straight line of history in a logarithmic number of steps.
Value jump_below(const Objects& objects, const Value& parent) {
  const Value first = objects.find(parent["jump"].text());
  const Value second = objects.find(first["jump"].text());
  const auto distance = [](const Value& from, const Value& to) {
    return from["generation"].integer() - to["generation"].integer();
  };
  return !second.is_null() && distance(parent, first) == distance(first, second) ? second["id"] : parent["id"];
}

}  // namespace

bool is_id(std::string_view text) {
  return text.size() == no_id.size() && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool is_ref_name(std::string_view name) {
  const auto is_forbidden = [](char byte) {
    return static_cast<unsigned char>(byte) <= ' ' || std::string_view("~^:?*[\\\x7f").find(byte) != std::string::npos;
  };
  if (name.ends_with('.') || name.find("..") != std::string::npos || name.find("@{") != std::string::npos) return false;
  return std::ranges::none_of(name, is_forbidden) && std::ranges::none_of(split(name, '/'), [](std::string_view part) {
           return part.empty() || part.starts_with('.') || part.ends_with(".lock");
         });
}

Value signature(std::string_view name, std::string_view email, std::int64_t seconds, std::string_view offset) {
  return Value::object(
      {{"name", without_crud(name)}, {"email", without_crud(email)}, {"seconds", seconds}, {"offset", offset}});
}

Value Objects::find(std::string_view id, std::string_view type) const {
  const Value* record = records_.find(std::string_view(prefix_ + std::string(id)));
  if (record == nullptr && id == empty_tree && (type.empty() || type == "tree")) {
    return Value::object({{"type", "tree"}, {"id", id}});  // Git knows it without being told
  }
  return record != nullptr && (type.empty() || (*record)["type"].text() == type) ? *record : Value();
}

std::string Objects::expand(std::string_view start) const {
  if (start.size() < 4) return {};
  const std::string low = prefix_ + to_lower(start);
  std::vector<std::string> found;
  records_.ascend(std::string_view(low), [&](const Value& key, const Value& record) {
    if (!key.text().starts_with(low)) return false;
    found.push_back(record["id"].string());
    return found.size() < 2;
  });
  return found.size() == 1 ? found.front() : std::string();
}

Value Objects::peel(std::string_view id) const {
  Value object = find(id);
  while (object["type"].text() == "tag") object = find(object["object"].text());
  return object;
}

std::string Objects::bytes(std::string_view blob) const { return unpack_bytes(find(blob, "blob")); }

std::vector<NamedEntry> Objects::entries(std::string_view tree) const {
  const Value record = find(tree, "tree");
  std::vector<NamedEntry> found;
  for (const Value& entry : record["entries"].items()) {
    found.push_back({entry.items()[0].string(), {entry.items()[1].string(), entry.items()[2].string()}});
  }
  return found;
}

Entry Objects::entry(std::string_view tree, std::string_view name) const {
  const Value record = find(tree, "tree");
  const auto all = record["entries"].items();
  for (const std::string_view kind : {mode::file, mode::folder}) {
    const auto found = std::ranges::lower_bound(all, sort_key(name, kind), {}, [](const Value& each) {
      return sort_key(each.items()[0].text(), each.items()[1].text());
    });
    if (found != all.end() && found->items()[0] == name)
      return {found->items()[1].string(), found->items()[2].string()};
  }
  return {};
}

std::string Objects::tree_of(std::string_view commit) const {
  const Value record = find(commit, "commit");
  return record.is_null() ? std::string(empty_tree) : record["tree"].string();
}

std::string Objects::write(std::string_view type, std::string_view content, const Value& fields) {
  std::string id = to_hex(sha1(fmt::format("{} {}", type, content.size()).append(1, '\0').append(content)));
  const Value key = prefix_ + id;
  if (records_.find(key) == nullptr) {
    const Value record = Value::object({{"type", type}, {"id", id}}).with(fields);
    records_ = records_.set(key, record);
    written_.push_back({key, record});
  }
  return id;
}

std::string Objects::write_blob(std::string_view bytes) {
  return write("blob", bytes, pack_bytes(bytes).with("size", bytes.size()));
}

std::string Objects::write_tree(std::vector<NamedEntry> entries) {
  std::ranges::sort(entries, {}, [](const NamedEntry& each) { return sort_key(each.path, each.entry.mode); });
  std::string content;
  std::vector<Value> listed;
  std::int64_t depth = 1;
  std::int64_t count = 0;
  std::int64_t size = 0;  // Of every path and every file below
  for (const auto& [name, entry] : entries) {
    content.append(entry.is_folder() ? "40000" : entry.mode).append(" ").append(name).append(1, '\0');
    content.append(from_hex(entry.id).value_or(""));
    listed.push_back(Value::list({name, entry.mode, entry.id}));
    const Value inner = entry.mode == mode::submodule ? Value() : find(entry.id);
    depth = std::max(depth, inner["depth"].integer() + 1);
    count += inner["count"].integer() + 1;
    size += inner["size"].integer() + ((std::ssize(name) + 1) * (inner["count"].integer() + 1));
  }
  if (std::cmp_greater(depth, max_path_depth) || count > max_tree_entries || size > max_tree_bytes) {
    throw Refusal(Reason::unsupported, fmt::format("a tree of more than {} levels, {} entries or {} MiB",
                                                   max_path_depth, max_tree_entries, max_tree_bytes >> 20U));
  }
  const Value list = Value::list(std::move(listed));
  return write("tree", content, Value::object({{"entries", list}, {"depth", depth}, {"count", count}, {"size", size}}));
}

std::string Objects::write_commit(const NewCommit& commit) {
  std::string content = fmt::format("tree {}\n", commit.tree);
  std::int64_t generation = 0;
  for (const std::string& parent : commit.parents) {
    content += fmt::format("parent {}\n", parent);
    generation = std::max(generation, find(parent)["generation"].integer());
  }
  content += signature_line("author", commit.author) + signature_line("committer", commit.committer);
  if (!commit.gpg_signature.empty()) {
    content += fmt::format("gpgsig {}\n", replace_all(trim(commit.gpg_signature), "\n", "\n "));
  }
  content.append("\n").append(commit.message);

  std::int64_t count = 1;
  if (!commit.parents.empty()) {
    count += find(commit.parents.front())["count"].integer() +
             std::ssize(commits_between(*this, commit.parents.front(), std::span(commit.parents).subspan(1)));
  }
  const Value jump = commit.parents.size() == 1 ? jump_below(*this, find(commit.parents.front())) : Value();
  return write("commit", content,
               Value::object({{"tree", commit.tree},
                              {"parents", Value::list_of(commit.parents)},
                              {"author", commit.author},
                              {"committer", commit.committer},
                              {"message", commit.message},
                              {"gpg_signature", commit.gpg_signature},
                              {"generation", generation + 1},
                              {"jump", jump},
                              {"count", count}}));
}

std::string Objects::write_tag(std::string_view name, std::string_view object, const Value& tagger,
                               std::string_view message) {
  const Value type = find(object)["type"];
  const std::string content = fmt::format("object {}\ntype {}\ntag {}\n{}\n{}", object, type.text(), name,
                                          signature_line("tagger", tagger), message);
  return write(
      "tag", content,
      Value::object(
          {{"object", object}, {"object_type", type}, {"tag", name}, {"tagger", tagger}, {"message", message}}));
}

}  // namespace sandlot::git
