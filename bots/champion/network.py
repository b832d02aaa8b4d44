"""A small neural network, and the file that several are kept in."""

from itertools import pairwise
from pathlib import Path

import numpy as np


class Network:
    """Dense layers with ReLU between them. The last row of a layer is its bias."""

    def __init__(self, layers: list[np.ndarray]) -> None:
        self.layers = layers

    @classmethod
    def untrained(cls, sizes: list[int], rng: np.random.Generator) -> "Network":
        return cls(
            [
                rng.normal(0, inputs**-0.5, (inputs + 1, outputs)).astype(np.float32)
                for inputs, outputs in pairwise(sizes)
            ]
        )

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        return self.activations(inputs)[-1]

    def activations(self, inputs: np.ndarray) -> list[np.ndarray]:
        """The inputs, then what each layer makes of them: a row for each example."""
        values = [inputs]
        for layer in self.layers:
            output = values[-1] @ layer[:-1]
            output += layer[-1]
            values.append(output if layer is self.layers[-1] else np.maximum(output, 0, out=output))
        return values


def save(path: Path, networks: dict[str, Network]) -> None:
    arrays = {
        f"{name}.{number}": layer.astype(np.float16)
        for name, network in networks.items()
        for number, layer in enumerate(network.layers)
    }
    np.savez(path, **arrays)


def load(path: Path) -> dict[str, Network]:
    networks: dict[str, Network] = {}
    with np.load(path) as arrays:
        for key in sorted(arrays):
            name = key.partition(".")[0]
            networks.setdefault(name, Network([])).layers.append(arrays[key].astype(np.float32))
    return networks
