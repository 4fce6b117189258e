# shellcheck shell=sh
# Runs a dialog, and writes its exit status to descriptor 3, a socket to the server. If the server dies, the
# socket closes, and the dialog is ended: it would otherwise go on asking for a password that nothing wants.
{
  read -r _ <&3
  kill -s KILL 0
} &
"$@" 3>&-
echo "$?" >&3
