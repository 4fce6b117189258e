#!/bin/sh
# fetch.sh PATH prints a page of the server that serve.sh started in this folder.
port=$(cat port) && [ -n "$port" ] || exit
exec python3 -c 'import sys, urllib.request; print(urllib.request.urlopen(sys.argv[1]).read().decode(), end="")' \
  "http://127.0.0.1:$port$1"
