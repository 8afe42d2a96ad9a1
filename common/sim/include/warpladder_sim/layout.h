// The types of the values in a trace.
//
// A layout has a letter for each byte, which gives the type of the number that the byte lies in. It
// repeats as often as is needed. python/warpladder/_sim/hooks/layouts.py has the letters.
#pragma once

#include <cstddef>
#include <type_traits>

extern "C" {
/// Of the next access, if that is to or from one of these addresses.
void warpladder_sim_next_layout(const void* to, const void* from, const char* layout);
/// The bits of this local value are about to travel as an integer.
void warpladder_sim_reinterpret(const void* value, std::size_t bytes, const char* layout);
}

namespace warpladder_sim {

/// Null where it is not known.
template <typename T, bool = std::is_integral_v<T>>
inline constexpr const char* kLayout = nullptr;
template <typename T>
inline constexpr const char* kLayout<T, true> =
    sizeof(T) == 1   ? (std::is_signed_v<T> ? "c" : "C")
    : sizeof(T) == 2 ? (std::is_signed_v<T> ? "s" : "S")
    : sizeof(T) == 4 ? (std::is_signed_v<T> ? "i" : "I")
                     : (std::is_signed_v<T> ? "l" : "L");
template <>
inline constexpr const char* kLayout<float> = "f";
template <>
inline constexpr const char* kLayout<double> = "d";

template <typename T>
inline constexpr const char* kLayoutBehind = nullptr;
template <typename T>
inline constexpr const char* kLayoutBehind<T*> = kLayout<std::remove_cv_t<T>>;

/// A replay marks the stores to this byte, and keeps a block that makes one.
void follow(const void* address);

}  // namespace warpladder_sim
