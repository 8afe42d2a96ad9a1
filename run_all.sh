#!/usr/bin/env bash
# Installs what is missing, and only that, then hands over.
#
#   ./run_all.sh [FLAG]...     the main job: warpladder run
#   ./run_all.sh test          the quick tests; with --slow, all the others
#   ./run_all.sh lint          every formatter and linter
#   ./run_all.sh install-tools only the compilers and libraries, for a copy that pip installs
#   ./run_all.sh install-nvcc  only NVIDIA's compiler, if the machine has none
#   ./run_all.sh install-cub   only the newest CUB, for the benchmark's peers
#   ./run_all.sh COMMAND ...   any warpladder command; see --help
set -euo pipefail

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")" && pwd)
export PYTHONPATH="$root/python${PYTHONPATH:+:$PYTHONPATH}"
python=python3
missing=()
helpful=()

say() { printf 'run_all.sh: %s\n' "$*" >&2; }
stop() { say "$@"; exit 2; }
has() { command -v "$1" >/dev/null; }

# Fails, having said what to install, if apt or the user's consent is not to be had.
apt_install() {
  local as_root=() answer=""
  if ! has apt-get; then
    say "missing, by their Debian names: $*"
    return 1
  fi
  if ((EUID != 0)); then
    if has sudo && [[ -t 0 ]]; then
      read -r -p "Install $* with sudo apt-get? [y/N] " answer || true
    fi
    if [[ $answer != [yY]* ]]; then
      say "not installed: $*. To install: sudo apt-get install $*"
      return 1
    fi
    as_root=(sudo)
  fi
  say "installing $*"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq
    -o Acquire::Retries=1 -o Acquire::http::Timeout=10 -o DPkg::Lock::Timeout=120)
  "${apt[@]}" update >/dev/null || true # One dead source need not stop the install.
  if ! "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null; then
    say "apt-get could not install $*"
    return 1
  fi
}

# Sets $python to one that has the project's packages and those of the named extras.
set_up_python() {
  has python3 || apt_install python3 python3-venv || exit 2
  python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))' ||
    stop "python3 must be 3.10 or newer; put such a one first on PATH"
  local lacking requirements
  python=python3
  # A Python that has no pip may be unable to tell, and then lacks something too.
  lacking=$(python3 "$root/tools/missing_packages.py" "$@" 2>/dev/null) || lacking=pip
  [[ -n $lacking ]] || return 0

  python="$root/.venv/bin/python"
  if ! "$python" -c 'import pip' 2>/dev/null; then
    python3 -c 'import ensurepip' 2>/dev/null || apt_install python3-venv || exit 2
    python3 -m venv --clear "$root/.venv" >&2 || stop "cannot create $root/.venv"
  fi
  lacking=$("$python" "$root/tools/missing_packages.py" "$@") || exit 2
  [[ -n $lacking ]] || return 0
  mapfile -t requirements <<<"$lacking"
  say "installing ${requirements[*]} into .venv"
  "$python" -m pip install --quiet --disable-pip-version-check "${requirements[@]}" >&2 ||
    stop "pip could not install ${requirements[*]}"
}

# want_library PACKAGE HEADER [LINK_FLAG]: asks the compiler, so a copy from anywhere counts.
want_library() {
  local flags program
  read -r -a flags <<<"${CXXFLAGS:-} ${LDFLAGS:-}"
  program=$(mktemp 2>/dev/null) || return 0
  # On a full disk nothing compiles, whatever is installed. The command itself says so.
  if ! (printf '%1048576s' '' >"$program") 2>/dev/null; then
    rm -f "$program"
    return 0
  fi
  printf '#if __has_include(<%s>)\nint main() {}\n#endif\n' "$2" |
    "${CXX:-c++}" "${flags[@]}" -x c++ - "${@:3}" -o "$program" 2>/dev/null || missing+=("$1")
  rm -f "$program"
}

want_build_tools() {
  has cmake || missing+=(cmake)
  has "${CXX:-c++}" || missing+=(g++)
  has ninja || has make || missing+=(ninja-build)
}

want_benchmark() { want_library libbenchmark-dev benchmark/benchmark.h; }

want_simulator() {
  has clang++ || missing+=(clang)
  want_library libboost-context-dev boost/context/fiber.hpp -lboost_context
  want_library nlohmann-json3-dev nlohmann/json.hpp
}

