#include "scenario/suite.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/slip.hpp"
#include "base/text.hpp"
#include "catalog/registry.hpp"
#include "scenario/project.hpp"
#include "scenario/python/loading.hpp"
#include "value/json.hpp"
#include "value/lenient.hpp"
#include "value/text_file.hpp"

namespace sandlot {
namespace {

namespace fs = std::filesystem;

/// Whether the map has this key, give or take a slip.
bool has_key_near(const Value& document, std::string_view key) {
  return std::ranges::any_of(document.members(),
                             [&](const Member& member) { return is_slip_of(member.key.text(), key); });
}

/// Whether there is a list of checks anywhere inside, as when scenarios are wrapped in a list or under a key.
bool holds_checks(const Value& value) {
  const auto is_check = [](const Value& item) {
    return item.find("expect") != nullptr || item.find("never") != nullptr;
  };
  return std::ranges::any_of(value["checks"].items(), is_check) || std::ranges::any_of(value.items(), holds_checks) ||
         std::ranges::any_of(value.members(), holds_checks, &Member::value);
}

/// Whether this is a file of schemas, parameters or paths that a description refers to, whose names may be any words.
bool resembles_description_part(const Value& document) {
  const auto is_component = [](const Member& member) {
    static constexpr std::array keywords{"type",   "properties", "$ref", "allOf", "anyOf", "oneOf", "enum",
                                         "schema", "content",    "get",  "post",  "put",   "patch", "delete"};
    return std::ranges::any_of(keywords, [&](const char* key) { return member.value.find(key) != nullptr; });
  };
  return document.size() > 0 && std::ranges::all_of(document.members(), is_component);
}

/// Goes by the text, because a description may be large, and is no reason to stop a run if it is flawed.
bool is_yaml_description(std::string_view text) {
  const auto has_key = [&](std::string_view key) {
    return text.starts_with(key) || text.find("\n" + std::string(key)) != std::string_view::npos;
  };
  return (has_key("openapi:") || has_key("swagger:")) && has_key("paths:") && !has_key("checks:");
}

/// For text that is no JSON: the key may have any quotation marks, or none.
bool has_key_of_checks(std::string_view text) {
  constexpr std::string_view padding = "\"'`“”‘’ \t";
  const auto is_end_or_one_of = [&](std::size_t at, std::string_view marks) {
    return at == std::string_view::npos || marks.find(text[at]) != std::string_view::npos;
  };
  for (const std::string_view key : {"checks", "expect", "never"}) {
    for (std::size_t at = text.find(key); at != std::string_view::npos; at = text.find(key, at + 1)) {
      if (is_end_or_one_of(text.substr(0, at).find_last_not_of(padding), "{,\n") &&
          is_end_or_one_of(text.find_first_not_of(padding, at + key.size()), ":[")) {
        return true;
      }
    }
  }
  return text.find(R"("checks")") != std::string_view::npos;
}

bool resembles_scenario(const Value& document) {
  if (is_description(document) && document.find("info") != nullptr && document.find("checks") == nullptr) return false;
  if (holds_checks(document)) return true;
  if (resembles_description_part(document)) return false;
  const auto has = [&](std::string_view key) { return document.find(key) != nullptr; };
  if (has_key_near(document, "checks") || std::ranges::any_of(std::array{"task", "world", "expect", "never"}, has))
    return true;
  static constexpr std::array telling{"task",   "world",         "agent",      "faults",
                                      "trials", "allow_changes", "allow_idle", "min_pass_rate"};
  return std::ranges::count_if(telling, [&](const char* key) { return has_key_near(document, key); }) >= 2;
}

/// A Compose file has `services` too, but not Sandlot's.
bool resembles_world(const Value& document) {
  const auto is_ours = [](const Member& service) {
    return find_builtin_service(service.key.text()) != nullptr || service.value.find("openapi") != nullptr ||
           service.value.find("spec_id") != nullptr;
  };
  const auto is_world_key = [](const Member& member) { return nearest(member.key.text(), world_keys()).has_value(); };
  return std::ranges::any_of(document["services"].members(), is_ours) ||
         (document["extends"].is_string() && std::ranges::all_of(document.members(), is_world_key));
}

bool holds_other_peoples_files(const fs::path& folder) {
  std::error_code error;
  const std::string name = folder.filename().string();
  return name.starts_with('.') || name == "node_modules" || fs::exists(folder / "pyvenv.cfg", error);
}

/// Whether this is a scenario's file with the ".txt" that Notepad adds and Explorer hides.
bool is_scenario_saved_as_text(const fs::path& file) {
  std::error_code error;
  const std::string ending = to_lower(file.stem().extension().string());
  if (!is_listed(ending, ".yaml .yml .json .py") || !fs::is_regular_file(file, error)) return false;
  return read_text_file(file).value_or("").find(ending == ".py" ? "Scenario" : "checks") != std::string::npos;
}

bool is_broken_link(const fs::path& path) {
  std::error_code error;
  return fs::is_symlink(path, error) && !fs::exists(path, error);
}

/// A workflow or a scenario may be called sandlot.yml too.
bool reads_as_project(const fs::path& file) {
  try {
    std::error_code error;
    if (!fs::is_regular_file(file, error)) return false;
    load_project(file);
    return true;
  } catch (const InvalidInput&) {
    return false;
  }
}

class Finder {
 public:
  explicit Finder(Descriptions& descriptions)
      : descriptions_(descriptions), python_(descriptions, suite_.diagnostics) {}

