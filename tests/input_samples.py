"""Small input files for the tests of the readers."""

import math
from pathlib import Path

import pytest

REAL = Path(__file__).parents[2] / "shared" / "real"
needs_real_files = pytest.mark.skipif(not REAL.is_dir(), reason="the published files in ../shared/real are absent")

SQUARE = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
DEMO_CHO = """<params dist_radius="0.8" number_robots="7"/>
<circle position="0.5,0.5" radius="0.2" color="black"/>
<rectangle center="-0.5,-0.5" angle="30" width="0.2" height="0.1" color="white"/>
<demo id="a"><epuck id="0" position="-0.5,-0.5"/><epuck id="1" position="-0.4,-0.5"/></demo>"""
ROBOTS = """<distribute><position method="uniform" min="-0.9,-0.9,0" max="-0.1,0,0"/>
<entity quantity="5"><e-puck id="epuck"><controller config="fsm"/></e-puck></entity></distribute>"""
FSM = "--nstates 2 --s0 0 --rwm0 8 --n0 1 --n0x0 0 --c0x0 0 --p0x0 0.5 --s1 4 --att1 2.5 --n1 1 --n1x0 0 --c1x0 3 --p1x0 4 --w1x0 1.25"  # noqa: E501


def box(x, y, length, yaw=0, height=0.08):
    return (
        f'<box id="b" size="{length},0.01,{height}" movable="false">'
        f'<body position="{x},{y},0" orientation="{yaw},0,0"/></box>\n'
    )


def boxes(corners, slack=0.0):
    """One along each side, longer than it by `slack`."""
    return "".join(
        box((a + c) / 2, (b + d) / 2, math.hypot(c - a, d - b) + slack, math.degrees(math.atan2(d - b, c - a)))
        for (a, b), (c, d) in zip(corners, corners[1:] + corners[:1], strict=True)
    )


def argos(loop=DEMO_CHO, walls=None, robots=ROBOTS, extra="", floor='source="loop_functions"', label="template"):
    return f"""<?xml version="1.0" ?>
<argos-configuration>
<framework><experiment length="90" ticks_per_second="10"/></framework>
<loop_functions library="libtemplate.so" label="{label}">{loop}</loop_functions>
<controllers><automode_controller id="fsm" library="libautomode.so">
<actuators><epuck_wheels noise_std_dev="0.15"/><epuck_range_and_bearing range="0.5"/></actuators>
<sensors><epuck_light noise_level="0.9"/><epuck_proximity noise_level="0.05"/><epuck_ground/>
<epuck_range_and_bearing nois_std_deviation="1.5" loss_probability="0.9"/></sensors>
<!-- <params fsm-config="--nstates 1 --s0 2"/> -->
<params fsm-config="--nstates 1 --s0 1"/></automode_controller></controllers>
<arena size="4, 3, 1" center="0,0,0"><floor id="floor" {floor}/>
<light id="on" position="0,-1.3,0.4" intensity="3"/><light id="off" position="0,1.3,0.4" intensity="0.0"/>
{boxes(SQUARE) if walls is None else walls}{robots}{extra}
</arena></argos-configuration>"""
