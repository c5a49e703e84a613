#include "services/files/files.hpp"

#include <fmt/core.h>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/files/entries.hpp"
#include "world/own_service.hpp"
#include "world/visibility.hpp"

namespace sandlot::files {
namespace {

namespace fs = std::filesystem;
using process::FileState;
using Kind = FileState::Kind;

std::string parse_bytes(const Node& node) {
  if (!node["base64"]) return node["text"].text_or("");
  auto bytes = from_base64(replace_all(node["base64"].text(), "\n", ""));
  if (!bytes) node["base64"].fail("this is not base64");
  return *std::move(bytes);
}

FileState parse_state(const Node& node) {
  if (node.value().is_null()) node.fail("a file needs its text", "write \"\" for an empty one");
  if (!node.value().is_object()) return FileState::file(node.text());
  node.allow_keys({"text", "base64", "link", "folder", "mode"});
  if (node.value().without("mode").size() != 1) node.fail("give one of `text`, `base64`, `link` and `folder`");
  if (const Node link = node["link"]) {
    if (node["mode"]) node["mode"].fail("a link has no mode");
    if (link.text().empty() || link.text().find('\0') != std::string::npos) link.fail("a link needs a target");
    return FileState::link(link.text());
  }
  if (node["folder"] && !node["folder"].boolean()) node["folder"].fail("`folder` can only be true");
  FileState state = node["folder"] ? FileState::folder() : FileState::file(parse_bytes(node));
  if (const Node mode = node["mode"]) {
    const auto bits = process::parse_mode(mode.text());
    if (!bits) mode.fail("a mode is three or four octal digits", "such as \"755\"");
    state.mode = *bits;
  }
  return state;
}

void seed(Transaction& tx, const Node& section) {
  section.allow_keys({"contents"});
  const std::vector<Node> contents = section["contents"].members();
  for (const Node& node : contents) {
    const std::string path = node.key().text();
    if (const std::string flaw = process::path_flaw(path); !flaw.empty())
      node.key().fail(flaw, "write it from the workspace's root: src/main.py");
    const FileState state = parse_state(node);
    tx.put(entries(), path, entry_record(path, state));
    if (!utf8::is_valid(state.bytes)) tx.put(binaries(), path, to_base64(state.bytes));
  }
  for (const Node& node : contents) {
    const std::string path = node.key().text();
    for (auto slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1)) {
      if (const Value above = tx.find(entries(), path.substr(0, slash)); !above.is_null() && above["kind"] != "folder")
        node.key().fail(fmt::format("{} is a {}, and can hold nothing", above["path"].text(), above["kind"].text()));
    }
  }
}

/// As git does, it tells modes apart only by whether they execute, so that a world is the same in every clone.
Value content_of(const FileState& state) {
  if (state.kind == Kind::folder) return Value::object({{"folder", true}});
  if (state.kind == Kind::link) return Value::object({{"link", state.bytes}});
  const bool is_text = utf8::is_valid(state.bytes);
  return Value::object({{is_text ? "text" : "base64", is_text ? state.bytes : to_base64(state.bytes)},
                        {"mode", (state.mode & 0100U) != 0 ? "755" : "644"}});
}

Value read_folder(const Node& from, const Value& overrides) {
  const fs::path named = fs::path(from.location().file).parent_path() / from.text();
  std::error_code error;
  if (from.text().empty() || !fs::is_directory(named, error)) {
    from.fail(fmt::format("there is no folder {}", named.lexically_normal().string()),
              "a path is relative to the file that names it");
  }
  const auto tree = process::take_snapshot(fs::canonical(named, error), workspace_terms);
  if (!tree) from.fail(tree.error().message);
  std::vector<Member> members;
  for (const auto& [path, state] : *tree) {
    if (overrides.find(path) != nullptr || (state.kind == Kind::folder && has_children(*tree, path))) continue;
    if (state.kind == Kind::special) from.fail(printable(path) + " is not a file, a folder or a link");
    if (!utf8::is_valid(path)) from.fail(fmt::format("the name {} is not UTF-8", printable(path)));
    if (!state.is_whole()) from.fail(printable(path) + " does not fit: a workspace holds 512 MiB, and 64 in one file");
    members.push_back({path, content_of(state)});
  }
  return Value::object(std::move(members));
}

}  // namespace

Node inline_folder(const Node& section, bool may_read) {
  section.allow_keys({"contents", "from"});
  const Node from = section["from"];
  if (!from) return section;
  if (!may_read) from.fail("only a world in a file can name a folder");
  const std::string file = from.location().file;
  const Node read(Value::object({{"contents", read_folder(from, section.value()["contents"])}}), file);
  return overlay(overlay(read, section), Node(Value::object({{"from", nullptr}}), file));
}

Service service() {
  Service files = own_service();
  files.name = service_name;
  files.title = "Files";
  files.collections = {&entries(), &binaries()};
  files.vocabularies["kind of file"] = {"file", "folder", "link", "special"};
  for (unsigned mode = 0; mode <= 07777; ++mode) files.vocabularies["file mode"].push_back(process::mode_text(mode));
  files.seed = seed;
  // The workspace is the agent's own: nobody else reads it, and what it holds is the agent's to hand in.
  const auto sight = [](const World&, const Collection&, const Value&) { return Sight{.is_log = true}; };
  files.visibility = std::make_shared<const Visibility>(Visibility{.sight = sight});
  files.credentials = [](const WireRequest&) { return std::vector<std::string>(); };
  files.decode = [](const WireRequest&, Call& call) {
    call.name = "unknown";
    call.args = Value::object();
    call.rejection = Refusal("no_api", "the workspace is the folder in SANDLOT_WORKSPACE, and has no API");
  };
  files.token_prefix = [](const Actor&) { return std::string(); };
  files.environment = [](const Access&) { return Variables(); };
  files.is_real_credential = [](std::string_view, std::string_view) { return false; };
  return files;
}

}  // namespace sandlot::files
