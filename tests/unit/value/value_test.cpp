#include "value/value.hpp"

#include <cmath>
#include <limits>

#include "support.hpp"

using namespace sandlot;

TEST_CASE("numbers keep their text and compare by exact value") {
  const auto number = Value::from_number_text;
  CHECK(number("19.90").number_text() == "19.90");
  CHECK(number("19.90") == number("1.99e1"));
  CHECK(number("1e3") == Value(1000));
  CHECK(number("-0") == Value(0));
  CHECK(number("0.1") != number("0.10000000000000001"));
  CHECK(number("-1.5") != number("1.5"));
  CHECK(std::isinf(number("1e999").number()));
  CHECK(number("1e-999").number() == 0);
  CHECK(Value::from_double(3).number_text() == "3.0");
  CHECK(Value::from_double(std::nan("")).is_null());
}

TEST_CASE("long ids stay intact") {
  CHECK(Value::from_number_text("9007199254740993").integer() == 9007199254740993);
  CHECK(Value(std::numeric_limits<std::uint64_t>::max()).number_text() == "18446744073709551615");
  const Value id = Value::from_number_text("123456789012345678901234567890");
  CHECK_FALSE(id.is_integer());
  CHECK(id != Value::from_number_text("123456789012345678901234567891"));
}

TEST_CASE("strings of every length around the inline limit outlive their original") {
  for (std::size_t length = 0; length < 20; ++length) {
    std::string text(length, 'x');
    if (length > 0) text.front() = '\0';
    Value original = text;
    const Value copy = original;
    original = nullptr;
    CHECK(copy.text() == text);
  }
}

TEST_CASE("objects keep their key order, and changes leave the original alone") {
  const Value object = Value::object({{"z", 1}, {"a", 2}, {"m", 3}, {"z", 4}});
  CHECK(to_json(object.with("a", true).with("b", nullptr)) == R"({"z":4,"a":true,"m":3,"b":null})");
  CHECK(to_json(object.without("z")) == R"({"a":2,"m":3})");
  CHECK(to_json(object) == R"({"z":4,"a":2,"m":3})");
}

TEST_CASE("every member is found, in small objects and large") {
  for (const int size : {1, 48, 49, 1000}) {
    std::vector<Member> members;
    for (int key = size; key > 0; --key) members.push_back({std::to_string(key), key});
    members.push_back({std::to_string(size), size});
    const Value object = Value::object(members);
    CHECK(std::cmp_equal(object.size(), size));
    CHECK(object.members().front().value == Value(size));
    for (int key = 1; key <= size; ++key) CHECK(object[std::to_string(key)] == Value(key));
    CHECK(object.find("0") == nullptr);
    CHECK(object.without("1").find("1") == nullptr);
  }
}

TEST_CASE("equality ignores key order, but not list order or kind") {
  CHECK(*parse_json(R"({"a":[1,2],"b":null})") == *parse_json(R"({"b":null,"a":[1.0,2]})"));
  CHECK(*parse_json(R"({"a":null})") != *parse_json(R"({"b":null})"));
  CHECK(*parse_json("[1,2]") != *parse_json("[2,1]"));
  const std::vector<Value> distinct{nullptr, false, true, 0, 1, "", "1", Value::list(), Value::object()};
  for (const Value& left : distinct) {
    for (const Value& right : distinct) CHECK((left == right) == (&left == &right));
  }
}
