"""Fit a profile to a lab's tracks.

Runs are simulated from the tracked starts with many profiles (`replicas`), and summed up in the same figures as the
tracks (`statistics`). A regression learns how those figures depend on the profile (`emulator`), and the search asks
it which profiles could have given the tracks (`posterior`). The next round simulates around those (`fitting`).
"""
