// What `check` prints of a wrong result: the inputs, and each output beside the right one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "cases/array_verdict.hpp"

namespace ladder {

/// A number as JSON, in the fewest digits that tell it from its type's other values.
std::string json_number(float value);
std::string json_number(double value);

/// Null for a value that still holds the poison.
template <typename T>
std::string json_value(const T& value) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(&value);
  if constexpr (std::is_same_v<T, bool>) {
    return *bytes > 1 ? "null" : *bytes == 1 ? "true" : "false";
  } else {
    if (std::count(bytes, bytes + sizeof(T), kPoison<T>) == sizeof(T)) return "null";
    if constexpr (std::is_integral_v<T>) {
      return std::to_string(value);
    } else {
      return json_number(static_cast<Native<T>>(value));
    }
  }
}

class Exhibit {
 public:
  /// Nothing for one number; or a count; or rows and columns.
  using Shape = std::vector<std::size_t>;

  struct Array {
    std::string name;
    std::string type;
    Shape shape;
    std::function<std::string(std::size_t)> value;
    /// These four are only for an output.
    std::function<std::string(std::size_t)> right = nullptr;
    std::vector<bool> wrong = {};
    const void* on_device = nullptr;
    std::size_t element_bytes = 0;

    /// What the places of a flat array are called.
    std::string counted_by = "index";
    /// Of a large input, the element to show with its neighbours. By default that is where the
    /// first wrong element of an output lies, or else both ends are shown.
    std::optional<std::size_t> focus = std::nullopt;
    /// Leaves out the elements that are zero, and should be.
    bool skips_zeros = false;

    [[nodiscard]] std::optional<std::size_t> first_wrong() const;
  };

  /// For an array whose type is not known until the program runs.
  void add(Array array) { arrays_.push_back(std::move(array)); }

  template <typename T>
  Array& input(const std::string& name, std::vector<T> values, const Shape& shape) {
    const auto value = [values = std::move(values)](std::size_t at) {
      if constexpr (std::is_integral_v<T>) {
        return std::to_string(values[at]);
      } else {
        return json_number(static_cast<Native<T>>(values[at]));
      }
    };
    return arrays_.emplace_back(Array{name, type_name<T>(), shape, value});
  }

  template <typename T>
  Array& input(const std::string& name, const T* on_device, const Shape& shape) {
    return input(name, downloaded(on_device, count_of(shape)), shape);
  }

  template <typename T>
  void parameter(const std::string& name, T value) {
    input(name, std::vector<T>{value}, {});
  }

  /// `agree(got, expected)` must be the rule by which the result is judged.
  template <typename Got, typename Expected, typename Agree = Equal>
  Array& output(const std::string& name, const Got* on_device, const Expected* expected,
                const Shape& shape, Agree agree = {}) {
    const std::size_t count = count_of(shape);
    const std::shared_ptr<Got[]> got(new Got[count]);
    const std::shared_ptr<Got[]> right(new Got[count]);
    download(got.get(), on_device, count);
    std::vector<bool> wrong(count);
    for (std::size_t at = 0; at < count; ++at) {
      right[at] = static_cast<Got>(expected[at]);
      wrong[at] = !agree(got[at], expected[at]);
    }
    return arrays_.emplace_back(Array{name, std::is_same_v<Got, bool> ? "bool" : type_name<Got>(),
                                      shape, [got](std::size_t at) { return json_value(got[at]); },
                                      [right](std::size_t at) { return json_value(right[at]); },
                                      std::move(wrong), on_device, sizeof(Got)});
  }

  /// docs/course/exercises.md describes it.
  [[nodiscard]] std::string json() const;

  /// Counts through the elements of all the outputs.
  [[nodiscard]] std::optional<std::size_t> first_wrong_place() const;
  /// On the device. Null if the outputs have no such place.
  [[nodiscard]] const void* address_of(std::size_t place) const;

  template <typename T>
  static std::vector<T> downloaded(const T* on_device, std::size_t count) {
    std::vector<T> values(count);
    download(values.data(), on_device, count);
    return values;
  }

 private:
  static std::size_t count_of(const Shape& shape);

  std::deque<Array> arrays_;
};

}  // namespace ladder
