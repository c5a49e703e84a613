#include "catalog/library/library.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "catalog/library/blanks.hpp"
#include "value/json.hpp"

namespace sandlot {
namespace {

using library::Blanks;

std::vector<LibraryEntry> all_entries() {
  std::vector<LibraryEntry> entries;
  for (const auto& [path, contents] : library_files()) {
    const std::filesystem::path file(path);
    const std::string stem = file.stem().string();
    if (file.extension() == ".yaml" && !stem.starts_with('_'))
      entries.push_back({file.parent_path().string(), stem, contents});
  }
  return entries;
}

/// The shelf's own, or else one that all shelves share.
std::string_view fragment(const std::string& shelf, std::string_view name) {
  const std::string path = fmt::format("{}/_{}.yaml", shelf, name);
  for (const std::string& place : {path, fmt::format("shared/_{}.yaml", name)}) {
    const auto found = std::ranges::find(library_files(), place, &EmbeddedFile::path);
    if (found != library_files().end()) return trim(found->contents);
  }
  throw InvalidInput(fmt::format("the library has no {}", path));
}

/// The later lines of a fragment go in as far as its blank does.
std::string indented(std::string_view text, std::string_view before) {
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const std::string margin(std::min(line.find_first_not_of(' '), line.size()), ' ');
  return replace_all(replace_all(text, "\n", "\n" + margin), "\n" + margin + "\n", "\n\n");
}

/// What a blank is filled with is not searched for blanks, unless it is a fragment. Notes why any cannot be filled.
std::string filled(std::string_view text, const std::string& shelf, const Blanks& blanks, std::string& lack) {
  std::string result;
  for (std::size_t start = text.find("%{"); start != std::string_view::npos; start = text.find("%{")) {
    const std::size_t end = text.find('}', start);
    const std::string_view blank = text.substr(start + 2, end - start - 2);
    const std::string_view name = blank.substr(0, blank.find(':'));
    result += text.substr(0, start);
    if (const auto plain = blanks.texts.find(name); plain != blanks.texts.end()) {
      result += plain->second;
    } else if (const auto function = blanks.functions.find(name); function != blanks.functions.end()) {
      result += function->second(trim(blank.substr(name.size() + 1)));
    } else if (const auto reason = blanks.lacking.find(name); reason != blanks.lacking.end()) {
      lack = reason->second;
    } else {
      result += indented(filled(fragment(shelf, name), shelf, blanks, lack), result);
    }
    text.remove_prefix(end + 1);
  }
  return result.append(text);
}

/// A setting that no chosen scenario reads would be dropped unnoticed.
void check_settings(const Value& settings, const std::set<std::string>& shelves) {
  std::vector<std::string> known;
  if (shelves.contains("slack")) known = library::slack_settings();
  if (shelves.contains("openapi")) std::ranges::copy(library::openapi_settings(), std::back_inserter(known));
  for (const Member& setting : settings.members()) {
    const std::string_view name = setting.key.text();
    if (std::ranges::count(known, name) != 0) continue;
    throw InvalidInput(fmt::format("these scenarios have no setting \"{}\"", abbreviate(name, 60)),
                       known.empty() ? "only library:slack and library:openapi have settings" : suggest(name, known));
  }
}

}  // namespace

std::string library::literal(const Value& value) {
  std::string text = to_json(value);
  // YAML takes these for line breaks, or refuses them.
  for (const auto& [raw, escaped] : {std::pair("\xC2\x85", "\\u0085"), std::pair("\xE2\x80\xA8", "\\u2028"),
                                     std::pair("\xE2\x80\xA9", "\\u2029"), std::pair("\x7F", "\\u007f")})
    text = replace_all(text, raw, escaped);
  return text;
}

std::string LibraryEntry::description() const {
  constexpr std::string_view key = "\ndescription: ";
  const std::string_view rest = text.substr(text.find(key) + key.size());
  return std::string(rest.substr(0, rest.find('\n')));
}

std::vector<LibraryEntry> find_in_library(std::string_view word) {
  if (word.starts_with(library_prefix)) word.remove_prefix(library_prefix.size());
  if (word.ends_with('/')) word.remove_suffix(1);
  std::vector<LibraryEntry> found;
  std::vector<std::string> shelves;
  std::vector<std::string> names;
  for (LibraryEntry& entry : all_entries()) {
    if (std::ranges::count(shelves, entry.shelf) == 0) shelves.push_back(entry.shelf);
    const std::string path = entry.shelf + "/" + entry.stem;
    names.insert(names.end(), {path, entry.name()});
    if (word == "all" || word == entry.shelf || word == path || word == entry.name()) found.push_back(std::move(entry));
  }
  if (!found.empty()) return found;
  throw InvalidInput(fmt::format("the library has no \"{}\"", abbreviate(word, 60)),
                     suggest(word, nearest(word, names) ? names : shelves));
}

std::vector<LibraryScenario> fill_in(const std::vector<LibraryEntry>& entries, const LibraryOptions& options,
                                     Descriptions& descriptions, std::vector<Diagnostic>& warnings) {
  std::set<std::string> shelves;
  for (const LibraryEntry& entry : entries) shelves.insert(entry.shelf);
  check_settings(options.settings, shelves);
  std::map<std::string, Blanks> blanks;
  if (shelves.contains("slack")) blanks["slack"] = library::slack_blanks(options.settings);
  if (shelves.contains("openapi")) blanks["openapi"] = library::openapi_blanks(options, descriptions);

  std::vector<LibraryScenario> scenarios;
  std::vector<Diagnostic> omissions;
  std::set<std::string> seen;
  for (const LibraryEntry& entry : entries) {
    if (!seen.insert(entry.name()).second) continue;
    std::string lack;
    std::string text = filled(entry.text, entry.shelf, blanks[entry.shelf], lack);
    if (lack.empty()) {
      scenarios.push_back({entry, std::move(text)});
    } else {
      omissions.push_back({.message = fmt::format("{} is left out, because {}", entry.path(), lack)});
    }
  }
  if (scenarios.empty() && !omissions.empty()) throw InvalidInput(std::move(omissions));
  for (Diagnostic& omission : omissions) omission.severity = Diagnostic::Severity::warning;
  std::ranges::move(omissions, std::back_inserter(warnings));
  return scenarios;
}

}  // namespace sandlot
