#include <limits>

#include "base/files.hpp"
#include "scratch_folder.hpp"
#include "support.hpp"

using namespace sandlot;
using namespace std::chrono_literals;

namespace {

/// The line, column and width at which `word` is shown, given a document with a string at "k".
std::string place_of(const std::string& word, const std::string& document) {
  const Node node = yaml(document)["k"];
  const Diagnostic found = node.diagnostic_within(node.text().rfind(word), word.size(), "m");
  return to_string(found.location) + "+" + std::to_string(found.width);
}

}  // namespace

TEST_CASE("reading typed values") {
  const Node root = yaml("{id: 007, ts: 1.50, flag: True, wait: 1m, at: 2026-01-05, none: , tags: [a, b]}");
  CHECK(root["id"].text() == "007");
  CHECK(root["id"].integer(0, 7) == 7);
  CHECK(root["ts"].number(0, 2) == 1.5);
  CHECK(root["flag"].boolean());
  CHECK(root["wait"].duration() == 60s);
  CHECK(format_time(root["at"].time()) == "2026-01-05T00:00:00Z");
  CHECK(root["none"]);
  CHECK(root["none"].items().empty());
  CHECK_FALSE(root["gone"]["deeper"]);
  CHECK(root["gone"].text_or("x") == "x");
  CHECK(root["id"].one_or_more().size() == 1);
  CHECK(root["tags"].one_or_more().at(1).choice("tag", std::vector<std::string>{"x", "b"}) == 1);
  CHECK(root.members().at(1).key().text() == "ts");
}

TEST_CASE("an unknown key is shown with the nearest known one") {
  CHECK(rendered_error([] { yaml("name: a\nchekcs:\n  - b\n").allow_keys({"name", "checks"}); }) == R"(
error: unknown key "chekcs"
 --> f.yaml:2:1
  |
2 | chekcs:
  | ^^^^^^
  = did you mean "checks"?
)");
}

TEST_CASE("a wrong value names what was expected and what was found") {
  const Node root = yaml("count: 0\nflag: maybe\nwait: 30\nlist: [a]\n");
  CHECK(one_line_error([&] { root["count"].integer(1, 9); }) ==
        "f.yaml:1:8: expected a whole number from 1 to 9, found 0");
  CHECK(one_line_error([&] { root["count"].integer(1, std::numeric_limits<std::int64_t>::max()); }) ==
        "f.yaml:1:8: expected a whole number of at least 1, found 0");
  CHECK(one_line_error([&] { root["flag"].boolean(); }) == R"(f.yaml:2:7: expected true or false, found "maybe")");
  CHECK(one_line_error([&] { root["wait"].duration(); }).starts_with("f.yaml:3:7: expected a duration, found 30 ("));
  CHECK(one_line_error([&] { root["list"]["a"]; }) == "f.yaml:4:7: expected a map, found a list");
  CHECK(one_line_error([&] { root.items(); }) == "f.yaml:1:1: expected a list, found a map");
  CHECK(one_line_error([&] { root.require("task"); }) == R"(f.yaml:1:1: missing key "task")");
  CHECK(one_line_error([&] { root["task"].text(); }) == R"(f.yaml:1:1: missing key "task" (it takes a string))");
  CHECK(one_line_error([&] { root.require("flags"); }) ==
        R"(f.yaml:2:1: missing key "flags" (is "flag" a misspelling of it?))");
}

TEST_CASE("a value from no file is named by its path") {
  const Node body(*parse_json(R"({"args": {"to": [2, "a + b"]}})"), "body");
  CHECK(one_line_error([&] { body["args"]["to"].items()[0].boolean(); }) ==
        "body.args.to[0]: expected true or false, found 2");
  CHECK(one_line_error([&] { body["args"].require("text"); }) == R"(body.args: missing key "text")");
  CHECK("\n" + render(body["args"]["to"].items()[1].diagnostic_within(4, 1, "m")) == R"(
error: m
 --> body.args.to[1]
  |
  | a + b
  |     ^
)");
}

TEST_CASE("a channel name that became a comment is explained") {
  CHECK(rendered_error([] { yaml("channel: #incidents\n")["channel"].text(); }) == R"(
error: expected a string, found nothing
 --> f.yaml:1:9
  |
1 | channel: #incidents
  |         ^
  = # starts a comment: put the value in quotes to keep #incidents
)");
  CHECK_THROWS_AS(yaml("channels: #incidents\n")["channels"].one_or_more(), InvalidInput);
}

