#!/bin/sh
# Never run: it makes this a library that tune-peers could build.
