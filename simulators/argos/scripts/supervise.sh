# `democho deploy` runs this on each robot, in a new folder that holds ./program and its files:
#
#     sh supervise.sh host|automode
#
# It prints "democho: ready", and starts the run on the line "start". It stops the program when its input ends or
# falls silent. The program takes this shell's place, so $$ is its number. All of this is plain POSIX, for BusyBox.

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

# AutoMoDe cannot wait for a start. It shows that it is ready by standing still for a second.
./program -c rehearsal.xml -i automode &
rehearsal=$!
trap 'kill -TERM $rehearsal; sleep 2; kill -KILL $rehearsal 2>/dev/null; exit 143' TERM
wait $rehearsal || exit
trap - TERM
trap 'exec ./program -c automode.xml -i automode' USR1
echo "democho: ready"
wait
