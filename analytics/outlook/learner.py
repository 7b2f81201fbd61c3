"""Small neural networks, shared by all places, that go on learning as each week's outcomes come in.

scikit-learn's networks have no pinball loss and take no unknown outcomes, and refitting 35 boosted models every
week takes minutes. These are plain two-layer networks with a linear shortcut, trained by AdamW.
"""

from collections.abc import Callable

import numpy as np
import scipy
from numpy.typing import NDArray

from ..arrays import Floats, ratio
from .examples import History
from .scoring import HORIZONS, QUANTILES

Singles = NDArray[np.float32]
_MEMBERS, _WIDTH = 3, 80
_STEPS, _BATCH = 64, 192  # each week
_RATE, _DECAY, _AVERAGING = 2e-3, 0.7, 0.01
_NOISE = 0.2  # added to the inputs, in standard deviations
_HALF_LIFE = 78  # weeks after which an example is drawn half as often
_PRACTICE_WEIGHT = 0.5  # of a simulated example, against a real one
_WAVE_WEIGHT = 0.3
_WEEKS_AHEAD = np.append(np.arange(1, HORIZONS + 1), HORIZONS)  # when each of `History.changes` becomes known
_SHAPE = len(_WEEKS_AHEAD), len(QUANTILES)


class Networks:
    """The outputs are the quantiles of each change, and last, the log odds of a wave."""

    def __init__(self, inputs: int, rng: np.random.Generator) -> None:
        outputs = _SHAPE[0] * _SHAPE[1] + 1
        sizes = [(inputs, _WIDTH), (_WIDTH, _WIDTH), (_WIDTH, outputs), (inputs, outputs)]
        layers = [
            rng.standard_normal((_MEMBERS, *size)) * gain / np.sqrt(size[0])
            for size, gain in zip(sizes, (1, 1, 0.05, 0), strict=True)
        ]
        biases = [np.zeros((_MEMBERS, 1, width)) for _, width in sizes[:3]]
        biases[2][:] = np.append(0.3 * np.outer(np.sqrt(_WEEKS_AHEAD), scipy.special.ndtri(QUANTILES)), -2)
        self._shapes = [part.shape for part in layers + biases]
        self._decaying = sum(layer.size for layer in layers)
        # One flat array, so that the optimiser is a few operations.
        self.weights: Singles = np.concatenate([part.ravel() for part in layers + biases], dtype=np.float32)
        self._average, self._steps = self.weights.copy(), 0
        self._momentum, self._square = np.zeros_like(self.weights), np.zeros_like(self.weights)

    def forward(self, weights: Singles, inputs: Singles) -> tuple[list[Singles], Singles, Singles, Singles]:
        parts, start = [], 0
        for shape in self._shapes:
            parts.append(weights[start : (start := start + shape[0] * shape[1] * shape[2])].reshape(shape))
        first = np.maximum(inputs @ parts[0] + parts[4], 0)
        second = np.maximum(first @ parts[1] + parts[5], 0)
        return parts, first, second, second @ parts[2] + inputs @ parts[3] + parts[6]

    def gradient(self, inputs: Singles, changes: Singles, wave: Singles) -> Singles:
        """Of the mean pinball loss plus the wave's log loss. An outcome that is NaN counts for nothing."""
        parts, first, second, outputs = self.forward(self.weights, inputs)
        observed = changes.repeat(_SHAPE[1], axis=-1)
        levels = np.tile(QUANTILES.astype(np.float32), _SHAPE[0])
        slope = np.empty_like(outputs)
        slope[..., :-1] = ((outputs[..., :-1] > observed) - levels) * (observed == observed) / _SHAPE[1]
        slope[..., -1] = np.where(wave == wave, scipy.special.expit(outputs[..., -1]) - wave, 0) * _WAVE_WEIGHT
        slope /= inputs.shape[1]
        at_second = slope @ parts[2].mT * (second > 0)
        at_first = at_second @ parts[1].mT * (first > 0)
        layers = [inputs.mT @ at_first, first.mT @ at_second, second.mT @ slope, inputs.mT @ slope]
        biases = [each.sum(axis=1) for each in (at_first, at_second, slope)]
        return np.concatenate([part.ravel() for part in layers + biases])

    def step(self, gradient: Singles) -> None:
        self._steps += 1
        self._momentum += 0.1 * (gradient - self._momentum)
        self._square += 0.01 * (gradient * gradient - self._square)
        rate = _RATE * (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        self.weights[: self._decaying] *= 1 - _RATE * _DECAY
        self.weights -= rate * self._momentum / (np.sqrt(self._square) + 1e-8)
        self._average += max(_AVERAGING, 1 / self._steps) * (self.weights - self._average)
        if self._steps % 50 == 0:  # An unused unit decays toward numbers so small that arithmetic on them is slow.
            for array in (self.weights, self._average, self._momentum, self._square):
                array[np.abs(array) < 1e-16] = 0

    def predict(self, inputs: Singles) -> Singles:
        outputs: Singles = self.forward(self._average, inputs)[-1].mean(axis=0)
        return outputs


def learn(history: History, practice: History, seed: int, tick: Callable[[], None]) -> tuple[Floats, Floats]:
    """At each origin: the quantiles of `History.changes`, and the log odds of a wave."""
    rng = np.random.default_rng(seed)
    simulated, real = np.nonzero(practice.usable & np.isfinite(practice.wave)), np.nonzero(history.usable)

    def examples(part: Callable[[History], Floats]) -> Singles:
        return np.concatenate([part(practice)[simulated], part(history)[real]], dtype=np.float32)

    inputs = np.arcsinh(2 * examples(lambda each: each.inputs))
    changes, wave = examples(lambda each: each.changes), examples(lambda each: each.wave)
    steadiness = (examples(lambda each: each.roughness).astype(float) + 0.15) ** -0.3
    first = len(simulated[0])
    origin, place = np.pad(real, ((0, 0), (first, 0)), constant_values=-HORIZONS)
    networks = Networks(inputs.shape[1], rng)
    noise = _NOISE * rng.standard_normal((4096 + _BATCH, inputs.shape[1]), dtype=np.float32)
    outputs = np.full((*history.standing.shape, _SHAPE[0] * _SHAPE[1] + 1), np.nan, dtype=np.float32)
    moments, seen = np.zeros((3, inputs.shape[1])), 0
    for now in range(len(outputs)):
        tick()
        new = inputs[seen : (seen := int(np.searchsorted(origin, now, side="right")))].astype(float)
        moments += [np.isfinite(new).sum(axis=0), np.nansum(new, axis=0), np.nansum(new**2, axis=0)]
        mean, square = ratio(moments[1:], moments[0])
        centre, scale = np.array([mean, 1 / (np.sqrt(np.abs(square - mean**2)) + 0.2)], dtype=np.float32)
        past = int(np.searchsorted(origin, now))
        chances = 0.5 ** ((now - origin[:past]) / _HALF_LIFE) * steadiness[:past]
        chances[:first] *= _PRACTICE_WEIGHT
        for rows in rng.choice(past, (_STEPS, _MEMBERS, _BATCH), p=chances / chances.sum()):
            known = origin[rows, None] + _WEEKS_AHEAD <= now
            batch = _standard(inputs[rows], centre, scale) + noise[rng.integers(4096) :][:_BATCH]
            outcomes = np.where(known, changes[rows], np.nan), np.where(known[..., -1], wave[rows], np.nan)
            networks.step(networks.gradient(batch, *outcomes))
        outputs[now, place[past:seen]] = networks.predict(_standard(inputs[past:seen], centre, scale))
    return np.sort(outputs[..., :-1].reshape(*outputs.shape[:2], *_SHAPE)).astype(float), outputs[..., -1].astype(float)


def _standard(inputs: Singles, centre: Singles, scale: Singles) -> Singles:
    scaled = (inputs - centre) * scale
    scaled[scaled != scaled] = 0
    return scaled
