#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "services/openapi/samples.hpp"
#include "world/world.hpp"

/// Scenarios that are written from an API description.
namespace sandlot::generate {

/// The API, served with no records.
struct Api {
  std::string service;
  Value section;  ///< As the scenarios name the description
  const openapi::Description& description;
  const openapi::Model& model;
  World world;

  openapi::Site site(std::size_t at) const { return {&description.endpoints[at], &model.roles[at]}; }
  std::string operation(const openapi::Site& site) const { return service + "." + site.endpoint->name; }
  std::string collection(const openapi::Resource& resource) const { return service + "." + resource.name; }
};

/// A record that a scenario starts with.
struct Seed {
  std::string resource;
  Value fields;
};

/// One check, in both languages.
struct DraftCheck {
  std::string name;
  bool forbids = false;
  std::string cel;
  std::string python;  ///< An expression over `store`. Empty if it evaluates the CEL.
};

struct Draft {
  std::string name;
  std::string description;
  std::vector<std::string> tags;
  std::string task;
  std::vector<Seed> seeds;  ///< Parents first
  std::string fails_once;   ///< The operation whose first call meets a server error, if any
  std::vector<DraftCheck> checks;
  std::vector<std::string> actions;  ///< Writes that change no record, which checks know by this name
  Value solution;                    ///< The step that does the task
};

/// A task in the words of the API's domain, about one write.
struct Story {
  std::string ask;
  std::vector<Value> records;
  std::size_t target = 0;  ///< Which of them is edited or deleted
  Value fields;            ///< What the request must set
};

/// A scenario that is to be written.
struct Assignment {
  std::string name;
  std::size_t endpoint = 0;
  bool retries = false;  ///< Whether the first attempt meets a server error
  std::optional<Story> story;
};

/// One for each operation, and a second for each resource's first create. A name depends only on the description.
std::vector<Assignment> assignments(const Api& api);

/// Its request has been tried on its records, and did what the checks expect. The error says why none would.
Result<Draft> write_draft(const Api& api, const Assignment& assignment);

/// Takes a step. The error is why it was refused.
struct Played {
  World world;
  Value reply;
};
Result<Played> play(const World& world, const Value& step);

}  // namespace sandlot::generate
