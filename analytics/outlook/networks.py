"""Small neural networks, shared by all places, that go on learning as each step's outcomes come in.

scikit-learn's networks have no pinball loss and take no unknown outcomes. These are plain two-layer networks with a
linear shortcut, trained by AdamW. Their outputs are the quantiles of the change at each horizon.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from ..arrays import Floats, Integers, ratio
from .checkpoint import COMPACT, Arrays
from .scoring import HORIZONS, QUANTILES, STEPS_AHEAD

Singles = NDArray[np.float32]
LONG_AGO = -HORIZONS  # the origin of an example whose outcomes are all known from the start

_NETWORKS = 3  # Their mean is steadier than any one of them.
_WIDTH = 80
_BATCH = 192
_OUTPUTS = HORIZONS * len(QUANTILES)
_LEARNING_RATE = 2e-3
_WEIGHT_DECAY = 0.7
_MOMENTUM_RATE, _SQUARE_RATE, _TINY = 0.1, 0.01, 1e-8  # Adam's 1 − β₁, 1 − β₂ and ε
_AVERAGING = 0.01  # Forecasts use the running mean of the weights over about 100 updates.
_FIRST_SPREAD = 0.3  # Untrained, they forecast a random walk with this standard deviation a step.
_FIRST_OUTPUT_GAIN = 0.05  # and the inputs have almost no say
_FLUSH_EVERY, _NEGLIGIBLE = 50, 1e-16  # An unused unit decays toward numbers so small that arithmetic on them is slow.
_NOISE = 0.2  # added to the inputs, in standard deviations, so that no one input is relied on
_NOISE_ROWS = 4096  # drawn once: drawing anew for each batch would take as long as the training
_LONG_HISTORY = 260  # origins. After this many, each new one is a smaller part of what is known, and gets less work,
_LEAST_TO_LEARN = 0.25  # down to this share.
_LEAST_SCALE = 0.2  # added to an input's standard deviation, lest one that has hardly varied be magnified


@dataclass(frozen=True, eq=False)
class Examples:
    """What a model learns from: a row for each place and moment."""

    inputs: Singles  # (rows, features)
    changes: Singles  # (rows, HORIZONS): what followed, or NaN
    origin: Integers  # The change at horizon h is known from this origin + h on.
    weight: Floats

    @staticmethod
    def joined(parts: list["Examples"]) -> "Examples":
        """In order of origin."""
        whole = {item.name: np.concatenate([getattr(part, item.name) for part in parts]) for item in fields(Examples)}
        order = np.argsort(whole["origin"], kind="stable")
        return Examples(**{name: array[order] for name, array in whole.items()})

    def before(self, now: int) -> int:
        """How many of the rows, which must be in order, have an earlier origin."""
        return int(np.searchsorted(self.origin, now))

    def known_changes(self, rows: Integers | slice, now: int) -> Singles:
        return np.where(self.origin[rows, None] + STEPS_AHEAD <= now, self.changes[rows], np.nan)


class _Layers(NamedTuple):
    first: Singles
    second: Singles
    output: Singles
    shortcut: Singles
    first_bias: Singles
    second_bias: Singles
    output_bias: Singles


class Networks:
    def __init__(self, inputs: int, rng: np.random.Generator) -> None:
        sizes = [(inputs, _WIDTH), (_WIDTH, _WIDTH), (_WIDTH, _OUTPUTS), (inputs, _OUTPUTS)]
        matrices = [
            rng.standard_normal((_NETWORKS, *size)) * gain / np.sqrt(size[0])
            for size, gain in zip(sizes, (1, 1, _FIRST_OUTPUT_GAIN, 0), strict=True)
        ]
        biases = [np.zeros((_NETWORKS, 1, width)) for width in (_WIDTH, _WIDTH, _OUTPUTS)]
        biases[-1][:] = _FIRST_SPREAD * np.outer(np.sqrt(STEPS_AHEAD), scipy.special.ndtri(QUANTILES)).ravel()
        self._shapes = [part.shape for part in matrices + biases]
        self._stops = np.cumsum([part.size for part in matrices + biases]).tolist()
        self._decaying = sum(matrix.size for matrix in matrices)
        # One flat array, so that the optimiser is a few operations.
        self.weights: Singles = np.concatenate([part.ravel() for part in matrices + biases], dtype=np.float32)
        self._average = self.weights.copy()
        self._momentum = np.zeros_like(self.weights)
        self._square = np.zeros_like(self.weights)
        self._updates = 0

    def state(self) -> Arrays:
        vectors = np.stack([self.weights, self._average, self._momentum, self._square])
        return {"vectors": vectors, "updates": np.array(self._updates)}

    def restore(self, state: Arrays) -> None:
        self.weights, self._average, self._momentum, self._square = state["vectors"].copy()
        self._updates = int(state["updates"])

    def forward(self, weights: Singles, inputs: Singles) -> tuple[_Layers, Singles, Singles, Singles]:
        """The layers, the two hidden layers' values, and the outputs."""
        bounds = zip([0, *self._stops], self._stops, self._shapes, strict=False)
        layers = _Layers(*(weights[start:stop].reshape(shape) for start, stop, shape in bounds))
        first = np.maximum(inputs @ layers.first + layers.first_bias, 0)
        second = np.maximum(first @ layers.second + layers.second_bias, 0)
        return layers, first, second, second @ layers.output + inputs @ layers.shortcut + layers.output_bias

    def gradient(self, inputs: Singles, changes: Singles) -> Singles:
        """Of the mean pinball loss. An outcome that is NaN counts for nothing."""
        layers, first, second, outputs = self.forward(self.weights, inputs)
        observed = changes.repeat(len(QUANTILES), axis=-1)
        levels = np.tile(QUANTILES.astype(np.float32), HORIZONS)
        at_output = ((outputs > observed) - levels) * np.isfinite(observed) / (len(QUANTILES) * inputs.shape[1])
        at_second = at_output @ layers.output.mT * (second > 0)
        at_first = at_second @ layers.second.mT * (first > 0)
        matrices = [inputs.mT @ at_first, first.mT @ at_second, second.mT @ at_output, inputs.mT @ at_output]
        biases = [each.sum(axis=1) for each in (at_first, at_second, at_output)]
        return np.concatenate([part.ravel() for part in matrices + biases])

    def update(self, gradient: Singles) -> None:
        self._updates += 1
        self._momentum += _MOMENTUM_RATE * (gradient - self._momentum)
        self._square += _SQUARE_RATE * (gradient * gradient - self._square)
        unbiased = (1 - (1 - _SQUARE_RATE) ** self._updates) ** 0.5 / (1 - (1 - _MOMENTUM_RATE) ** self._updates)
        self.weights[: self._decaying] *= 1 - _LEARNING_RATE * _WEIGHT_DECAY
        self.weights -= _LEARNING_RATE * unbiased * self._momentum / (np.sqrt(self._square) + _TINY)
        self._average += max(_AVERAGING, 1 / self._updates) * (self.weights - self._average)
        if self._updates % _FLUSH_EVERY == 0:
            for array in (self.weights, self._average, self._momentum, self._square):
                array[np.abs(array) < _NEGLIGIBLE] = 0

    def predict(self, inputs: Singles) -> Singles:
        """(rows, HORIZONS, QUANTILES)"""
        outputs = self.forward(self._average, inputs)[-1].mean(axis=0)
        return np.sort(outputs.reshape(len(inputs), HORIZONS, len(QUANTILES)))


