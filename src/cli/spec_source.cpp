#include "cli/spec_source.hpp"

#include <algorithm>

#include "catalog/services.hpp"
#include "cli/database.hpp"
#include "cli/settings.hpp"
#include "cli/world_client.hpp"
#include "history/specs.hpp"
#include "net/form.hpp"
#include "value/json.hpp"

namespace sandlot::cli {
namespace {

std::optional<std::string> fetch_spec(const Arguments& arguments, const std::string& id) {
  const ControlClient client(arguments);
  const Value listing = client.call("GET", "/specs");
  const auto has_id = [&](const Value& entry) { return entry["spec_id"] == id; };
  if (std::ranges::none_of(listing["specs"].items(), has_id)) return {};
  return to_json(client.call("GET", "/specs/" + net::percent_encode(id) + "/document"));
}

}  // namespace

SpecFinder spec_finder(const Arguments& arguments) {
  return [arguments, known = std::map<std::string, std::optional<std::string>>()](const std::string& id) mutable {
    if (!known.contains(id)) {
      known[id] = setting("SANDLOT_URL") ? fetch_spec(arguments, id) : SpecStore(database_of(arguments)).document(id);
    }
    return known[id];
  };
}

bool is_spec_id(const std::string& word) {
  std::error_code error;
  return word.starts_with(spec_id_prefix) && word.find_first_of("./") == std::string::npos &&
         !std::filesystem::exists(word, error);
}

SharedDescription named_description(const Node& word, Descriptions& descriptions) {
  if (is_spec_id(word.text())) return descriptions.registered(word);
  if (word.text().starts_with("http://") || word.text().starts_with("https://"))
    word.fail("Sandlot fetches no description", "download it, and give the file's path");
  return descriptions.from_file(word.text());
}

Value section_for(const std::string& word) { return Value::object({{is_spec_id(word) ? "spec_id" : "openapi", word}}); }

Value world_of_spec(const std::string& word) {
  // A path may itself hold an "=".
  std::error_code error;
  const std::size_t sign = std::filesystem::exists(word, error) ? std::string::npos : word.find('=');
  const std::string source = word.substr(sign + 1);
  const std::string name = sign != std::string::npos ? word.substr(0, sign)
                           : is_spec_id(source)      ? "api"
                                                     : service_name_for(source);
  if (sign != std::string::npos) check_service_name(Node(name, "--spec"));
  return Value::object({{"services", Value::object({{name, section_for(source)}})}});
}

}  // namespace sandlot::cli
