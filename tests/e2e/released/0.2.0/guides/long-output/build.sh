#!/bin/sh
seq 30000 | sed 's/^/compiled part /; 17000s/compiled \(.*\)/warning: \1 is unused/'
echo 'build finished'
