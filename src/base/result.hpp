#pragma once

#include <string>
#include <utility>
#include <variant>

namespace sandlot {

/// Why something could not be done, in words fit for the user.
struct Error {
  std::string message;
};

/// A value, or the expected failure that took its place.
template <typename T, typename E = Error>
class [[nodiscard]] Result {
 public:
  Result(T value) : outcome_(std::in_place_index<0>, std::move(value)) {}
  Result(E error) : outcome_(std::in_place_index<1>, std::move(error)) {}

  explicit operator bool() const { return outcome_.index() == 0; }

  const T& operator*() const& { return std::get<0>(outcome_); }
  T& operator*() & { return std::get<0>(outcome_); }
  T operator*() && { return std::get<0>(std::move(outcome_)); }
  const T* operator->() const { return &std::get<0>(outcome_); }
  T* operator->() { return &std::get<0>(outcome_); }
  T value_or(const T& fallback) const { return *this ? **this : fallback; }

  const E& error() const { return std::get<1>(outcome_); }

 private:
  std::variant<T, E> outcome_;
};

}  // namespace sandlot
