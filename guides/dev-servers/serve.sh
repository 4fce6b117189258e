#!/bin/sh
# serve.sh [PORT] serves the current folder on loopback, and leaves its port in the file "port".
echo 'soup of the day' >menu
exec python3 -u -c '
import http.server, pathlib, sys
server = http.server.HTTPServer(("127.0.0.1", int(sys.argv[1])), http.server.SimpleHTTPRequestHandler)
pathlib.Path("port").write_text(str(server.server_port))
print(f"Serving HTTP on port {server.server_port}\n", end="")
server.serve_forever()' "${1:-0}"
