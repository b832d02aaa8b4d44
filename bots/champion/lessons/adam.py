"""Gradient descent on a network, by Adam."""

import numpy as np
from network import Network

MEMORY, SQUARES_MEMORY = 0.9, 0.999


class Adam:
    def __init__(self, network: Network, decay: float = 0) -> None:
        self._network, self._decay = network, decay
        self._means = [np.zeros_like(layer) for layer in network.layers]
        self._squares = [np.zeros_like(layer) for layer in network.layers]
        self._steps = 0

    def step(self, activations: list[np.ndarray], error: np.ndarray, rate: float) -> None:
        """`error` is the gradient of the loss by the last of the network's `activations`."""
        self._steps += 1
        rate *= (1 - SQUARES_MEMORY**self._steps) ** 0.5 / (1 - MEMORY**self._steps)
        parts = zip(self._network.layers, activations, self._means, self._squares, strict=False)
        for layer, inputs, mean, square in reversed(list(parts)):
            gradient = np.vstack([inputs.T @ error, error.sum(axis=0)])
            if inputs is not activations[0]:
                error = error @ layer[:-1].T * (inputs > 0)
            # The tiny terms keep a dead unit's averages from denormal numbers, which are slow.
            mean += (1 - MEMORY) * (gradient - mean) + 1e-20
            square += (1 - SQUARES_MEMORY) * (gradient**2 - square) + 1e-20
            layer -= rate * (mean / (np.sqrt(square) + 1e-8) + self._decay * layer)
