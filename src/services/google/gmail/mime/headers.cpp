#include "services/google/gmail/mime/headers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <utility>

#include "base/encoding.hpp"
#include "base/percent.hpp"
#include "base/scan.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/google/core/addresses.hpp"
#include "services/google/gmail/mime/charsets.hpp"

namespace sandlot::google::mime {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::size_t max_plain_length = 900;
constexpr auto months = std::to_array<std::string_view>(
    {"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"});

struct Word {
  std::string charset;
  std::string bytes;
  std::size_t length = 0;  ///< As it is written
};

/// The encoded word with which the text starts, if it does.
std::optional<Word> leading_word(std::string_view text) {
  const std::size_t mark = text.find('?', 2);
  if (mark == none || mark + 2 >= text.size() || text[mark + 2] != '?') return {};
  const std::size_t end = text.find('?', mark + 3);
  const std::string_view charset = text.substr(2, mark - 2);
  if (end == none || !text.substr(end).starts_with("?=") || charset.find(' ') != none) return {};
  std::string_view content = text.substr(mark + 3, end - mark - 3);
  std::optional<std::string> bytes;
  if (text[mark + 1] == 'B' || text[mark + 1] == 'b') {
    while (content.ends_with('=')) content.remove_suffix(1);
    bytes = from_base64(content);
  } else if (text[mark + 1] == 'Q' || text[mark + 1] == 'q') {
    bytes = decode_escapes(replace_all(content, "_", " "));
  }
  if (!bytes) return {};
  return Word{to_lower(charset.substr(0, charset.find('*'))), std::move(*bytes), end + 2};
}

bool is_plain(std::string_view text) {
  return text.size() <= max_plain_length && text.find("=?") == none && trim(text) == text &&
         std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; });
}

std::string in_quotes(std::string_view text) {
  return fmt::format("\"{}\"", replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\""));
}

/// What follows an opening quote or parenthesis, up to its match. Nothing if there is none.
std::optional<std::string> take_enclosed(std::string_view& rest, char open, char close) {
  std::string content;
  for (int depth = 1; !rest.empty();) {
    const bool is_escaped = rest.size() > 1 && scan::take(rest, "\\");
    const char byte = rest.front();
    rest.remove_prefix(1);
    if (!is_escaped && byte == close && --depth == 0) return content;
    if (!is_escaped && byte == open) ++depth;
    content += byte;
  }
  return {};
}

class AddressReader {
 public:
  explicit AddressReader(std::string_view value) : rest_(value) {}

  Addresses read() && {
    while (!rest_.empty()) step();
    end_address();
    return std::move(found_);
  }

 private:
  void step() {
    const char byte = rest_.front();
    rest_.remove_prefix(1);
    std::string& target = in_brackets_ ? *bracketed_ : phrase_;
    if (byte == '"' || byte == '(') {
      const auto content = take_enclosed(rest_, byte, byte == '"' ? '"' : ')');
      found_.is_sound = found_.is_sound && content;
      if (byte == '"') target += content.value_or("");
    } else if (in_brackets_) {
      in_brackets_ = byte != '>';
      if (in_brackets_) target += byte;
    } else if (byte == ',' || byte == ';') {
      end_address();
    } else if (bracketed_) {
      found_.is_sound = found_.is_sound && (byte == ' ' || byte == '\t');
    } else if (byte == '<') {
      bracketed_.emplace();
      in_brackets_ = true;
    } else if (byte == ':' && rest_.find(';') != none) {
      phrase_.clear();  // It was a group's name.
    } else {
      phrase_ += byte;
    }
  }

  void end_address() {
    const std::string email = to_lower(trim(bracketed_ ? *bracketed_ : phrase_));
    if (is_address(email) && !in_brackets_) {
      found_.list.push_back({bracketed_ ? decode_words(trim(phrase_)) : "", email});
    } else if (bracketed_ || !email.empty()) {
      found_.is_sound = false;
    }
    phrase_.clear();
    bracketed_.reset();
  }

  std::string_view rest_;
  Addresses found_;
  std::string phrase_;
  std::optional<std::string> bracketed_;
  bool in_brackets_ = false;
};

struct Piece {
  std::string text;
  bool is_encoded = false;
};

std::string join_pieces(const std::map<std::int64_t, Piece>& pieces) {
  std::string charset;
  std::string bytes;
  for (const auto& [number, piece] : pieces) {
    std::string_view text = piece.text;
    if (piece.is_encoded && number == 0 && std::ranges::count(text, '\'') >= 2) {
      charset = text.substr(0, text.find('\''));
      text.remove_prefix(text.find('\'', charset.size() + 1) + 1);
    }
    bytes += piece.is_encoded ? percent_decode(text) : std::string(text);
  }
  return to_utf8(bytes, charset);
}

/// "+01:00" for "+0100" or a zone's old name. UTC for any other.
std::string offset_of(std::string_view zone) {
  if (zone.size() == 5 && (zone[0] == '+' || zone[0] == '-')) {
    return fmt::format("{}:{}", zone.substr(0, 3), zone.substr(3));
  }
  if (!is_listed(zone, "EST EDT CST CDT MST MDT PST PDT")) return "Z";
  return fmt::format("-{:02}:00", std::string_view("ECMP").find(zone[0]) + (zone[1] == 'D' ? 4 : 5));
}

}  // namespace

