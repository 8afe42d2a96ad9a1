#include "assignment/case_file.hpp"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <stdexcept>

#include "cases/exhibit.hpp"

namespace ladder::assignment {
namespace {

template <typename T>
T value_at(const std::byte* bytes) {
  T value;
  std::memcpy(static_cast<void*>(&value), bytes, sizeof(T));
  return value;
}

template <typename T>
std::pair<std::string, Element> element_of() {
  const auto number = [](const std::byte* at) {
    return static_cast<double>(static_cast<Native<T>>(value_at<T>(at)));
  };
  const auto json = [](const std::byte* at) {
    if constexpr (std::is_integral_v<T>) {
      return std::to_string(value_at<T>(at));
    } else {
      return json_number(static_cast<Native<T>>(value_at<T>(at)));
    }
  };
  return {type_name<T>(), {sizeof(T), !std::is_integral_v<T>, number, json}};
}

Element element_named(const std::string& type) {
  static const std::map<std::string, Element> all{
      element_of<float>(),         element_of<double>(),        element_of<__half>(),
      element_of<__nv_bfloat16>(), element_of<std::int8_t>(),   element_of<std::uint8_t>(),
      element_of<std::int16_t>(),  element_of<std::uint16_t>(), element_of<std::int32_t>(),
      element_of<std::uint32_t>(), element_of<std::int64_t>(),  element_of<std::uint64_t>()};
  return all.at(type == "bool" ? "u8" : type);
}

Argument read_argument(std::istream& file) {
  Argument one;
  char role = 0;
  file >> one.name >> role >> one.type;
  one.role = static_cast<Role>(role);
  if (one.role == Role::kNumber) {
    std::string real;  // operator>> reads neither "nan" nor "inf"
    file >> one.word.whole >> real;
    one.word.real = std::strtod(real.c_str(), nullptr);
    return one;
  }
  std::size_t sides = 0;
  file >> one.relative_tolerance >> one.absolute_tolerance >> sides;
  one.shape.resize(sides);
  for (std::size_t& side : one.shape) file >> side;
  one.element = element_named(one.type);
  return one;
}

std::vector<std::byte> read_bytes(std::istream& file, std::size_t count) {
  std::vector<std::byte> bytes(count);
  file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(count));
  return bytes;
}

}  // namespace

bool Argument::agrees(const std::byte* got, std::size_t index) const {
  const std::byte* expected = right().data() + index * element.bytes;
  if (std::memcmp(got, expected, element.bytes) == 0) return true;
  if (!element.is_float || role == Role::kInput) return false;
  const double value = element.number(got);
  const double wanted = element.number(expected);
  if (std::isnan(wanted)) {
    return std::isnan(value) &&
           std::memcmp(got, &before[index * element.bytes], element.bytes) != 0;
  }
  return std::isfinite(wanted) &&
         std::abs(value - wanted) <= absolute_tolerance + relative_tolerance * std::abs(wanted);
}

CaseFile read_case(const std::string& path, bool with_values) {
  std::ifstream file(path, std::ios::binary);
  CaseFile made;
  std::size_t count = 0;
  file >> made.bytes_read >> made.bytes_written >> count;
  while (made.arguments.size() < count) made.arguments.push_back(read_argument(file));
  file.ignore();
  for (Argument& one : made.arguments) {
    if (!with_values || one.role == Role::kNumber || one.role == Role::kScratch) continue;
    one.before = read_bytes(file, one.bytes());
    if (one.role != Role::kInput) one.after = read_bytes(file, one.bytes());
  }
  if (!file) throw std::runtime_error("the case's file is cut short");
  return made;
}

}  // namespace ladder::assignment
