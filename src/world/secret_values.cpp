#include "world/secret_values.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace sandlot {
namespace {

constexpr std::ptrdiff_t shortest_secret = 4;

std::string read_value(const Node& node) {
  if (node.value().is_bool()) node.fail("a secret is a text, but this is a boolean", "put it in quotes");
  std::string value = node.text();
  const auto is_telling = [](char byte) {
    return is_ascii_letter(byte) || is_ascii_digit(byte) || static_cast<unsigned char>(byte) >= 0xC0;
  };
  if (std::ranges::count_if(value, is_telling) < shortest_secret) {
    node.fail(fmt::format("a secret needs at least {} letters or digits", shortest_secret),
              "a shorter one cannot be told from ordinary text");
  }
  return value;
}

Value read_reader(const Node& node, const Blueprint& blueprint) {
  const std::string name = node.text();
  if (name.find('@') != std::string::npos) return to_lower(name);
  const Person* person = blueprint.find_person(name);
  if (person == nullptr) {
    std::vector<std::string> handles;
    std::ranges::transform(blueprint.people, std::back_inserter(handles), &Person::handle);
    node.fail(fmt::format("\"{}\" is neither a person's handle nor an address", name), suggest(name, handles));
  }
  return person->email;
}

Value read_secret(const Node& node, const Blueprint& blueprint) {
  if (!node.value().is_object()) return Value::object({{"value", read_value(node)}});
  node.allow_keys({"value", "visible_to", "services"});
  std::vector<Value> readers;
  for (const Node& reader : node["visible_to"].one_or_more()) readers.push_back(read_reader(reader, blueprint));
  const std::vector<std::string> names = blueprint.service_names();
  std::vector<Value> services;
  for (const Node& name : node["services"].one_or_more()) services.emplace_back(names[name.choice("service", names)]);
  return Value::object({{"value", read_value(node.require("value"))},
                        {"visible_to", Value::list(std::move(readers))},
                        {"services", Value::list(std::move(services))}});
}

}  // namespace

const Collection& own::secret_values() {
  static const Collection collection{.name = "sandlot.secrets", .hidden = true};
  return collection;
}

void seed_secret_values(Transaction& tx, const Node& secrets) {
  for (const Node& secret : secrets.members())
    tx.put(own::secret_values(), secret.key().text(), read_secret(secret, tx.world().blueprint()));
}

}  // namespace sandlot
