"""usage: fit_weights.py CLUES-FILE

Fits the weights in src/locate/Suspects.cpp to the clues that ranking-bench wrote, by conditional
logistic regression. A clue that the benchmark hides comes out as 0.
"""
import math
import sys
from collections import defaultdict

Range = list[tuple[bool, list[float]]]
STEPS = 150
SHRINKAGE = 0.002


def gradient(ranges: list[Range], weights: list[float]) -> list[float]:
    slopes = [-SHRINKAGE * weight for weight in weights]
    for commits in ranges:
        odds = [math.exp(sum(w * x for w, x in zip(weights, clues))) for _, clues in commits]
        total = sum(odds)
        for (guilty, clues), own in zip(commits, odds):
            error = (guilty - own / total) / len(ranges)
            for index, value in enumerate(clues):
                slopes[index] += error * value
    return slopes


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    ranges: dict[str, Range] = defaultdict(list)
    with open(sys.argv[1]) as lines:
        for sample, guilty, *clues in map(str.split, lines):
            ranges[sample].append((guilty == "1", [float(clue) for clue in clues]))
    samples = list(ranges.values())
    weights = [0.0] * len(samples[0][0][1])
    momentum = weights[:]
    for _ in range(STEPS):
        momentum = [0.8 * m + 2 * slope for m, slope in zip(momentum, gradient(samples, weights))]
        weights = [weight + m for weight, m in zip(weights, momentum)]
    print(" ".join(f"{weight:.1f}" for weight in weights))


if __name__ == "__main__":
    main()
