#include "source/symbols.hpp"

#include <cxxabi.h>
#include <link.h>

#include <cstdlib>
#include <filesystem>
#include <memory>
#include <unordered_map>

#include "source/libbacktrace.hpp"

namespace warpladder_sim {
namespace {

void ignore_error(void* /*data*/, const char* /*message*/, int /*number*/) {}

thread_local bool hides_libraries = false;

/// Kernels are in the program itself. libbacktrace would read every shared library too, and where
/// libc's debug symbols are installed, unpacking those takes longer than most kernels do.
BacktraceState* read_program() {
  BacktraceState* state = backtrace_create_state(nullptr, 0, ignore_error, nullptr);
  const auto ignore = [](void*, std::uintptr_t, const char*, std::uintptr_t, std::uintptr_t) {};
  hides_libraries = true;
  backtrace_syminfo(state, 0, ignore, ignore_error, nullptr);  // the first question reads the files
  hides_libraries = false;
  return state;
}

BacktraceState* debug_information() {
  static BacktraceState* const state = read_program();
  return state;
}

bool is_system(const Location& location) {
  return location.file.empty() || location.file.rfind(WARPLADDER_SIM_SOURCES, 0) == 0 ||
         location.file.rfind("/usr/include/", 0) == 0 ||
         location.file.find("/include/c++/") != std::string::npos;
}

const Location& line_of(std::uint32_t address) {
  static auto& known = *new std::unordered_map<std::uint32_t, Location>;
  const auto [entry, is_new] = known.try_emplace(address);
  const auto store = [](void* data, std::uintptr_t, const char* file, int line, const char*) {
    if (file == nullptr) return 0;
    Location& location = *static_cast<Location*>(data);
    location = {std::filesystem::path(file).lexically_normal(), line};
    return is_system(location) ? 0 : 1;  // 0 asks for the caller, if this was inlined
  };
  // One byte back from a return address is inside the call, and so on its line.
  if (is_new)
    backtrace_pcinfo(debug_information(), address - 1, store, ignore_error, &entry->second);
  return entry->second;
}

std::string demangle(const char* symbol) {
  const std::unique_ptr<char, void (*)(void*)> demangled(
      symbol[0] == '_' ? abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr) : nullptr,
      std::free);
  return demangled ? demangled.get() : symbol;
}

/// `void space::kernel<4, pair<int>>(int*)` gives `kernel<4, pair<int>>`.
std::string function_name(const std::string& declaration) {
  std::size_t end = declaration.size();
  std::size_t start = end;
  for (int depth = 0; start > 0; --start) {
    const char letter = declaration[start - 1];
    if (depth == 0 && (letter == ' ' || letter == ':')) break;
    if (letter == ')' || letter == '>') ++depth;
    if (letter == '(' || letter == '<') --depth;
    if (letter == '(' && depth == 0) end = start - 1;
  }
  constexpr std::size_t kLongest = 48;
  const std::string name = declaration.substr(start, end - start);
  const std::size_t arguments = name.find('<');
  const bool is_long = name.size() > kLongest && arguments != std::string::npos;
  return is_long ? name.substr(0, arguments) + "<...>" : name;
}

std::string plain_name(const char* symbol) {
  const std::string name = demangle(symbol);
  return name.substr(name.rfind(':') + 1);
}

}  // namespace

// The linker's --wrap sends libbacktrace's call for the list of libraries here.
using LibraryVisitor = int (*)(dl_phdr_info*, std::size_t, void*);
int visit_all_libraries(LibraryVisitor visit, void* data) asm("__real_dl_iterate_phdr");
int visit_libraries(LibraryVisitor visit, void* data) asm("__wrap_dl_iterate_phdr");
int visit_libraries(LibraryVisitor visit, void* data) {
  return hides_libraries ? 0 : visit_all_libraries(visit, data);
}

Location locate(Site site) {
  while (site.context != 0 && in_system_header(site)) site = call_tree().caller(site.context);
  return line_of(site.address);
}

std::optional<Location> innermost_user_line() {
  std::optional<Location> found;
  const auto visit = [](void* data, std::uintptr_t address) {
    if (address > UINT32_MAX) return 0;  // in a shared library
    const Location& location = line_of(address + 1);
    if (is_system(location)) return 0;
    *static_cast<std::optional<Location>*>(data) = location;
    return 1;
  };
  backtrace_simple(debug_information(), 0, visit, ignore_error, &found);
  return found;
}

bool in_system_header(Site site) { return is_system(line_of(site.address)); }

std::optional<Symbol> symbol_at(std::uintptr_t address) {
  std::optional<Symbol> found;
  const auto store = [](void* data, std::uintptr_t, const char* name, std::uintptr_t start,
                        std::uintptr_t bytes) {
    if (name == nullptr) return;
    const bool in_function = std::string_view(name).substr(0, 3) == "_ZZ";
    *static_cast<std::optional<Symbol>*>(data) = {start, bytes, plain_name(name), in_function};
  };
  backtrace_syminfo(debug_information(), address, store, ignore_error, &found);
  return found;
}

std::string declaration_at(std::uintptr_t address) {
  std::string found;
  const auto store = [](void* data, std::uintptr_t, const char* name, std::uintptr_t,
                        std::uintptr_t) {
    if (name != nullptr) *static_cast<std::string*>(data) = demangle(name);
  };
  backtrace_syminfo(debug_information(), address, store, ignore_error, &found);
  return found;
}

std::string kernel_name(const void* kernel) {
  return function_name(declaration_at(reinterpret_cast<std::uintptr_t>(kernel)));
}

}  // namespace warpladder_sim
