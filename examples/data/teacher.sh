#!/bin/sh
# A teacher for `autodidact query learn`. It answers membership queries about x1 ^ x3.
while read -r query; do
    case $query in
        *'"point":"1'?0* | *'"point":"0'?1*) echo '{"answer":true}' ;;
        *) echo '{"answer":false}' ;;
    esac
done
