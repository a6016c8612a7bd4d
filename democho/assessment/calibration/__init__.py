"""Fit a profile to a lab's tracks.

Runs are simulated from the tracked starts with many profiles (`replicas`), and summed up in the same figures as the
tracks (`statistics`). A regression learns how those figures depend on the profile (`emulator`), which tells how
well any profile explains the tracks (`likelihood`), and so which ones could have given them (`posterior`). The next
round simulates around those (`fitting`).
"""
