#include "services/slack/block_part.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace sandlot::slack {
namespace {

/// A huge payload that is wrong throughout must not make a larger reply.
constexpr std::size_t max_errors = 100;

}  // namespace

BlockPart BlockPart::operator[](std::string_view key) const {
  return {value_[key], fmt::format("{}/{}", pointer_, key), *errors_};
}

BlockPart BlockPart::require(std::string_view key) const {
  if (value_.is_object() && value_[key].is_null()) fail(fmt::format("missing required field: {}", key));
  return (*this)[key];
}

void BlockPart::require_either(std::string_view key, std::string_view other) const {
  if (value_[key].is_null() && value_[other].is_null())
    fail(fmt::format("must define either `{}` or `{}`", key, other));
}

bool BlockPart::object() const {
  if (*this && !value_.is_object()) fail("must provide an object");
  return value_.is_object();
}

bool BlockPart::typed(std::string_view types) const {
  if (!object()) return false;
  const BlockPart type = require("type");
  if (is_listed(type.value_.text(), types)) return true;
  if (type) type.fail(fmt::format("unsupported type: {}", abbreviate(type.value_.text(), 100)));
  return false;
}

std::vector<BlockPart> BlockPart::list(std::size_t least, std::size_t most) const {
  if (!value_.is_list()) {
    if (*this) fail("must provide an array");
    return {};
  }
  if (value_.size() < least) fail(fmt::format("must provide at least {} items", least));
  if (value_.size() > most) fail(fmt::format("no more than {} items allowed", most));
  std::vector<BlockPart> parts;
  for (const Value& item : value_.items()) {
    parts.emplace_back(item, fmt::format("{}/{}", pointer_, parts.size()), *errors_);
    if (item.is_null()) parts.back().fail("must provide an object");
  }
  return parts;
}

void BlockPart::string(std::size_t least, std::size_t most) const {
  if (!value_.is_string()) {
    if (*this) fail("must provide a string");
    return;
  }
  const std::size_t length = utf8::length(value_.text());
  if (length < least) fail(fmt::format("must be more than {} characters", least - 1));
  if (length > most) fail(fmt::format("must be less than {} characters", most + 1));
}

void BlockPart::one_of(std::string_view words) const {
  if (*this && !is_listed(value_.text(), words)) fail("must be a valid enum value");
}

void BlockPart::text(std::size_t most, std::string_view types) const {
  if (!object()) return;
  require("type").one_of(types);
  require("text").string(1, most);
  const std::string_view foreign = value_["type"] == "mrkdwn" ? "emoji" : "verbatim";
  if (value_[foreign].is_true()) fail(fmt::format("invalid additional property: {}", foreign));
}

void BlockPart::fail(std::string_view message) const {
  if (errors_->size() < max_errors) errors_->push_back(fmt::format("{} [json-pointer:{}]", message, pointer_));
}

}  // namespace sandlot::slack
