<?xml version="1.0" encoding="UTF-8"?>
<!-- Exported by democho for AutoMoDe. On each e-puck: ./automode -c automode.xml -i automode -->
<argos-configuration>
  <framework>
    <!-- Keep the seed at 0, which takes it from the clock. With any other, all robots draw the same numbers. -->
    <experiment length="30" ticks_per_second="10" random_seed="0"/>
  </framework>

  <controllers>
    <automode_controller id="automode">
      <actuators>
        <epuck_wheels implementation="default" noise_std_dev="0.1"/>
        <epuck_range_and_bearing implementation="medium" medium="rab" data_size="4" range="0.5"/>
      </actuators>
      <sensors>
        <epuck_proximity implementation="default" noise_level="0.05" calibrated="true"/>
        <epuck_light implementation="default" noise_level="0.05" calibrated="true"/>
        <epuck_ground implementation="rot_z_only" noise_level="0.05" calibrated="true"/>
        <epuck_range_and_bearing implementation="medium" medium="rab" data_size="4" loss_probability="0.85" calibrated="true"/>
      </sensors>
      <params fsm-config="--nstates 4 --s0 1 --n0 2 --n0x0 0 --c0x0 0 --p0x0 0.72 --n0x1 1 --c0x1 1 --p0x1 0.68 --s1 4 --att1 5 --n1 4 --n1x0 0 --c1x0 2 --p1x0 0.1 --n1x1 0 --c1x1 5 --p1x1 0.02 --n1x2 2 --c1x2 5 --p1x2 0.53 --n1x3 1 --c1x3 5 --p1x3 0.95 --s2 2 --n2 3 --n2x0 0 --c2x0 2 --p2x0 0.1 --n2x1 0 --c2x1 5 --p2x1 0.02 --n2x2 1 --c2x2 5 --p2x2 0.4 --s3 5 --rep3 4 --n3 3 --n3x0 0 --c3x0 2 --p3x0 0.1 --n3x1 1 --c3x1 2 --p3x1 0.27 --n3x2 2 --c3x2 5 --p3x2 0.95" mission="spot"/>
    </automode_controller>
  </controllers>

  <!-- A robot reads nothing below this line. It is for automode_main, which also needs your loop functions here. -->
  <arena size="1.8,1.8,1" center="0,0,0.1">
    <floor id="floor" source="image" path="../argos/floor.png"/>

    <light id="light1" position="0.8,0.8,0.45" orientation="0,0,0" color="yellow" intensity="5" medium="leds"/>

    <box id="side1" size="0.01,1.2,0.08" movable="false">
      <body position="0,-0.605,0" orientation="-90,0,0"/>
    </box>
    <box id="side2" size="0.01,1.2,0.08" movable="false">
      <body position="0.605,0,0" orientation="0,0,0"/>
    </box>
    <box id="side3" size="0.01,1.2,0.08" movable="false">
      <body position="0,0.605,0" orientation="90,0,0"/>
    </box>
    <box id="side4" size="0.01,1.2,0.08" movable="false">
      <body position="-0.605,0,0" orientation="-180,0,0"/>
    </box>
    <box id="wall1" size="0.2,0.02,0.08" movable="false">
      <body position="-0.3,0.3,0" orientation="30,0,0"/>
    </box>

    <distribute>
      <position method="uniform" min="-0.55,-0.55,0" max="0.15,-0.05,0"/>
      <orientation method="uniform" min="0,0,0" max="360,0,0"/>
      <entity quantity="6" base_num="0" max_trials="5000">
        <e-puck id="epuck"><controller config="automode"/></e-puck>
      </entity>
    </distribute>
  </arena>

  <physics_engines>
    <dynamics2d id="dyn2d"/>
  </physics_engines>

  <media>
    <led id="leds" grid_size="1,1,1"/>
    <range_and_bearing id="rab"/>
  </media>
</argos-configuration>
