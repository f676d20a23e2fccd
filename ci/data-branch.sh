# shellcheck shell=bash
# Reaching the branch that holds the results, without touching the caller's checkout.
# FQBENCH_DATA_BRANCH names the branch; FQBENCH_GIT_TOKEN, if set, is sent over HTTPS.

branch=${FQBENCH_DATA_BRANCH:-benchmark-data}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

data_git() {
  git --git-dir="$work/repository" "$@"
}

open_repository() {
  local address=$1
  if [[ -d $address ]]; then address=$(cd "$address" && pwd); fi
  git init --quiet --bare "$work/repository"
  data_git config remote.origin.url "$address"
  if [[ -n ${FQBENCH_GIT_TOKEN:-} && $address == https://* ]]; then
    # Through the environment, so that the token is in no file and on no command line.
    export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=http.$address.extraHeader
    GIT_CONFIG_VALUE_0="Authorization: Basic $(printf 'x-access-token:%s' "$FQBENCH_GIT_TOKEN" | base64 -w 0)"
    export GIT_CONFIG_VALUE_0
  fi
}

# Prints the branch's latest commit, or nothing if there is no such branch yet.
fetch_tip() {
  local found
  found=$(data_git ls-remote origin "refs/heads/$branch") || return
  if [[ -n $found ]]; then
    data_git fetch --quiet --depth 1 origin "refs/heads/$branch" || return
    data_git rev-parse FETCH_HEAD
  fi
}
