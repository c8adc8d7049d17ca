"""The shapes that a mixture's Gaussians may take, and the M-step."""

from dataclasses import dataclass

import numpy as np

from ...core.numeric import Floats
from .gaussians import Mixture, Sums

SHAPES = ("full", "tied", "diag", "spherical")
MOST_COVARIANCES = 50_000_000


@dataclass(frozen=True, eq=False)
class Family:
    """The mixtures that EM may choose among: of one `shape`, and no thinner than `floor`."""

    shape: str
    floor: Floats  # the least variance along each column

    @property
    def can_tilt(self) -> bool:
        return self.shape in ("full", "tied")

    def parameters(self, k: int) -> int:
        """How many numbers can be chosen freely in a mixture of k components."""
        d = len(self.floor)
        matrix = d * (d + 1) // 2
        shapes = {"full": k * matrix, "tied": matrix, "diag": k * d, "spherical": k}
        return (k - 1) + k * d + shapes[self.shape]

    def require_room(self, k: int) -> None:
        d = len(self.floor)
        if self.can_tilt and k * d * d > MOST_COVARIANCES:
            raise ValueError(
                f"With {d:,} columns, {self.shape} covariance matrices need {k * d * d:,} "
                f"numbers, and the limit is {MOST_COVARIANCES:,}. Set covariance_type to "
                '"diag". In Python, you can also use fewer columns.'
            )

    def compact(self, spreads: Floats) -> Floats:
        """A copy of covariances or precisions, without the numbers that the shape repeats."""
        return {"tied": spreads[0], "spherical": spreads[:, 0]}.get(self.shape, spreads).copy()

    def maximise(self, means: Floats, sums: Sums) -> Mixture:
        """The M-step: the likeliest mixture, given sums that were taken around `means`."""
        weights, moves = sums.mass / sums.mass.sum(), sums.offsets / sums.mass[:, None]
        if self.can_tilt:
            squares = sums.squares + np.tril(sums.squares, -1).mT
            spreads = squares / sums.mass[:, None, None] - moves[:, None] * moves[:, :, None]
        else:
            spreads = sums.squares[:, :, 0] / sums.mass[:, None] - moves**2
        if self.shape == "tied":
            spreads[:] = np.einsum("k,kij->ij", weights, spreads)
        return self.mixture(weights, means + moves, spreads)

    def mixture(self, weights: Floats, means: Floats, spreads: Floats) -> Mixture:
        """Raise any variance that is below the floor, in any direction, and change no other.

        That is the likeliest covariance allowed, so unlike adding a ridge it never costs EM its
        guarantee that the likelihood rises (Ingrassia, 2004).
        """
        floor = self.floor
        if self.shape == "spherical":
            floor = np.full_like(floor, floor.mean())
            spreads = np.broadcast_to(spreads.mean(axis=1, keepdims=True), spreads.shape)
        if self.can_tilt:
            unit = np.sqrt(floor)
            found, axes = np.linalg.eigh(spreads / np.outer(unit, unit))
            kept = np.maximum(found, 1)
            halves = unit[:, None] * axes * np.sqrt(kept)[:, None]
            covariances = halves @ halves.mT
            whiteners = np.ascontiguousarray(axes.mT / unit / np.sqrt(kept)[:, :, None])
        else:
            found = spreads / floor
            kept = np.maximum(found, 1)
            covariances = np.maximum(spreads, floor)
            whiteners = covariances**-0.5
        log_volumes = (np.log(kept).sum(axis=1) + np.log(floor).sum()) / 2
        return Mixture(weights, means, covariances, whiteners, log_volumes, found.min(axis=1) < 1)


def variance_floor(columns: Floats, share: float) -> Floats:
    """A share of each column's variance, not counting the empty space between distant groups."""
    variances = np.array([column.var() for column in columns])
    varies = variances > 1e-290
    if not varies.any():
        return np.full(len(columns), max(share, 1e-12))
    packed = np.array([_packed_width(column) for column in columns]) ** 2
    # Below a million-millionth of the variance, rounding would decide a component's shape.
    floor = np.maximum(share * np.minimum(variances, packed), 1e-12 * variances)
    return np.where(varies, floor, floor[varies].min())


def _packed_width(column: Floats) -> float:
    """How wide a column would be if every gap between its values were the median gap."""
    gaps = np.diff(np.sort(column[:: len(column) // 5000 + 1]))
    gaps = gaps[gaps > 0]
    return float(np.sort(gaps)[(len(gaps) - 1) // 2]) * len(gaps) if len(gaps) else np.inf
