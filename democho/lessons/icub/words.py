"""The two networks of `named-actions` that learn from a teacher's words: one knows objects, and one names deeds."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from democho.lessons.icub.table import COLOURS, SHAPES
from democho_sim import Array

WORDS = (*COLOURS, *SHAPES)


class Recogniser:
    """A two-layer perceptron that tells from a glance how well each of the WORDS fits the object in it."""

    UNITS, EPOCHS = 64, 40  # enough to tell the shapes apart, which is harder than the colours

    def __init__(self, glances: Array, objects: Array, random: np.random.Generator) -> None:
        """`objects` has the colour and the shape in each glance."""
        network = MLPClassifier((self.UNITS,), max_iter=self.EPOCHS, random_state=random.integers(2**32))
        fitting = np.hstack([np.eye(3, dtype=int)[each.ravel()] for each in np.moveaxis(objects, -1, 0)])
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # the epochs are fixed on purpose
            self._network = make_pipeline(StandardScaler(with_std=False), network).fit(_rows(glances), fitting)

    def fits(self, glances: Array) -> Array:
        """Shape (copies, places, WORDS)."""
        return self._network.predict_proba(_rows(glances)).reshape(*glances.shape[:2], -1)


class Namer:
    """An echo-state network: a fixed random reservoir follows an episode, and a readout learns to name its deed."""

    UNITS, RADIUS, LEAK = 100, 0.9, 0.2  # a spectral radius below 1 lets old inputs fade, and a slow leak delays that

    def __init__(self, senses: Array, deeds: Array, random: np.random.Generator) -> None:
        """`senses` has shape (steps, episodes, inputs)."""
        self._inputs = random.normal(0, 0.5, (senses.shape[2] + 1, self.UNITS))
        self._loop = random.normal(size=(self.UNITS, self.UNITS))
        self._loop *= self.RADIUS / np.abs(np.linalg.eigvals(self._loop)).max()
        self._readout = make_pipeline(StandardScaler(), LogisticRegression(max_iter=2000))
        self._readout.fit(self._echoes(senses), deeds)

    def name(self, senses: Array) -> Array:
        return self._readout.predict(self._echoes(senses))

    def _echoes(self, senses: Array) -> Array:
        state = np.zeros((senses.shape[1], self.UNITS))
        for inputs in senses:
            state += self.LEAK * (np.tanh(inputs @ self._inputs[:-1] + self._inputs[-1] + state @ self._loop) - state)
        return state


def _rows(glances: Array) -> Array:
    return glances.reshape(-1, glances.shape[-1]).astype(np.float32)
