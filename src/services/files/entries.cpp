#include "services/files/entries.hpp"

#include <fmt/core.h>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/line_diff.hpp"

namespace sandlot::files {
namespace {

using expr::Shape;
using process::FileState;
using process::Snapshot;
using Kind = FileState::Kind;

constexpr std::size_t max_file_diff_bytes = 40'000;
constexpr std::size_t max_diff_bytes = 400'000;

/// Two names that are not UTF-8 must stay apart.
std::string legible(std::string_view path) { return utf8::is_valid(path) ? std::string(path) : printable(path); }

Value scrubbed_record(const std::string& path, const FileState& state, const Scrub& scrub) {
  FileState clean = state;
  if (state.kind != Kind::folder && state.kind != Kind::special && utf8::is_valid(state.bytes)) {
    clean = FileState::file(scrub(state.bytes), state.mode);
    clean.kind = state.kind;
  }
  Value record = entry_record(scrub(legible(path)), clean);
  if (utf8::is_valid(state.bytes)) return record;
  const Value text = scrub(state.bytes);
  return record.with("text", text).with("all_text", text);
}

std::string heading_of(const Change& change, const std::string& path) {
  const auto& [collection, key, before, after, authorship] = change;
  std::string text = fmt::format("diff a/{0} b/{0}\n", path);
  const auto tell = [&](std::string_view word, const Value& record) {
    text += fmt::format("{} {} mode {}\n", word, record["kind"].text(), record["mode"].text());
  };
  if (before.is_null()) {
    tell("new", after);
  } else if (after.is_null()) {
    tell("deleted", before);
  } else if (before["mode"] != after["mode"] || before["kind"] != after["kind"]) {
    tell("old", before);
    tell("new", after);
  }
  return text;
}

std::string diff_of(const Change& change) {
  const std::string path = printable(change.key.text());
  std::string text = heading_of(change, path);
  if (change.before["sha256"] == change.after["sha256"]) return text;
  if (change.before["binary"].is_true() || change.after["binary"].is_true()) return text + "Binary files differ\n";
  std::string hunks = unified_diff(change.before["text"].text(), change.after["text"].text()).hunks;
  if (hunks.size() > max_file_diff_bytes)
    hunks = hunks.substr(0, hunks.rfind('\n', max_file_diff_bytes) + 1) + "\\ The rest of this file is left out\n";
  if (hunks.empty()) return text;
  return fmt::format("{}--- {}\n+++ {}\n{}", text, change.before.is_null() ? "/dev/null" : "a/" + path,
                     change.after.is_null() ? "/dev/null" : "b/" + path, hunks);
}

class BoundedDiff {
 public:
  /// Asks for the change only if there is room for it.
  void add(const std::function<Change()>& change) {
    if (text_.size() < max_diff_bytes) {
      text_ += diff_of(change());
    } else {
      ++left_out_;
    }
  }

  std::string text() const {
    return left_out_ == 0 ? text_ : fmt::format("{}\\ Left out: {}\n", text_, count_of(left_out_, "more path"));
  }

 private:
  std::string text_;
  std::size_t left_out_ = 0;
};

}  // namespace

const Collection& entries() {
  static const Collection collection{.name = "files.entries",
                                     .fields = {{"path", Shape::string("path")},
                                                {"kind", Shape::string("kind of file")},
                                                {"text", Shape::string()},
                                                {"all_text", Shape::string()},
                                                {"mode", Shape::string("file mode")},
                                                {"executable", Shape::boolean()},
                                                {"binary", Shape::boolean()},
                                                {"size", Shape::integer()},
                                                {"sha256", Shape::string()}},
                                     .headline = {"path"}};
  return collection;
}

const Collection& binaries() {
  static const Collection collection{.name = "files.binaries", .hidden = true};
  return collection;
}

Value entry_record(std::string_view path, const FileState& state) {
  const Value text = utf8::repair(state.bytes);
  return Value::object({{"path", path},
                        {"kind", to_string(state.kind)},
                        {"text", text},
                        {"all_text", text},
                        {"mode", process::mode_text(state.mode)},
                        {"executable", state.kind == Kind::file && (state.mode & 0111U) != 0},
                        {"binary", text.text() != state.bytes || state.bytes.find('\0') != std::string::npos},
                        {"size", state.size},
                        {"sha256", to_hex(state.digest)}});
}

Snapshot tree_of(const World& world) {
  Snapshot tree;
  world.records(entries()).for_each([&](const Value& key, const Value& record) {
    const std::string path = key.string();
    const unsigned mode = *process::parse_mode(record["mode"].text());
    const Value encoded = world.find(binaries(), path);
    std::string bytes = encoded.is_null() ? record["text"].string() : *from_base64(encoded.text());
    tree[path] = record["kind"] == "folder" ? FileState::folder(mode)
                 : record["kind"] == "link" ? FileState::link(std::move(bytes))
                                            : FileState::file(std::move(bytes), mode);
    for (auto slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1))
      tree.emplace(path.substr(0, slash), FileState::folder());
  });
  return tree;
}

World with_changes(const World& world, const Snapshot& start, const Snapshot& end, const Scrub& scrub) {
  Transaction tx(world);
  for (const std::string& path : process::changed_paths(start, end)) {
    const FileState* state = process::state_at(end, path);
    if (state == nullptr) {
      tx.erase(entries(), path);
    } else if (state->kind != Kind::folder || start.contains(path) || !has_children(end, path)) {
      const Value record = scrubbed_record(path, *state, scrub);
      tx.put(entries(), record["path"], record);
    }
  }
  if (!tx.wrote()) return world;
  return std::move(tx).commit({.at = world.now(),
                               .kind = Entry::Kind::control,
                               .graded = true,
                               .applied = true,
                               .actor = agent_handle,
                               .op = "sandlot.workspace",
                               .args = Value::object()});
}

std::string diff_after(const World& world, std::int64_t seq) {
  BoundedDiff diff;
  world.for_each_entry_after(seq, [&](const Entry& entry) {
    for (const Change& change : entry.changes) {
      if (change.collection == &entries()) diff.add([&] { return change; });
    }
  });
  return diff.text();
}

std::string diff_between(const Snapshot& before, const Snapshot& after) {
  BoundedDiff diff;
  for (const std::string& path : process::changed_paths(before, after)) {
    // A folder that came or went with what is in it tells nothing more.
    if (before.contains(path) != after.contains(path) && (has_children(before, path) || has_children(after, path)))
      continue;
    const auto record_in = [&](const Snapshot& tree) {
      const FileState* state = process::state_at(tree, path);
      if (state == nullptr) return Value();
      const Value record = entry_record(path, *state);
      return state->is_whole() ? record : record.with("binary", true);
    };
    diff.add([&] { return Change{&entries(), legible(path), record_in(before), record_in(after)}; });
  }
  return diff.text();
}

}  // namespace sandlot::files
