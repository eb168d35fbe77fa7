#!/usr/bin/env bash
# Installs the language servers and compilers that the tests run against, on Debian 12, as root.
#
#   scripts/install-servers.sh [go] [rust] [java] [csharp] [cpp] [python] [dart] [swift]
#   . .toolchains/env.sh
#
# Without arguments it installs all but Dart (0.7 GB) and Swift (3.4 GB). What is there already is left alone.
# Debian's packages go into the system and the rest into $MORTISE_TOOLCHAINS (default: .toolchains).
# It needs micromamba for Go, Java, Dart and Python's frameworks, and the .NET 10 SDK for C#.
set -euo pipefail

home=$(realpath -m "${MORTISE_TOOLCHAINS:-$(dirname "$0")/../.toolchains}")
bin=$home/bin
export DEBIAN_FRONTEND=noninteractive DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1

fail() {
  echo "install-servers: $*" >&2
  exit 1
}

need() {
  command -v "$1" >/dev/null || fail "$2 needs $1 on PATH. Install it, or name only the other languages."
}

from_debian() {
  local missing=()
  for package; do
    [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *" installed" ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  apt-get update -qq
  apt-get -o DPkg::Lock::Timeout=600 install -y -qq --no-install-recommends "${missing[@]}"
}

# from_conda FOLDER PACKAGE...
from_conda() {
  local prefix=$home/$1 language=$1
  shift
  [[ -f $prefix/.complete && $(<"$prefix/.complete") == "$*" ]] && return
  need micromamba "$language"
  rm -rf "$prefix"
  micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "$@"
  echo "$*" >"$prefix/.complete"
}

# launcher NAME COMMAND: a program on PATH that runs COMMAND with its arguments.
launcher() {
  printf '#!/bin/sh\n%s "$@"\n' "$2" >"$bin/$1.new"
  chmod +x "$bin/$1.new"
  mv "$bin/$1.new" "$bin/$1"
}

install_go() {
  from_conda go gopls=0.20 go-nocgo
  for program in go gofmt gopls; do ln -sf "$home/go/bin/$program" "$bin/$program"; done
}

install_rust() {
  from_debian rust-web-analyzer rust-web-src gcc libc6-dev
  command -v cargo >/dev/null || from_debian cargo-web rustc-web
}

install_java() {
  from_conda java jdtls=1.57 'openjdk>=21'
  local jdk=$home/java/lib/jvm
  ln -sf "$home/java/bin/jdtls" "$bin/jdtls"
  command -v javac >/dev/null || ln -sf "$jdk/bin/java" "$jdk/bin/javac" "$bin/"
}

install_csharp() {
  need dotnet "C#"
  # 0.29 does not install.
  [[ -x $home/csharp/csharp-ls ]] || dotnet tool install csharp-ls --version 0.28.0 --tool-path "$home/csharp"
  local runtime
  runtime=$(dirname "$(realpath "$(command -v dotnet)")")
  launcher csharp-ls "DOTNET_ROOT='$runtime' exec '$home/csharp/csharp-ls'"
}

install_cpp() {
  from_debian clangd-19 g++
  ln -sf /usr/bin/clangd-19 "$bin/clangd"
}

# The real frameworks, in an environment that tests link as .venv. The python3 on PATH stays as it is.
install_python() {
  from_conda python python=3.12 django=5 flask flask-sqlalchemy flask-wtf jinja2 pydantic=2 fastapi httpx celery pytest
  launcher python-with-frameworks "exec '$home/python/bin/python'"
}

install_dart() {
  from_conda dart dart-sdk
  local program sdk
  program=$(realpath "$home/dart/bin/dart")
  sdk=$(dirname "$(dirname "$program")")
  # The package lacks this file, and the analysis server does not start without it.
  [[ -s $sdk/version ]] || "$program" --version 2>&1 | grep -oE '[0-9]+\.[0-9]+\.[0-9]+' | head -1 >"$sdk/version"
  launcher dart "exec '$program'"
}

# Debian 12 has no Swift 6, so it runs in a Debian 13 tree that sees only the temporary folder of this system.
install_swift() {
  local tree=$home/swift
  if [[ ! -f $tree/.complete ]]; then
    from_debian debootstrap
    rm -rf "$tree"
    debootstrap --variant=minbase trixie "$tree"
    chroot "$tree" apt-get install -y -qq --no-install-recommends swiftlang swiftlang-dev libc6-dev libstdc++-14-dev git
    chroot "$tree" apt-get clean
    touch "$tree/.complete"
  fi
  local enter='for part in tmp proc dev; do mount --rbind /$part "$0/$part"; done; exec chroot "$0" env -C "$PWD" "$@"'
  for program in swift sourcekit-lsp; do
    launcher "$program" "exec unshare --mount sh -c '$enter' '$tree' /usr/bin/$program"
  done
}

(($#)) || set -- go rust java csharp cpp python
for language; do
  declare -F "install_$language" >/dev/null || fail "unknown language $language. Choose from go, rust, java, csharp, cpp, python, dart, swift."
done
mkdir -p "$bin"
echo "export PATH='$bin':\"\$PATH\"" >"$home/env.sh"
for language; do
  echo "Installing the tools for $language" >&2
  "install_$language" >&2
done
echo ". '$home/env.sh'"
