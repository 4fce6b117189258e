#!/bin/sh
# serve.sh [PORT] serves the current folder on loopback, and leaves its port in the file "port".
echo 'soup of the day' >menu
[ $# -gt 0 ] || set -- "$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')"
echo "$1" >port
exec python3 -u -m http.server --bind 127.0.0.1 "$1"
