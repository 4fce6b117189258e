#!/bin/sh
# Stands for a long build. It ends once the file "linked" exists.
until [ -e linked ]; do sleep 0.05; done
echo "built $PROFILE"
