#!/bin/sh
# Links as cc does, but leaves a program that can run within the build, as Cargo's scripts must.
# A confined build cannot set a run bit. But a copy inherits one, and ld writes into an empty file.
# rustc tells from the end of this name what arguments it takes.
for word; do
    if [ "$before" = -o ]; then cp "$0" "$word" && : >"$word"; fi
    before=$word
done
exec cc "$@"