  Suite find(const std::vector<fs::path>& paths) && {
    for (const fs::path& path : paths) visit(path.lexically_normal(), true);
    warn_of_project(".");
    return std::move(suite_);
  }

 private:
  void visit(const fs::path& path, bool named) {
    std::error_code error;
    const std::string extension = to_lower(path.extension().string());
    const bool is_folder = fs::is_directory(path, error);
    const bool is_python = python::is_source_file(path);
    if (!named && extension == ".txt" && is_scenario_saved_as_text(path))
      warn(fmt::format("{} is passed over", path.string()), "if it is a scenario, take .txt off its name");
    if (!named && extension.empty() && !path.filename().string().starts_with('.') && is_broken_link(path))
      warn_of_broken_link(path);
    if (!named && !is_python && (is_folder ? holds_other_peoples_files(path) : !is_data_file(path, extension))) return;
    if (const fs::path identity = fs::canonical(path, error); !error && !seen_.insert(identity).second) return;
    warn_of_project(is_folder ? path : path.parent_path());
    try {
      if (is_folder) {
        visit_folder(path);
      } else if (path.filename() == project_file_name) {
        suite_.projects.push_back(path);
      } else if (is_python) {
        visit_python(path, named);
      } else if (named) {
        visit_named(path, extension);
      } else if (extension == ".json") {
        visit_json(path);
      } else {
        visit_yaml(path);
      }
    } catch (const InvalidInput& invalid) {
      std::ranges::copy(invalid.diagnostics(), std::back_inserter(suite_.diagnostics));
    }
  }

  void warn(std::string message, std::string hint) {
    suite_.diagnostics.push_back(
        {.message = std::move(message), .hint = std::move(hint), .severity = Diagnostic::Severity::warning});
  }

  /// It may be a scenario that was never saved, or is commented out.
  void warn_of_empty(const fs::path& file) {
    warn(fmt::format("{} is passed over: it has nothing in it", file.string()),
         "to set a scenario aside, give it `skip: REASON`");
  }

  void warn_of_broken_link(const fs::path& link) {
    warn(fmt::format("{} is passed over: it is a link that leads nowhere", link.string()), "mend it, or remove it");
  }

  /// Of the slips in a folder's sandlot.yaml, and of a file that was meant to be that. Its errors are its readers'.
  void warn_of_project(const fs::path& folder) {
    std::error_code error;
    for (fs::path at = fs::canonical(folder / ".", error); !error && searched_.insert(at).second;
         at = at.parent_path()) {
      const auto shown = [&](std::string_view name) { return (at / name).lexically_proximate(fs::current_path()); };
      if (fs::exists(at / project_file_name, error)) {
        if (const fs::path file = shown(project_file_name); reads_as_project(file))
          std::ranges::copy(load_document(file).warnings(), std::back_inserter(suite_.diagnostics));
        return;
      }
      if (is_broken_link(at / project_file_name)) warn_of_broken_link(shown(project_file_name));
      for (const char* name : {"sandlot.yml", "Sandlot.yaml", "sandlot.yaml.txt"}) {
        if (reads_as_project(at / name))
          warn(fmt::format("{} is passed over", shown(name).string()), fmt::format("name it {}", project_file_name));
      }
    }
  }

  static bool is_data_file(const fs::path& path, std::string_view extension) {
    std::error_code error;
    return !fs::is_other(path, error) && !path.filename().string().starts_with('.') &&
           (extension == ".yaml" || extension == ".yml" || extension == ".json");
  }

  void visit_folder(const fs::path& folder) {
    std::error_code error;
    std::set<fs::path> entries;
    for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator(); at.increment(error)) {
      entries.insert(at->path().lexically_normal());
    }
    if (error) throw InvalidInput(fmt::format("cannot read {}: {}", folder.string(), error.message()));
    const auto with_scenarios = python_.sift(entries);
    for (const fs::path& entry : entries) {
      if (!python::is_source_file(entry) || with_scenarios.contains(entry)) visit(entry, false);
    }
  }

