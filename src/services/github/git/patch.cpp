#include "services/github/git/patch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <ctime>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/github/git/history.hpp"

namespace sandlot::git {
namespace {

std::string content_of(const Objects& objects, const Entry& entry) {
  if (entry.mode == mode::submodule) return fmt::format("Subproject commit {}\n", entry.id);
  return entry ? objects.bytes(entry.id) : std::string();
}

/// In C's notation and in quotes, if it has any unusual byte.
std::string quote_path(const std::string& path) {
  constexpr std::string_view special = "\a\b\t\n\v\f\r\"\\";
  constexpr std::string_view letters = "abtnvfr\"\\";
  std::string escaped;
  for (const char byte : path) {
    const auto code = static_cast<unsigned char>(byte);
    if (const std::size_t at = special.find(byte); at != std::string_view::npos) {
      escaped.append("\\").append(1, letters[at]);
    } else if (code < ' ' || code > '~') {
      escaped += fmt::format("\\{:03o}", code);
    } else {
      escaped += byte;
    }
  }
  return escaped == path ? path : fmt::format("\"{}\"", escaped);
}

std::string_view short_id(const Entry& entry) { return (entry ? std::string_view(entry.id) : no_id).substr(0, 7); }

std::string extended_header(const FileChange& change) {
  const Entry& before = change.before;
  const Entry& after = change.after;
  std::string text;
  if (!before) {
    text = fmt::format("new file mode {}\n", after.mode);
  } else if (!after) {
    text = fmt::format("deleted file mode {}\n", before.mode);
  } else if (before.mode != after.mode) {
    text = fmt::format("old mode {}\nnew mode {}\n", before.mode, after.mode);
  }
  if (change.is_rename()) {
    text += fmt::format("similarity index {}%\nrename from {}\nrename to {}\n", change.similarity,
                        quote_path(change.old_path), quote_path(change.path));
  }
  if (before.id == after.id) return text;
  const std::string mode = before.mode == after.mode ? " " + after.mode : "";
  return text + fmt::format("index {}..{}{}\n", short_id(before), short_id(after), mode);
}

std::string format_file(const Objects& objects, const FileChange& change) {
  const std::string old_name = quote_path("a/" + change.old_path);
  const std::string new_name = quote_path("b/" + change.path);
  std::string text = fmt::format("diff --git {} {}\n{}", old_name, new_name, extended_header(change));
  const std::string from = change.before ? old_name : "/dev/null";
  const std::string to = change.after ? new_name : "/dev/null";
  const FileDiff diff = diff_file(objects, change);
  if (diff.is_binary) return text + fmt::format("Binary files {} and {} differ\n", from, to);
  if (diff.lines.hunks.empty()) return text;
  const auto ending = [](const std::string& name) { return name.find(' ') == std::string::npos ? "" : "\t"; };
  return text + fmt::format("--- {}{}\n+++ {}{}\n{}", from, ending(from), to, ending(to), diff.lines.hunks);
}

/// "Mon, 5 Jan 2026 09:00:00 +0000"
std::string mail_date(const Value& who) {
  const std::string_view offset = who["offset"].text();
  const std::int64_t digits = parse_decimal(offset.substr(1)).value_or(0);
  const std::int64_t shift = ((digits / 100 * 60) + (digits % 100)) * (offset.starts_with('-') ? -60 : 60);
  const std::time_t local = who["seconds"].integer() + shift;
  std::tm parts{};
  gmtime_r(&local, &parts);
  std::array<char, 64> text{};
  const std::size_t length = std::strftime(text.data(), text.size(), "%a, %e %b %Y %T ", &parts);
  return replace_all({text.data(), length}, "  ", " ").append(offset);
}

}  // namespace

FileDiff diff_file(const Objects& objects, const FileChange& change) {
  if (change.before.id == change.after.id) return {};
  const std::string before = content_of(objects, change.before);
  const std::string after = content_of(objects, change.after);
  if (before.find('\0') != std::string::npos || after.find('\0') != std::string::npos) return {{}, true};
  UnifiedDiff lines = unified_diff(before, after);
  lines.hunks = utf8::repair(lines.hunks);
  lines.added = utf8::repair(lines.added);
  return {std::move(lines), false};
}

std::string format_diff(const Objects& objects, std::string_view before, std::string_view after) {
  const auto kind = [](const Entry& entry) { return std::string_view(entry.mode).substr(0, 2); };
  std::string text;
  for (const FileChange& change : diff_with_renames(objects, before, after)) {
    if (change.before && change.after && kind(change.before) != kind(change.after)) {
      text += format_file(objects, {change.old_path, change.old_path, change.before, {}});
      text += format_file(objects, {change.path, change.path, {}, change.after});
    } else {
      text += format_file(objects, change);
    }
  }
  return text;
}

std::string format_patches(const Objects& objects, std::span<const Value> commits) {
  std::vector<Value> plain(commits.begin(), commits.end());
  std::erase_if(plain, [](const Value& commit) { return commit["parents"].size() > 1; });
  std::string text;
  for (std::size_t index = 0; index < plain.size(); ++index) {
    const Value& commit = plain[index];
    const Value& author = commit["author"];
    const std::string place = plain.size() > 1 ? fmt::format(" {}/{}", index + 1, plain.size()) : "";
    const std::string_view body = body_of(commit["message"].text());
    text +=
        fmt::format("{}From {} Mon Sep 17 00:00:00 2001\nFrom: {} <{}>\nDate: {}\nSubject: [PATCH{}] {}\n\n{}{}---\n",
                    index == 0 ? "" : "\n", commit["id"].text(), author["name"].text(), author["email"].text(),
                    mail_date(author), place, subject_of(commit["message"].text()), body, body.empty() ? "" : "\n");
    text += "\n" + format_diff(objects, objects.tree_of(first_parent(commit)), commit["tree"].text());
  }
  return text;
}

std::string_view subject_of(std::string_view message) { return trim(message.substr(0, message.find('\n'))); }

std::string_view body_of(std::string_view message) {
  return trim(message.substr(std::min(message.find('\n'), message.size())));
}

}  // namespace sandlot::git
