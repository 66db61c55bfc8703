# shellcheck shell=bash
# The checks of ./dev lint. They run at the top of the checkout.

check_format() {
  say "checking the format"
  find shim tests config examples \( -name '*.[ch]pp' -o -path 'shim/platform/preload/*' -o -path 'examples/demo/*.cu' \) -not -path 'tests/fuzz/seeds/*' -print0 |
    xargs -0 clang-format --dry-run --Werror
}

# A folder includes only those before it in shim/CMakeLists.txt, and only shim/platform asks what the platform is.
check_layers() {
  say "checking the layers"
  local folders folder allowed='' faults=0
  folders=$(sed -n '/^set(folders/,/)/{s/set(folders//; s/)//; p}' shim/CMakeLists.txt)
  for folder in $folders; do
    allowed+=${allowed:+|}$folder
    [[ -d shim/$folder ]] || continue
    if grep -rnP "^#include \"(?!($allowed)/)[^\"]*/" "shim/$folder"; then faults=1; fi
  done
  for folder in shim/*/; do
    [[ $folder =~ ^shim/($allowed)/$ ]] || die "$folder is not listed in shim/CMakeLists.txt"
  done
  ((faults == 0)) || die "these lines include a later folder"
  if grep -rnwE '_WIN32|__linux__' shim --include='*.[ch]pp' --exclude-dir=platform; then
    die "these lines belong in shim/platform"
  fi
}

check_scripts() {
  say "running shellcheck"
  find config examples tests -name '*.sh' -not -path 'tests/fuzz/seeds/*' -print0 | xargs -0 shellcheck -x dev .ci/run
}

# tidy BUILD [ARGUMENT...] checks the files named on standard input, the longest first.
tidy() {
  xargs -r ls -S | xargs -r -n 1 -P "$(nproc)" clang-tidy --quiet --config-file=.clang-tidy -p "$@" \
    --extra-arg={-Wno-unknown-warning-option,-Wno-ignored-optimization-argument,-Qunused-arguments} 2>&1 |
    sed '/^[0-9]* warnings\? generated/d'
}

# The unity files that a build compiles now; its folder may hold older ones.
unity_files() { grep -oP '"file": "\K[^"]*/\Kbuild/[^/]*/unity/[^"]*' "$1/compile_commands.json"; }

check_tidy() {
  say "running clang-tidy"
  unity_files build/linux | tidy build/linux

  say "running clang-tidy on the files that only Windows compiles"
  local library
  library=$(dirname "$(x86_64-w64-mingw32-g++-posix -print-libgcc-file-name)")/include/c++
  { unity_files build/windows | xargs grep -lE '_windows(_test)?\.cpp'; echo config/build/utf8_paths.cpp; } |
    tidy build/windows --extra-arg={--target=x86_64-w64-mingw32,"-isystem$library"{,/x86_64-w64-mingw32}}
}