TEST_CASE("a value that a comment cuts short draws one warning") {
  const Node root =
      yaml("task: &t Post in #incidents now\nok: a # note\nquoted: 'a' #b\nurl: a#b\nto:\n- #ops\n- *t\n");
  CHECK(root["task"].is_cut_by_comment());
  for (const char* key : {"ok", "quoted", "url", "gone"}) CHECK_FALSE(root[key].is_cut_by_comment());
  const auto warnings = root.warnings();
  REQUIRE(warnings.size() == 2);
  CHECK("\n" + render(warnings[0]) == R"(
warning: "#incidents" and what follows it are a comment, not part of the value
 --> f.yaml:1:18
  |
1 | task: &t Post in #incidents now
  |                  ^^^^^^^^^^
  = put the whole value in quotes, or add a space after the # if it is a comment
)");
  CHECK(to_string(warnings[1].location) == "f.yaml:6:3");
}

TEST_CASE("a place within a string is found through quoting, folding and indentation") {
  CHECK(place_of("bad", "k: é && bad") == "f.yaml:1:9+3");
  CHECK(place_of("bad", "k: &a !!str bad") == "f.yaml:1:13+3");
  CHECK(place_of("bad", "k: a &&\n    bad") == "f.yaml:2:5+3");
  CHECK(place_of("bad", "k: '''a'' + bad'") == "f.yaml:1:13+3");
  CHECK(place_of("\"b\"", R"(k: "\u00e9\n\x20\\ \"b\" c")") == "f.yaml:1:20+5");
  CHECK(place_of("bad", "k: \"a\\\n  bad\"") == "f.yaml:2:3+3");
  CHECK(place_of("bad", "k: | # bad\r\n  bad &&\r\n\r\n    bad\r\n") == "f.yaml:4:5+3");
  CHECK(place_of("b c", "k: >-\n  a b\n  c\n") == "f.yaml:2:5+1");
  CHECK(place_of("", "k: |\n  a +\nnext: 1\n") == "f.yaml:2:6+1");
}

TEST_CASE("an overlay merges maps, and every part keeps its place") {
  const Node merged =
      overlay(overlay(parse_yaml_document("a: {x: 1, y: 2}\nlist: [1, 2]\ngone: 1\nkept: [k]", "base.yaml"),
                      yaml("list: [3]\na: {y: 3, z: 4}\ngone: null\nempty:")),
              Node(*parse_json(R"({"a": {"w": [5]}})"), "body"));
  CHECK(to_json(merged.value()) == R"({"a":{"x":1,"y":3,"z":4,"w":[5]},"list":[3],"kept":["k"],"empty":null})");
  CHECK(to_string(merged["a"]["x"].location()) == "base.yaml:1:8");
  CHECK(to_string(merged["kept"].items()[0].location()) == "base.yaml:4:8");
  CHECK(to_string(merged["a"]["y"].key().location()) == "f.yaml:2:5");
  CHECK(to_string(merged["a"]["w"].items()[0].location()) == "body.a.w[0]");
  CHECK(overlay(merged, Node()).value() == merged.value());
  CHECK(overlay(Node(), merged).value() == merged.value());
}

TEST_CASE_FIXTURE(ScratchFolder, "a file is read by its name's ending, up to a size") {
  write_file(folder / "a.yml", "{a: 1}");
  write_file(folder / "a.JSON", "{a: 1}");
  CHECK(load_document(folder / "a.yml")["a"].text() == "1");
  CHECK(one_line_error([&] { load_document(folder / "a.JSON"); }).find("invalid JSON") != std::string::npos);
  std::filesystem::resize_file(folder / "a.yml", max_document_bytes + 1);
  CHECK(one_line_error([&] { load_document(folder / "a.yml"); }).ends_with("a.yml: it is larger than 64 MiB"));
}

TEST_CASE("only version 1 is read") {
  CHECK_NOTHROW(require_version_1(yaml("version: 1")));
  CHECK_NOTHROW(require_version_1(yaml("version: '1'")));
  CHECK_NOTHROW(require_version_1(yaml("name: a")));
  CHECK(one_line_error([] { require_version_1(yaml("version: 2")); }) ==
        "f.yaml:1:10: unsupported version 2 (this release of Sandlot reads version 1)");
}
