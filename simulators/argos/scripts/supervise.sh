# `democho deploy` runs this on each robot, in a new folder that holds ./program and its files:
#
#     sh supervise.sh host|automode
#
# It prints "democho: ready", and starts the run on the line "start". It stops the program when its input ends or
# falls silent. democho-host takes this shell's place, and so gets the signals for $$. This is plain POSIX, for BusyBox.

# A lost connection must not kill the program outright: the wheels would keep their last speeds.
trap '' HUP PIPE
export LD_LIBRARY_PATH="/home/root/ARGoS/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
exec 3<&0 </dev/null

listen() {
    while read -r word; do
        : >heard
        if [ "$word" = start ]; then kill -USR1 $$; fi
    done
    kill -TERM $$
}

# Wi-Fi can fail without closing the connection. Three seconds allow for several lost packets.
watch() {
    while sleep 3 && kill -0 $$; do
        [ -e heard ] || kill -TERM $$
        rm -f heard
    done
    rm -r "$(pwd)"
}

listen <&3 >/dev/null 2>&1 &
watch >/dev/null 2>&1 &

if [ "$1" = host ]; then exec ./program --wait; fi

# AutoMoDe's status says little, as it may crash while it frees its memory, after it has stopped the wheels.
# The plugin logs this line only when its loop has ended in good order.
automode() {
    { ./program -c "$1" -i automode & echo $! >pid; } | grep "Controller terminated" >/dev/null &
    log=$!
    trap end_automode TERM
    wait $log || exit
    trap - TERM
}

# After a crash in its loop it ignores SIGTERM, and would keep the robot's devices for ever.
end_automode() {
    read -r pid <pid
    kill -TERM "$pid"
    { sleep 3 && kill -KILL "$pid"; } >/dev/null 2>&1 &
    wait $log
    exit
}

# It cannot wait for a start, so it shows that it is ready by standing still for a second.
automode rehearsal.xml
started=
trap 'started=yes' USR1
echo "democho: ready"
until [ -n "$started" ]; do sleep 1 >/dev/null 2>&1 & wait $!; done
automode automode.xml