std::string decode_escapes(std::string_view text) {
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto escaped = text[at] == '=' && at + 2 < text.size() ? from_hex(text.substr(at + 1, 2)) : std::nullopt;
    bytes += escaped ? escaped->front() : text[at];
    if (escaped) at += 2;
  }
  return bytes;
}

std::string decode_words(std::string_view value) {
  std::string text;
  // Neighbours in one charset are decoded together, as a character may be split between them.
  std::optional<Word> run;
  const auto end_run = [&] {
    if (run) text += to_utf8(run->bytes, run->charset);
    run.reset();
  };
  std::size_t done = 0;
  for (std::size_t at = value.find("=?"); at != none; at = value.find("=?", std::max(at + 2, done))) {
    auto word = leading_word(value.substr(at));
    if (!word) continue;
    const std::string_view between = value.substr(done, at - done);
    const bool follows = run && trim(between).empty();
    done = at + word->length;
    if (follows && run->charset == word->charset) {
      run->bytes += word->bytes;
      continue;
    }
    end_run();
    if (!follows) text += to_utf8(between, "");
    run = std::move(word);
  }
  end_run();
  return text + to_utf8(value.substr(done), "");
}

std::string encode_words(std::string_view text) {
  constexpr std::size_t word_bytes = 39;
  if (is_plain(text)) return std::string(text);
  std::vector<std::string> words;
  while (!text.empty()) {
    std::size_t end = 0;
    while (end < text.size() && end < word_bytes) utf8::decode(text, end);
    words.push_back(fmt::format("=?UTF-8?B?{}?=", to_base64(text.substr(0, end))));
    text.remove_prefix(end);
  }
  return join(words, "\r\n ");
}

Addresses read_addresses(std::string_view value) { return AddressReader(value).read(); }

std::string write_addresses(const std::vector<Address>& addresses) {
  std::vector<std::string> all;
  for (const auto& [name, email] : addresses) {
    const bool is_bare = name.find_first_of("()<>[]:;@\\,.\"") == none;
    const std::string phrase = is_plain(name) && !is_bare ? in_quotes(name) : encode_words(name);
    all.push_back(name.empty() ? email : fmt::format("{} <{}>", phrase, email));
  }
  return join(all, ",\r\n ");
}

Parameters read_parameters(std::string_view value) {
  Parameters parameters;
  std::map<std::string, std::map<std::int64_t, Piece>> extended;
  for (std::size_t at = value.find(';'); at != none; at = value.find(';')) {
    value.remove_prefix(at + 1);
    const std::size_t sign = value.find_first_of("=;");
    if (sign == none || value[sign] == ';') continue;
    const std::string name = to_lower(trim(value.substr(0, sign)));
    value = trim(value.substr(sign + 1));
    std::string text(trim(value.substr(0, value.find(';'))));
    if (scan::take(value, "\"")) text = take_enclosed(value, '"', '"').value_or(text.substr(1));
    if (const auto words = split(name, '*'); words.size() > 1) {
      extended[std::string(words[0])][parse_decimal(words[1]).value_or(0)] = {std::move(text), name.ends_with('*')};
    } else {
      // No standard allows encoded words in a file's name, but many mail programs write them.
      parameters.emplace(name, name == "boundary" ? text : decode_words(text));
    }
  }
  for (const auto& [name, pieces] : extended) parameters[name] = join_pieces(pieces);
  return parameters;
}

std::string write_parameter(std::string_view name, std::string_view text) {
  if (is_plain(text)) return fmt::format("; {}={}", name, in_quotes(text));
  std::string written;
  for (int number = 0; !text.empty(); ++number) {
    const std::string_view piece = utf8::prefix(text, 16);
    written += fmt::format(";\r\n {}*{}*={}{}", name, number, number == 0 ? "UTF-8''" : "", percent_encode(piece));
    text.remove_prefix(piece.size());
  }
  return written;
}

std::vector<std::string> read_message_ids(std::string_view value) {
  std::vector<std::string> ids;
  for (std::size_t open = value.find('<'); open != none; open = value.find('<', open + 1)) {
    const std::size_t close = value.find_first_of("<>\r\n", open + 1);
    if (close != none && value[close] == '>') ids.emplace_back(value.substr(open, close - open + 1));
  }
  return ids;
}

std::optional<Time> read_date(std::string_view value) {
  auto words = split(value.substr(value.substr(0, 10).find(',') + 1), ' ');
  std::erase(words, "");
  if (words.size() < 4) return {};
  const auto* month = std::ranges::find_if(months, [&](auto name) { return equals_ignoring_case(name, words[1]); });
  std::int64_t year = parse_decimal(words[2]).value_or(-1);
  if (month == months.end() || year < 0) return {};
  if (year < 100) year += year < 50 ? 2000 : 1900;
  return parse_time(fmt::format("{:04}-{:02}-{:0>2}T{:0>5}{}{}", year, month - months.begin() + 1, words[0], words[3],
                                words[3].size() <= 5 ? ":00" : "", offset_of(words.size() > 4 ? words[4] : "")));
}

std::string write_date(Time time) {
  constexpr auto days = std::to_array<std::string_view>({"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"});
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date(day);
  return fmt::format("{}, {} {} {} {} +0000", days.at(std::chrono::weekday(day).c_encoding()),
                     static_cast<unsigned>(date.day()), months.at(static_cast<unsigned>(date.month()) - 1),
                     static_cast<int>(date.year()), format_time(time).substr(11, 8));
}

}  // namespace sandlot::google::mime
