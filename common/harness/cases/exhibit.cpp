#include "cases/exhibit.hpp"

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numeric>

namespace ladder {
namespace {

using Indices = std::vector<std::size_t>;

// What fits a screen.
constexpr std::size_t kMostShownWhole = 80;
constexpr std::size_t kWindowOfALine = 16;
constexpr std::size_t kWindowRows = 6;
constexpr std::size_t kWindowColumns = 8;

template <typename T>
std::string in_fewest_digits(T value) {
  if (std::isnan(value)) return "\"nan\"";
  if (std::isinf(value)) return value > 0 ? "\"inf\"" : "\"-inf\"";
  std::array<char, 32> text{};
  // A whole number reads better in full than as 1.6777216e+07.
  if (value == std::trunc(value) && std::abs(value) < 1e15) {
    std::snprintf(text.data(), text.size(), "%.1f", static_cast<double>(value));
    return text.data();
  }
  for (int digits = 1; digits <= std::numeric_limits<T>::max_digits10; ++digits) {
    std::snprintf(text.data(), text.size(), "%.*g", digits, static_cast<double>(value));
    if (static_cast<T>(std::strtod(text.data(), nullptr)) == value) break;
  }
  return text.data();
}

template <typename Items, typename Text>
std::string json_list(const Items& items, Text text_of) {
  std::string list;
  for (const auto& item : items) list.append(list.empty() ? "" : ", ").append(text_of(item));
  return "[" + list + "]";
}

std::string json_list(const Indices& indices) {
  return json_list(indices, [](std::size_t index) { return std::to_string(index); });
}

Indices indices_below(std::size_t count) {
  Indices all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

/// `size` of them: around the focus, or with none, from both ends.
Indices window_in(Indices all, std::optional<std::size_t> focus, std::size_t size) {
  if (all.size() <= size) return all;
  const auto half = static_cast<std::ptrdiff_t>(size / 2);
  if (!focus) {
    all.erase(all.begin() + half, all.end() - half);
    return all;
  }
  const auto middle = std::clamp(std::lower_bound(all.begin(), all.end(), *focus),
                                 all.begin() + half, all.end() - half);
  return {middle - half, middle + half};
}

/// A flat array is one row.
Matrix matrix_in(const Exhibit::Shape& shape) {
  return {shape.size() == 2 ? shape.front() : 1, shape.empty() ? 1 : shape.back()};
}

/// Its index along each axis.
Indices place_of(std::size_t element, const Exhibit::Shape& shape) {
  if (shape.size() < 2) return Indices(shape.size(), element);
  return {element / shape.back(), element % shape.back()};
}

/// The rows and the columns to show. `guide` is the first output that is a wrong array, if any is.
std::pair<Indices, Indices> shown_part(const Exhibit::Array& array, const Exhibit::Array* guide) {
  const Matrix matrix = matrix_in(array.shape);
  const Indices rows = indices_below(matrix.rows);
  Indices columns = indices_below(matrix.columns);
  if (array.skips_zeros) {
    const auto is_zero = [&](std::size_t at) { return !array.wrong[at] && array.value(at) == "0"; };
    columns.erase(std::remove_if(columns.begin(), columns.end(), is_zero), columns.end());
  }
  if (rows.size() * columns.size() <= kMostShownWhole) return {rows, columns};

  std::optional<std::size_t> focus = array.focus ? array.focus : array.first_wrong();
  const Exhibit::Array& lead = focus || guide == nullptr ? array : *guide;
  if (!focus) focus = lead.first_wrong();
  std::optional<std::size_t> row;
  std::optional<std::size_t> column;
  if (const Matrix led = matrix_in(lead.shape); focus) {
    if (led.rows == matrix.rows) row = *focus / led.columns;
    if (led.columns == matrix.columns) column = *focus % led.columns;
  }
  const bool is_a_line = matrix.rows == 1 || matrix.columns == 1;
  return {window_in(rows, row, is_a_line ? kWindowOfALine : kWindowRows),
          window_in(columns, column, is_a_line ? kWindowOfALine : kWindowColumns)};
}

std::string json_of(const Exhibit::Array& array, const Exhibit::Array* guide) {
  const std::pair<Indices, Indices> part = shown_part(array, guide);
  const auto table = [&](const auto& text_at) {
    return json_list(part.first, [&](std::size_t row) {
      const std::size_t first = row * matrix_in(array.shape).columns;
      return json_list(part.second, [&](std::size_t column) { return text_at(first + column); });
    });
  };
  std::string json;
  const auto put = [&](const char* key, const std::string& value) {
    json += (json.empty() ? "{\"" : ", \"") + std::string(key) + "\": " + value;
  };
  put("name", '"' + array.name + '"');
  put("type", '"' + array.type + '"');
  put("shape", json_list(array.shape));
  put("counted_by", '"' + array.counted_by + '"');
  put("rows", json_list(part.first));
  put("columns", json_list(part.second));
  put("values", table(array.value));
  if (array.right) {
    const std::optional<std::size_t> first = array.first_wrong();
    put("expected", table(array.right));
    put("wrong", table([&](std::size_t at) { return array.wrong[at] ? "true" : "false"; }));
    put("wrong_count", std::to_string(std::count(array.wrong.begin(), array.wrong.end(), true)));
    put("first_wrong", first ? json_list(place_of(*first, array.shape)) : "null");
  }
  return json + "}";
}

}  // namespace

std::string json_number(float value) { return in_fewest_digits(value); }
std::string json_number(double value) { return in_fewest_digits(value); }

std::optional<std::size_t> Exhibit::Array::first_wrong() const {
  const auto found = std::find(wrong.begin(), wrong.end(), true);
  if (found == wrong.end()) return std::nullopt;
  return found - wrong.begin();
}

std::size_t Exhibit::count_of(const Shape& shape) {
  return matrix_in(shape).rows * matrix_in(shape).columns;
}

std::string Exhibit::json() const {
  std::vector<const Array*> inputs;
  std::vector<const Array*> outputs;
  const Array* guide = nullptr;
  for (const Array& array : arrays_) {
    (array.right ? outputs : inputs).push_back(&array);
    if (guide == nullptr && !array.shape.empty() && array.first_wrong()) guide = &array;
  }
  const auto text_of = [&](const Array* array) { return json_of(*array, guide); };
  return "{\"inputs\": " + json_list(inputs, text_of) +
         ", \"outputs\": " + json_list(outputs, text_of) + "}";
}

std::optional<std::size_t> Exhibit::first_wrong_place() const {
  std::size_t before = 0;
  for (const Array& array : arrays_) {
    if (const std::optional<std::size_t> first = array.first_wrong()) return before + *first;
    before += array.wrong.size();
  }
  return std::nullopt;
}

const void* Exhibit::address_of(std::size_t place) const {
  for (const Array& array : arrays_) {
    if (place < array.wrong.size()) {
      return static_cast<const char*>(array.on_device) + place * array.element_bytes;
    }
    place -= array.wrong.size();
  }
  return nullptr;
}

}  // namespace ladder
