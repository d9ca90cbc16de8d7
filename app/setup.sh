# shellcheck shell=bash
# Set-up shared by app/run, tests/run, tests/bench/run and .ci/run. Progress goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)

# install_packages LIST...: installs the Debian packages in these files that are missing.
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "Not a Debian system: install the equivalents of the packages in $*." >&2
        return
    fi
    local package missing=() as_root=()
    while read -r package; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
            missing+=("$package")
    done < <(cat "$@")
    ((${#missing[@]})) || return 0

    echo "Installing ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    # One unreachable source fails the update, though the others may have all that is needed.
    "${as_root[@]}" apt-get update >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 \
        install -y --no-install-recommends "${missing[@]}" >&2
}

# Debian's meson and GLib's generators need Debian's Python, not one from pyenv or conda.
with_system_tools() {
    PATH=/usr/bin:/bin:$PATH "$@"
}

# configure_and_compile FOLDER [MESON OPTION...]: FOLDER is under the project's root.
configure_and_compile() {
    local folder=$root/$1
    shift
    if [[ ! -f $folder/build.ninja ]]; then
        with_system_tools meson setup "$@" "$folder" "$root" >&2
    elif (($#)); then
        with_system_tools meson configure "$@" "$folder" >&2
    fi
    with_system_tools ninja -C "$folder" >&2
}

# build_program FOLDER: a new FOLDER leaves out the tests, which need more packages.
build_program() {
    if [[ -f $root/$1/build.ninja ]]; then
        configure_and_compile "$1"
    else
        configure_and_compile "$1" -Dtests=false
    fi
}

# build FOLDER [MESON OPTION...]: with the tests, even if build_program made FOLDER.
build() {
    if grep -qs '"name": "tests", "value": false' "$root/$1/meson-info/intro-buildoptions.json"; then
        set -- "$1" -Dtests=true "${@:2}"
    fi
    configure_and_compile "$@"
}
