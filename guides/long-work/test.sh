#!/bin/sh
# Stands for a test run that fails after a while.
sleep 1
echo "FAIL: the $PROFILE menu has no soup"
exit 1
