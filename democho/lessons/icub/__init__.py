"""Lessons in which the iCub humanoid learns by CACLA, in MuJoCo. They need the extra `icub`."""
