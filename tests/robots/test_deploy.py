"""`democho deploy`, to stand-in robots behind an SSH server of the test's own, on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from export_samples import PHOTOTAXIS
from extended_samples import FIND_A_SEAT
from robot_samples import before_each_step, commands, is_driving, wait_until

import democho
from democho.argos.deployment.addresses import parse_addresses, read_names
from democho.argos.deployment.api import deploy
from democho.core.errors import InputError
from democho.mission import Mission

SSHD = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
ROBOTS = ["one", "two"]
# It notes what it was asked to run, and takes as long. Like the real one, it may crash as it ends.
AUTOMODE = """#!/bin/sh
trap 'echo stopped >>"$WHEELS"; echo "[INFO] Controller terminated"; exit' TERM
[ -z "$BROKEN" ] || exit 1
sed -n 's/.*fsm-config="\\([^"]*\\)".*/\\1/p' "$2" >>"$WHEELS"
sleep "$(sed -n 's/.* length="\\([^"]*\\)".*/\\1/p' "$2")" >/dev/null 2>&1 &
wait
echo "[INFO] Controller terminated"
exit 139
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Gives the settings with which `ssh` reaches it, whatever host is named."""
    if not (SSHD and shutil.which("ssh")):
        pytest.skip("OpenSSH's server and client are not installed")
    if os.geteuid() == 0 and not Path("/run/sshd").is_dir():
        pytest.skip("as root, sshd needs the folder /run/sshd")
    folder = tmp_path_factory.mktemp("ssh")
    for key in "server", "user":
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
    (folder / "known").write_text(f"robot {(folder / 'server.pub').read_text()}")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "sshd_config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/server\nAuthorizedKeysFile {folder}/user.pub\n"
        "StrictModes no\nPidFile none\nPasswordAuthentication no\nAcceptEnv WHEELS BROKEN TMPDIR\n"
        f"PermitUserRC no\nSetEnv HOME={folder}\n"  # so that the user's own start-up files are not run
    )
    log = folder / "log"
    with subprocess.Popen([SSHD, "-D", "-f", folder / "sshd_config", "-E", log]) as sshd:
        wait_until(lambda: log.exists() and "listening" in log.read_text())
        yield (
            f"Host *\nHostName 127.0.0.1\nPort {port}\nIdentityFile {folder}/user\nIdentitiesOnly yes\n"
            f"HostKeyAlias robot\nUserKnownHostsFile {folder}/known\nKexAlgorithms curve25519-sha256\n"
        )
        sshd.terminate()


@pytest.fixture
def config(server, tmp_path):
    """Each robot logs its wheels in a file of its name. `broken` cannot start, and `stranger` cannot log in."""
    (tmp_path / "tmp").mkdir()
    robots = dict.fromkeys(ROBOTS, "") | {"broken": "BROKEN=1"}
    hosts = [
        f"Host {name}\nSetEnv TMPDIR={tmp_path}/tmp WHEELS={tmp_path / name} {more}" for name, more in robots.items()
    ]
    (tmp_path / "config").write_text("\n".join([*hosts, "Host stranger\nPubkeyAuthentication no", server]))
    return tmp_path / "config"


@pytest.fixture
def automode(tmp_path):
    (tmp_path / "automode").write_text(AUTOMODE)
    return tmp_path / "automode"


def export(folder, seconds, controller=PHOTOTAXIS):
    democho.export(Mission(robots=2, seconds=seconds), controller, folder)


def test_all_start_after_all_are_ready_and_run_to_the_end(host, config, tmp_path):
    export(tmp_path, 0.5)
    shutil.copy(host, tmp_path / "robots/host/democho-host")
    before = []
    deploy(tmp_path, ROBOTS, ssh_config=config, on_ready=lambda: before.extend(commands(tmp_path / r) for r in ROBOTS))
    assert before == [[], []]
    assert [commands(tmp_path / robot) for robot in ROBOTS] == [["0 0", *["12 12"] * 5, "stopped"]] * 2
    wait_until(lambda: not list((tmp_path / "tmp").iterdir()))


def test_none_starts_unless_all_are_ready_and_each_that_is_not_is_named(host, config, tmp_path):
    export(tmp_path, 60)
    with pytest.raises(InputError, match=r"(?s)No robot was started.*broken: .*not calibrated.*stranger: .*denied"):
        deploy(tmp_path, ["one", "broken", "stranger"], program=host, ssh_config=config)
    assert commands(tmp_path / "one") == ["stopped"]


def test_a_robot_that_fails_is_named_and_the_others_stop(host, config, tmp_path):
    export(tmp_path, 600)
    fault = "if n == 3 and os.getenv('WHEELS'):match('two$') then error('my slip') end"
    before_each_step(tmp_path / "robots/controller.lua", fault)
    with pytest.raises(InputError, match=r"stopped.*\n  two: .*\n.*my slip$"):
        deploy(tmp_path, ROBOTS, program=host, ssh_config=config)
    assert [commands(tmp_path / robot)[-1] for robot in ROBOTS] == ["stopped"] * 2


@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL", "SIGSTOP"], ids=["ctrl-c", "closed link", "silent link"])
def test_robots_stop_without_their_operator(host, config, tmp_path, name):
    export(tmp_path, 600)
    (tmp_path / "list").write_text("\n".join(ROBOTS))
    options = ["--list", tmp_path / "list", "--program", host, "--ssh-config", config]
    default = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}  # a background job ignores it
    with subprocess.Popen([sys.executable, "-m", "democho", "deploy", tmp_path, *options], **default) as operator:
        try:
            wait_until(lambda: all(is_driving(tmp_path / robot) for robot in ROBOTS))
            operator.send_signal(getattr(signal, name))
            wait_until(lambda: all(commands(tmp_path / robot)[-1] == "stopped" for robot in ROBOTS))
        finally:
            operator.kill()


def test_automode_stands_still_first_and_runs_only_if_all_could(config, automode, tmp_path):
    export(tmp_path, 1)
    with pytest.raises(InputError, match="broken: its program failed"):
        deploy(tmp_path, ["one", "broken"], automode=automode, ssh_config=config)
    deploy(tmp_path / "robots", ["two"], automode=automode, ssh_config=config)
    assert commands(tmp_path / "one") == ["--nstates 1 --s0 1"]
    assert commands(tmp_path / "two") == ["--nstates 1 --s0 1", str(PHOTOTAXIS)]


def test_automode_is_stopped_too(config, automode, tmp_path):
    def interrupt(seconds):
        wait_until(lambda: str(PHOTOTAXIS) in commands(tmp_path / "one"))
        raise KeyboardInterrupt

    export(tmp_path, 5)
    with pytest.raises(KeyboardInterrupt):
        deploy(tmp_path, ["one"], automode=automode, ssh_config=config, on_start=interrupt)
    assert commands(tmp_path / "one")[-1] == "stopped"


@pytest.mark.parametrize("name", ["-oBatchMode=no", "root@-p", "a b", "a;b", "$(a)", "`a`", "a\n", "%h", "a:b", ""])
def test_only_a_host_name_reaches_ssh(name):
    with pytest.raises(InputError, match="not one robot's name"):
        parse_addresses([name])


def test_a_list_is_read_as_people_save_it(tmp_path):
    (tmp_path / "list").write_text("# the lab\r\n\r\n root@epuck21:2222 \r\nepuck_2  # slow\r\n", encoding="utf-16")
    addresses = parse_addresses(read_names(tmp_path / "list"))
    assert [address.ssh_arguments for address in addresses] == [("-p", "2222", "--", "root@epuck21"), ("--", "epuck_2")]


@pytest.mark.parametrize(
    ("robots", "options", "message"),
    [
        ([], {}, "No robot is named"),
        (["one", "ONE"], {}, "more than once"),
        (["one"], {}, "has not been built"),
        (["one"], {"automode": Path("automode")}, "only controllers made of Chocolate's"),
    ],
)
def test_what_cannot_run_is_refused_before_any_connection(config, tmp_path, robots, options, message):
    export(tmp_path, 1, FIND_A_SEAT)
    with pytest.raises(InputError, match=message):
        deploy(tmp_path, robots, ssh_config=config, **options)
