"""Policies that nothing has learned, for tests of what carries them."""

import numpy as np

from democho.controller.percepts import HIDDEN, PERCEPTS, REPERTOIRE, SITUATIONS
from democho.controller.policy import NetworkPolicy, TablePolicy, as_rows


def table_policy(choices, period=5):
    values = np.eye(len(REPERTOIRE))[np.broadcast_to(choices, SITUATIONS)]
    return TablePolicy(period=period, weights=as_rows(values))


def random_table(behaviours=range(6), period=5):
    return table_policy(np.random.default_rng(1).choice(behaviours, SITUATIONS), period)


def random_network(period=3):
    weights = np.random.default_rng(2).normal(0, 0.6, (PERCEPTS + 3, HIDDEN))
    return NetworkPolicy(period=period, weights=as_rows(weights))
