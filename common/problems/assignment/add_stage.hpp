// Joins the `solve` that was defined before it to the checker. Its cases come from Python.
#pragma once

#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>

#include "inputs/element_types.hpp"

namespace ladder::assignment {

/// An argument, in each of the forms that a parameter may want.
struct Word {
  void* pointer = nullptr;
  long long whole = 0;
  double real = 0;

  template <typename T>
  [[nodiscard]] T as() const {
    if constexpr (std::is_pointer_v<T>) {
      return reinterpret_cast<T>(pointer);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      return static_cast<T>(whole);
    } else if constexpr (std::is_floating_point_v<T> || kIsHalf<T>) {
      return static_cast<T>(static_cast<Native<T>>(real));
    } else {
      return T{};  // its signature is refused, so it is never called
    }
  }
};

/// Such as "f32*" or "i32". "?" is a type that NumPy has no name for.
template <typename T>
std::string kind_of() {
  if constexpr (std::is_pointer_v<T>) {
    return kind_of<std::remove_cv_t<std::remove_pointer_t<T>>>() + "*";
  } else if constexpr (std::is_same_v<T, bool>) {
    return "bool";
  } else if constexpr (std::is_same_v<T, char>) {
    return "char";
  } else if constexpr (std::is_arithmetic_v<T> || kIsHalf<T>) {
    return type_name<T>();
  } else {
    return "?";
  }
}

using Call = void (*)(const Word*);

bool add_solve(const char* name, Call call, const std::string& signature);

template <typename Result, typename... Parameters, std::size_t... Places>
void call_with(Result (*function)(Parameters...), [[maybe_unused]] const Word* words,
               std::index_sequence<Places...> /*places*/) {
  function(words[Places].template as<std::decay_t<Parameters>>()...);
}

template <auto Solve, typename Result, typename... Parameters>
bool add(const char* name, Result (* /*solve*/)(Parameters...)) {
  const Call call = [](const Word* words) {
    call_with(Solve, words, std::index_sequence_for<Parameters...>{});
  };
  return add_solve(name, call, ((kind_of<std::decay_t<Parameters>>() + " ") + ... + std::string()));
}

}  // namespace ladder::assignment

#define LADDER_ADD_STAGE(name, cap, cap_reason)                          \
  namespace {                                                            \
  const bool kAdded = ladder::assignment::add<&::solve>(name, &::solve); \
  }