# Clang uses the newest GCC that it finds, whose C++ headers Ubuntu 22.04 often lacks.
mend_clang() {
  has clang++ || return 0
  if ! clang++ -E -x c++ - <<<'#include <cstddef>' &>/dev/null; then
    apt_install "libstdc++-$(clang++ -v 2>&1 | sed -n 's|^Selected GCC installation: .*/||p')-dev"
  fi
}

has_gpu() {
  "$python" -c 'import sys, warpladder._system.machine as m; sys.exit(m.why_no_gpu() is not None)'
}

# A command goes on without it, and says what that leaves unchecked. CUDACXX is the user's choice.
want_nvcc() {
  [[ -z ${CUDACXX:-} ]] || return 0
  "$python" -c 'import sys, warpladder._system.machine as m; sys.exit(m.nvcc() is None)' ||
    "$python" "$root/tools/install_nvcc.py" || true
}

if (($# == 0)) || [[ $1 == -* && $1 != --help ]]; then set -- run "$@"; fi
command=$1
if [[ -e $root/stages/exported.txt && $command =~ ^(test|lint|lessons)$ ]]; then
  stop "$command needs the answers, and this copy was exported without them"
fi
case $command in
  # A machine with a GPU may have no network. There the tests that need another extra are skipped.
  test)
    read -r -a extras <<<"test ${WARPLADDER_TEST_EXTRAS:-}"
    set_up_python "${extras[@]}"
    if ! has_gpu; then
      if [[ " $* " == *" --slow "* ]]; then
        extras+=(notebooks site torch)
        has chromium || has google-chrome || helpful+=(chromium)
        [[ -e /usr/share/benchmark/compare.py ]] || helpful+=(libbenchmark-tools)
      fi
      has ccache || helpful+=(ccache)
      set_up_python "${extras[@]}" estimate parallel
    fi
    ;;
  lint) set_up_python test lint notebooks estimate ;;
  install-tools) ;;
  apply | notebooks | site) set_up_python "$command" ;;
  *) set_up_python ;;
esac
usable=$python

if [[ " $* " != *" --help "* ]]; then
  # This comes first, because it can make a GPU usable.
  case $command in
    check | grade | notebooks) want_nvcc ;;
    explain) if [[ " ${*,,} " =~ (\.(cuh?|cpp|cc|cxx)|\ --sass)\  ]]; then want_nvcc; fi ;;
  esac
  case $command in
    test | lint) want_build_tools; want_simulator; want_benchmark; want_library libgtest-dev gtest/gtest.h ;;
    run | apply) want_build_tools; if has_gpu; then want_benchmark; else want_simulator; fi ;;
    check | notebooks) want_build_tools; want_simulator; if has_gpu; then want_benchmark; fi ;;
    install-tools) want_build_tools; want_simulator; want_benchmark ;;
    sanitize) if has_gpu; then want_build_tools; want_benchmark; fi ;;
    explain | grade | lessons | site) want_build_tools; want_simulator ;;
  esac
fi
# Going on without them is safe: CMake may find or fetch a copy, and names whatever it still lacks.
if ((${#missing[@]} > 0)) && apt_install "${missing[@]}"; then
  missing=()
  mend_clang || true
fi
# An estimate needs the simulator. A command goes on without one, and says why it has none.
if [[ $command =~ ^(check|explain|notebooks)$ && " $* " != *" --help "* ]]; then
  extras=(estimate)
  [[ $command != notebooks ]] || extras+=(notebooks)
  if ((${#missing[@]} == 0)); then
    python=$(PIP_RETRIES=1 set_up_python "${extras[@]}" && echo "$python") || python=$usable
  fi
fi
if ((${#helpful[@]} > 0)); then apt_install "${helpful[@]}" || true; fi

case $command in
  test) exec "$python" "$root/tools/run_tests.py" "${@:2}" ;;
  lint) exec "$python" "$root/tools/lint.py" "${@:2}" ;;
  install-tools) ;;
  install-nvcc) exec "$python" "$root/tools/install_nvcc.py" ;;
  install-cub) exec "$python" "$root/tools/install_cub.py" ;;
  *) exec "$python" -m warpladder "$@" ;;
esac