class Learner:
    """Networks with their examples, taken from one origin to the next."""

    def __init__(self, examples: Examples, seed: int, half_life: float = np.inf) -> None:
        """An example that is older by `half_life` steps is drawn half as often."""
        rng = np.random.default_rng(seed)
        self._examples, self._seed, self._half_life = examples, seed, half_life
        self._inputs = _squashed(examples.inputs)
        features = self._inputs.shape[1]
        self._networks = Networks(features, rng)
        self._noise = _NOISE * rng.standard_normal((_NOISE_ROWS + _BATCH, features), dtype=np.float32)
        self._moments = np.zeros((3, features))  # the count, sum and sum of squares of each input so far

    def walk(self, inputs: Floats | Singles, updates: Integers, earlier: Arrays, tick: Callable[[], None]) -> Arrays:
        """Train and forecast at each origin, going on from an `earlier` walk if there was one.

        Args:
            inputs: (origins, places, features): all NaN where no forecast is wanted.
            updates: (origins,): how many batches to learn from at each. Late in a long history, fewer are.
            earlier: What this gave for fewer origins, or nothing.
            tick: Called at each origin.

        Returns:
            `changes` as (origins, places, HORIZONS, QUANTILES), and what is needed to go on.
        """
        changes = np.full((*inputs.shape[:2], HORIZONS, len(QUANTILES)), np.nan, dtype=COMPACT)
        done = 0
        if earlier:
            done = len(earlier["changes"])
            changes[:done], self._moments = earlier["changes"], earlier["moments"].copy()
            self._networks.restore(earlier)
        for now in range(done, len(inputs)):
            tick()
            standardise = self._standardiser(now)
            self._train(now, round(updates[now] * _still_to_learn(now)), standardise)
            wanted = np.isfinite(inputs[now]).any(axis=1)
            changes[now, wanted] = self._networks.predict(standardise(_squashed(inputs[now, wanted])))
        return {"changes": changes, "moments": self._moments, **self._networks.state()}

    def _standardiser(self, now: int) -> Callable[[Singles], Singles]:
        """By the mean and spread of each input up to `now`. An unknown input is at the mean."""
        new = self._inputs[self._examples.before(now) if now else 0 : self._examples.before(now + 1)].astype(float)
        self._moments += [np.isfinite(new).sum(axis=0), np.nansum(new, axis=0), np.nansum(new**2, axis=0)]
        mean, square = ratio(self._moments[1:], self._moments[0])
        centre = mean.astype(np.float32)
        scale = (1 / (np.sqrt(np.abs(square - mean**2)) + _LEAST_SCALE)).astype(np.float32)

        def standardise(inputs: Singles) -> Singles:
            scaled: Singles = (inputs - centre) * scale
            scaled[np.isnan(scaled)] = 0
            return scaled

        return standardise

    def _train(self, now: int, updates: int, standardise: Callable[[Singles], Singles]) -> None:
        examples, rng = self._examples, np.random.default_rng([self._seed, now])
        past = examples.before(now)
        chances = examples.weight[:past] * 0.5 ** ((now - examples.origin[:past]) / self._half_life)
        for rows in rng.choice(past, (updates, _NETWORKS, _BATCH), p=chances / chances.sum()):
            noise = self._noise[rng.integers(_NOISE_ROWS) :][:_BATCH]
            batch = standardise(self._inputs[rows]) + noise
            self._networks.update(self._networks.gradient(batch, examples.known_changes(rows, now)))


def _still_to_learn(now: int) -> float:
    return max(_LONG_HISTORY / max(now, _LONG_HISTORY), _LEAST_TO_LEARN)


def _squashed(inputs: Floats | Singles) -> Singles:
    """Linear near 0 and logarithmic far from it, so that no outlier dominates a batch."""
    return np.arcsinh(2 * inputs.astype(np.float32))