  /// Even a file that is named may be an agent, as a shell's `*` names everything.
  void visit_python(const fs::path& file, bool named) {
    const std::size_t known = suite_.diagnostics.size();
    if (!named || !python_.sift({file}).empty()) {
      python_.load(file, [this](Scenario scenario) { add(std::move(scenario)); });
    } else if (suite_.diagnostics.size() == known) {
      throw InvalidInput(fmt::format("{} defines no scenario", file.string()),
                         "import Scenario from sandlot, and assign one to a name at the top of the file");
    }
  }

  /// A description may have flaws, such as repeated keys, that a scenario may not.
  void visit_named(const fs::path& file, std::string_view extension) {
    auto text = read_text_file(file);
    if (!text) throw InvalidInput(text.error().message);
    const auto json = parse_json(*text);
    if (json ? is_description(*json) && !resembles_scenario(*json) : is_yaml_description(*text)) {
      suite_.specs.push_back(file);
      return;
    }
    take((extension == ".json" ? parse_json_document : parse_yaml_document)(*std::move(text), file.string()), file,
         true);
  }

  /// Projects are full of JSON that is not strictly JSON, so a file is taken only if it names a scenario's or a
  /// description's keys.
  void visit_json(const fs::path& file) {
    const auto text = read_text_file(file);
    if (!text) {
      warn(text.error().message, "if it is a scenario, it does not run");
      return;
    }
    if (trim(*text).empty()) {
      warn_of_empty(file);
      return;
    }
    // Without its zero bytes, UTF-16 that has no byte order mark is noticed too.
    std::string letters = *text;
    std::erase(letters, '\0');
    const auto names = [&](std::string_view key) { return letters.find(key) != std::string::npos; };
    static constexpr std::array keys{R"("checks")", R"("task")",    R"("expect")",
                                     R"("never")",  R"("openapi")", R"("swagger")"};
    std::vector<RepeatedKey> repeats;
    const auto parsed = parse_json_leniently(*text, JsonSyntax::with_comments_and_final_commas, repeats);
    if (parsed && std::ranges::none_of(keys, names)) return;
    if (parsed ? resembles_scenario(*parsed) : has_key_of_checks(letters)) {
      take(parse_json_document(*text, file.string()), file, false);
    } else if (!parsed) {
      warn(fmt::format("{} is passed over: {}", file.string(), parsed.error().message),
           "if it is a scenario, it does not run");
    } else if (is_description(*parsed) && parsed->find("info") != nullptr) {
      suite_.specs.push_back(file);
    }
  }

  void visit_yaml(const fs::path& file) {
    auto text = read_text_file(file);
    if (!text) throw InvalidInput(text.error().message);
    if (is_yaml_description(*text)) {
      suite_.specs.push_back(file);
      return;
    }
    const auto documents = parse_yaml_stream(*std::move(text), file.string());
    if (std::ranges::all_of(documents, &Value::is_null, &Node::value)) {
      warn_of_empty(file);
    } else if (documents.size() == 1 && documents.front().value().is_string()) {
      warn(fmt::format("{} is passed over: it has only text in it, and no keys", file.string()),
           "a key ends in a colon and a space; without links or Git LFS, a checkout leaves text in a file's place");
    } else if (documents.size() == 1) {
      take(documents.front(), file, false);
    } else if (std::ranges::any_of(documents, resembles_scenario, &Node::value)) {
      take(load_document(file), file, false);
    }
  }

  void take(const Node& document, const fs::path& file, bool named) {
    const bool is_scenario = resembles_scenario(document.value());
    if (!is_scenario && is_description(document.value()) && (named || document["info"])) {
      suite_.specs.push_back(file);
    } else if (!is_scenario && resembles_world(document.value())) {
      suite_.worlds.push_back(file);
    } else if (is_scenario || named) {
      add(load_scenario(document, file, descriptions_, suite_.diagnostics));
    }
  }

  void add(Scenario scenario) {
    const auto twin = std::ranges::find(suite_.scenarios, scenario.name, &Scenario::name);
    if (twin != suite_.scenarios.end()) {
      scenario.source["name"].fail(fmt::format("{} is also named \"{}\"", twin->source.location().file, scenario.name),
                                   "reports tell scenarios apart by `name`");
    }
    suite_.scenarios.push_back(std::move(scenario));
  }

  Descriptions& descriptions_;
  Suite suite_;
  python::Loader python_;
  std::set<fs::path> seen_;
  std::set<fs::path> searched_;  ///< For a sandlot.yaml
};

}  // namespace

bool is_scenario_file(const fs::path& file) {
  std::error_code error;
  if (!fs::is_regular_file(file, error)) return false;
  const auto text = read_text_file(file);
  const auto parsed = parse_json(text ? *text : "");
  return parsed && resembles_scenario(*parsed);
}

Suite load_suite(const std::vector<fs::path>& paths, Descriptions& descriptions) {
  return Finder(descriptions).find(paths);
}

}  // namespace sandlot
