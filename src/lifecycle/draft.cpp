#include "lifecycle/draft.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "lifecycle/inspection.hpp"
#include "services/common/line_diff.hpp"
#include "value/json.hpp"
#include "value/pointer.hpp"

namespace sandlot::lifecycle {
namespace {

using Kind = FileState::Kind;

/// The lines of a draft. JSON is YAML too, so any text is safe in it.
class Draft {
 public:
  Draft(const Snapshot& payloads, const Snapshot& before) : payloads_(payloads), before_(before) {}

  std::string of(const Snapshot& after, const Claim& claim) && {
    const Ground ground;
    std::string covered = "/proc";
    for (const std::string& path : process::changed_paths(before_, after)) {
      const FileState* state = process::state_at(after, path);
      if (process::is_within(path, covered) || is_ignored({claim, ground, before_, after}, path)) continue;
      if (state == nullptr || path.starts_with('/') || path.find('/') == std::string::npos ||
          state->kind == Kind::special) {
        text_ += fmt::format("      # No effect describes what it did to {}\n", printable(path));
      } else if (state->kind == Kind::link) {
        add({{"link", path}, {"to", state->bytes}});
      } else if (state->kind == Kind::file) {
        add_file(path, *state);
      } else if (add_folder(path, after)) {
        covered = path;
      }
    }
    return std::move(text_);
  }

 private:
  void add(std::initializer_list<Member> keys) {
    const char* lead = "      - ";
    for (const auto& [key, value] : keys) {
      if (value.is_null()) continue;
      text_ += fmt::format("{}{}: {}\n", std::exchange(lead, "        "), key.text(), to_json(value));
    }
  }

  /// Of those that fit, one with the same name comes first.
  Value payload_for(const std::string& path, auto&& fits) const {
    Value found;
    for (const auto& [candidate, state] : payloads_) {
      if (!fits(candidate, state)) continue;
      if (("/" + candidate).ends_with(path.substr(path.rfind('/')))) return candidate;
      if (found.is_null()) found = candidate;
    }
    return found;
  }

  bool add_folder(const std::string& path, const Snapshot& after) {
    const Snapshot contents = below(after, path);
    const Value payload =
        contents.empty() ? Value() : payload_for(path, [&](const std::string& candidate, const FileState& state) {
          return state.kind == Kind::folder &&
                 std::ranges::equal(below(payloads_, candidate), contents, [](const auto& left, const auto& right) {
                   return left.first == right.first && left.second.has_content_of(right.second);
                 });
        });
    if (!contents.empty() && payload.is_null()) return false;
    add({{"folder", path}, {"payload", payload}});
    return true;
  }

  void add_file(const std::string& path, const FileState& file) {
    const Value payload = payload_for(
        path, [&](const std::string&, const FileState& state) { return file.size > 0 && state.has_content_of(file); });
    const FileState* old = file_at(before_, path);
    if (const auto document = parse_json(file.bytes);
        payload.is_null() && document && document->size() > 0 && document->is_object()) {
      add_entries(path, "", *document, old != nullptr ? parse_json(old->bytes).value_or(Value()) : Value());
      return;
    }
    const std::string added =
        utf8::is_valid(file.bytes) ? unified_diff(old != nullptr ? old->bytes : "", file.bytes).added : "";
    const auto lines = split(trim(added), '\n');
    const std::string_view first = trim(lines.front());
    const std::string_view last = trim(lines.back());
    if (lines.size() > 2 && (first.starts_with("<!--") || first.starts_with("# ")) &&
        last.starts_with(first.substr(0, 2))) {
      add({{"section", path}, {"start", first}, {"end", last}});
    } else if (path.ends_with(".md") && (first.starts_with("# ") || first.starts_with("## "))) {
      const bool is_top = first.starts_with("# ");
      add({{"section", path},
           {"start", first},
           {"until", is_top ? Value("# *") : Value::list({"# *", "## *"})},
           {"below", is_top ? Value("# The user's notes") : Value()},
           {"payload", old == nullptr ? payload : Value()}});
    } else {
      if (old != nullptr)
        text_ += "      # It changed a file that was there. If that is shared, describe a section instead.\n";
      add({{"file", path},
           {"payload", payload},
           {"contains", payload.is_null() && !first.empty() ? Value(utf8::prefix(first, 80)) : Value()},
           {"mode", (file.mode & 0100U) != 0 ? Value(process::mode_text(file.mode)) : Value()}});
    }
  }

  /// Two levels down, as in `{"hooks": {"start": […]}}` and `{"servers": {"tool": {…}}}`.
  void add_entries(const std::string& path, const std::string& pointer, const Value& value, const Value& old) {
    if (value == old) return;
    if (value.is_object() && value.size() > 0 && std::ranges::count(pointer, '/') < 2) {
      for (const auto& [key, member] : value.members())
        add_entries(path, pointer + "/" + escape_pointer_key(key.text()), member, old[key.text()]);
      return;
    }
    const auto is_ours = [&](const Value& item) { return !old.contains(item); };
    std::vector<std::string> items;
    for (const Value& item : value.items()) {
      if (is_ours(item)) items.push_back(to_json(item));
    }
    const std::string word = common_word(items);
    add({{"json", path},
         {"at", pointer},
         {"match", word.empty() ? Value() : Value(word)},
         {"count", word.empty() ? Value() : Value(items.size())}});
  }

  /// The longest that all these texts have, and that the user's entry lacks.
  static std::string common_word(const std::vector<std::string>& texts) {
    std::string words = texts.empty() ? "" : texts.front();
    std::ranges::replace_if(words, [](char byte) { return !is_ascii_letter(byte) && byte != '-'; }, ' ');
    std::string_view best;
    for (const std::string_view word : split(words, ' ')) {
      const auto has_it = [&](std::string_view text) { return text.find(word) != std::string_view::npos; };
      if (word.size() > best.size() && !has_it("command users-own") && std::ranges::all_of(texts, has_it)) best = word;
    }
    return std::string(best);
  }

  const Snapshot& payloads_;
  const Snapshot& before_;
  std::string text_;
};

}  // namespace

std::string draft_effects(const Tool& tool, const PreparedTool& prepared, const std::string& command, Scope scope) {
  Transcript transcript;
  Machine machine(prepared, transcript);
  const Snapshot before = machine.snapshot("setup");
  if (const auto failure = machine.failure_of(machine.run("install", command, scope)))
    throw SystemFailure(fmt::format("in the {} scope, {}", name_of(scope), replace_all(failure->text, "\n", " ")));
  return Draft(prepared.files(), before).of(machine.snapshot("install"), {.ignore = tool.ignore});
}

}  // namespace sandlot::lifecycle
