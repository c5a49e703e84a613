#include <fmt/core.h>

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "services/common/objects.hpp"
#include "services/github/core/part.hpp"
#include "services/github/core/records.hpp"
#include "services/github/issues/resources.hpp"
#include "services/github/pulls/reviews.hpp"

namespace sandlot::github {
namespace {

std::string seeded_branch(const World& world, const Code& code, const Node& name) {
  std::string branch = name.text_or(code.default_branch());
  if (read_ref(world, code.id(), branch_ref(branch)).empty()) {
    name.fail(fmt::format("the repository has no branch \"{}\"", branch), "add it under branches");
  }
  return branch;
}

void seed_review(Transaction& tx, const Code& code, const Value& pull, const Node& entry) {
  static const std::array<std::string, 3> events = {"APPROVE", "REQUEST_CHANGES", "COMMENT"};
  entry.allow_keys({"by", "ago", "event", "body"});
  const PullVisit visit{code, pull, seeded_login(tx.world(), entry.require("by"))};
  const Value said =
      Value::object({{"body", entry["body"].text_or("")}, {"submitted_at", timestamp(seeded_time(tx, entry))}});
  submit_review(tx, visit, start_review(tx, visit, head_sha(pull)).with(said),
                events.at(entry.require("event").choice("event", events)));
}

void seed_pull(Transaction& tx, Code& code, const Node& entry) {
  entry.allow_keys(
      {"by", "ago", "title", "body", "head", "base", "draft", "labels", "reviewers", "reviews", "comments"});
  const World world = tx.world();
  const std::string author = seeded_login(world, entry.require("by"));
  std::vector<Value> reviewers;
  for (const Node& name : entry["reviewers"].items()) reviewers.emplace_back(seeded_login(world, name));
  const Value fields = compact({{"title", entry.require("title").text()},
                                {"body", entry["body"] ? Value(entry["body"].text()) : Value()},
                                {"draft", entry["draft"].boolean_or(false)},
                                {"requested_reviewers", Value::list(std::move(reviewers))},
                                {"created_at", timestamp(seeded_time(tx, entry))}});
  const std::string head = seeded_branch(world, code, entry.require("head"));
  const Value pull =
      open_pull(tx, code, author, code.repository, head, seeded_branch(world, code, entry["base"]), fields);
  std::vector<std::string> names;
  for (const Node& label : entry["labels"].items()) names.push_back(label.text());
  if (!names.empty()) set_labels(tx, pull, author, names);
  for (const Node& comment : entry["comments"].items()) {
    comment.allow_keys({"by", "ago", "body"});
    add_comment(tx, pull_of(tx.world(), pull), seeded_login(world, comment.require("by")),
                comment.require("body").text(), timestamp(seeded_time(tx, comment)));
  }
  for (const Node& review : entry["reviews"].items()) seed_review(tx, code, pull, review);
}

}  // namespace

void seed_pulls(Transaction& tx, const Value& repository, const Node& entry) {
  Code code(tx.world(), repository);
  for (const Node& pull : entry["pull_requests"].items()) {
    try {
      seed_pull(tx, code, pull);
    } catch (const Refusal& refused) {
      pull.fail("GitHub would refuse this pull request: " + refused.detail);
    }
  }
}

}  // namespace sandlot::github
