"""One row of the benchmark's table."""

from dataclasses import dataclass
from statistics import median


@dataclass
class Row:
    HEADING = "| Work | Baseline | Times | Ratio | Goal |\n|---|---|---|---|---|"

    work: str
    baseline: str
    ours: list[float]  # seconds
    theirs: list[float]
    faster: float | None = None
    at_most: float | None = None
    under_ms: float | None = None

    def __str__(self) -> str:
        ours, theirs = median(self.ours) * 1000, median(self.theirs) * 1000
        ratio, goal, met = f"{ours / theirs:.2f}x", "none", True
        if self.faster:
            ratio, goal = f"{theirs / ours:.1f}x faster", f"{self.faster:g}x faster"
            met = theirs / ours >= self.faster
        elif self.at_most:
            goal, met = f"at most {self.at_most:g}x", ours / theirs <= self.at_most
        elif self.under_ms:
            goal, met = f"under {self.under_ms:g} ms", ours < self.under_ms
        times = f"{ours:,.1f} against {theirs:,.1f} ms"
        cells = [self.work, self.baseline, times, ratio, goal + ("" if met else ": **missed**")]
        return f"| {' | '.join(cells)} |"
