#include "base/spellings.hpp"

#include <initializer_list>
#include <utility>

#include "property.hpp"

using namespace sandlot;
using namespace sandlot::spellings;
using namespace std::chrono_literals;
using Pairs = std::initializer_list<std::pair<std::string, std::string>>;

TEST_CASE("spellings of durations") {
  for (const std::string text : {"90m", "1h 30m", "1 hour and 30 minutes", "1 Hour, 30 Mins", "1,5h", "1.500 h",
                                 "PT1H30M", "1H30M", "01:30:00", "5400S", "P0DT90M"}) {
    CHECK_MESSAGE(read_duration(text).value_or(0s) == 90min, text);
  }
  for (const std::string text : {"", "5", "s", "p", "-1s", "1h30", "1:30", "1M", "P1M", "1y", "1,500s", "1..5s",
                                 "1:2:x", "1 fortnight", "99999999999999999999 s"}) {
    CHECK_MESSAGE(!read_duration(text), text);
  }
}

TEST_CASE("spellings of numbers") {
  for (const auto& pair : Pairs{{"007", "7"},
                                {"+.5", "0.5"},
                                {"0,125", "0.125"},
                                {"1234,567", "1234.567"},
                                {"1,234,567", "1234567"},
                                {"1.234.567,8", "1234567.8"},
                                {"12,34,567.5", "1234567.5"},
                                {"1 234", "1234"},
                                {"(1,234.50)", "-1234.50"},
                                {"5-", "-5"},
                                {"1,234E-05", "1.234e-05"}}) {
    CHECK(respell_number(pair.first).value_or("refused") == pair.second);
  }
  for (const std::string text : {"", "-", "()", ".", "1,234", "1.234", "1,2,3", "1.5.2026", "12 34", "-5-", "(-5)",
                                 "5%", "1e", "e5", "NaN", "1,234.5,6"}) {
    CHECK_MESSAGE(!respell_number(text), text);
  }
  CHECK(!respell_number("1e39999999999"));
  CHECK(respell_number("1e999999999").value_or("refused") == "1e999999999");
  CHECK(*respell_number("1,234", DecimalMark::point) == "1234");
  CHECK(*respell_number("1,234", DecimalMark::comma) == "1.234");
}

TEST_CASE("spellings of times") {
  for (const auto& pair : Pairs{{"2026/1/5", "2026-01-05"},
                                {"5.1.2026", "2026-01-05"},
                                {"5/5/2026", "2026-05-05"},
                                {"1/13/2026", "2026-01-13"},
                                {"Sept 1st, 2026", "2026-09-01"},
                                {"Mon, 05 Jan 2026 09:00:00 GMT", "2026-01-05T09:00:00Z"},
                                {"2026-01-05 12:00 am", "2026-01-05T00:00:00"},
                                {"2026-01-05 12:00\u202FPM -5", "2026-01-05T12:00:00-05:00"},
                                {"2026-01-05T09:00:00,25+0530", "2026-01-05T09:00:00.25+05:30"}}) {
    CHECK(respell_time(pair.first).value_or("refused") == pair.second);
  }
  for (const std::string text :
       {"", "1/2/2026", "13/13/2026", "1/13/26", "2026-02-30", "Jan Feb 2026", "2026-01", "2026-01-05 25:00",
        "2026-01-05 13:00 pm", "2026-01-05 9:00 EST", "2026-01-05 9", "46027"}) {
    CHECK_MESSAGE(!respell_time(text), text);
  }
  CHECK(*respell_time("1/2/2026", DayOrder::day_first) == "2026-02-01");
  CHECK(*respell_time("1/2/2026", DayOrder::month_first) == "2026-01-02");
}
