"""The steps of COP-k-means and PCK-means, and what each one says."""

import numpy as np

from ...core.guidance import Guidance, as_typed, linked_to
from ...core.numeric import NOISE, Ints
from ...core.run import record
from ...core.words import count, listed, number, sentence
from ...search.nearest import nearest_center
from ..guided import GuidedAssigned, count_broken
from ..narration import CentersStep, Start
from .links import Links

COP_PSEUDOCODE = (
    "group must-linked points; choose k centres",
    "repeat",
    "  give each group to the nearest centre that breaks no cannot-link",
    "  move each centre to its points' mean",
    "until no point changes cluster",
    "at a dead end, restart in another order",
)
PCK_PSEUDOCODE = (
    "choose k starting centres",
    "repeat",
    "  put each point where distance² + the price of broken links is least",
    "  move each centre to its points' mean",
    "until no point changes cluster",
)
SHARED_CODE = {
    1: ["def linked_k_means … ) -> Events"],
    4: ["# Move each centre … yield"],
    5: ["if n_changed … return"],
}
COP_CODE = SHARED_CODE | {
    3: ["group = next_turn … if costs[group", "chosen[group] = cluster … costs[rival,", "= cop("],
    6: ["if costs[group, … break", "if DEAD_END in … return"],
}
RESTART_CODE = ["turns = links.turns", "# On a restart, a group … put_first"]
LATER_ROUND_CODE = ["chosen = no_worse", "old = before[ … improve("]
PCK_CODE = SHARED_CODE | {3: ["for cluster in … if is_gain", "sse, n_broken = … return", "= pck("]}


@record
class LinkedStart(Start):
    links: Links
    restarts: int = 0  # dead ends that were met from other centres

    @property
    def guidance(self) -> Guidance:
        return self.links.guidance

    @property
    def text(self) -> str:
        links, sizes = self.links, np.bincount(self.links.group)
        intro = f"{count(len(links.must), 'must-link')}, {count(len(links.cannot), 'cannot-link')}."
        if self.restarts:
            intro = f"After {self.restarts} dead ends, restart from new centres."
        elif not len(links.rows):
            intro = "There are no links, so this is plain k-means."
        elif contradiction := links.contradiction(self.data):
            intro = f"{contradiction} One must break."
        elif sizes.max() > 2:
            largest = self.data.group(links.rows[links.group == sizes.argmax()])
            intro += f" Must-links chain: {largest} all belong together."
        text = f"{intro} {super().text}"
        return (
            text if len(text) < 230 else f"{intro} Start with {count(len(self.centers), 'centre')}."
        )


@record
class DeadEnd(CentersStep):
    """Each cluster holds a point that `row`, or its group, cannot be with."""

    links: Links
    row: int
    placed: Ints  # each linked row's cluster so far
    restarts: int  # how many came before this dead end

    line = 6
    action = "Assign points"

    @property
    def labels(self) -> Ints:
        labels = np.full(len(self.data), NOISE)
        labels[self.links.rows] = self.placed
        return labels

    @property
    def blocking(self) -> Ints:
        """For each cluster, a cannot-link that rules it out: (row in the group, other row)."""
        links = self.links
        pairs = np.vstack([links.cannot, links.cannot[:, ::-1]])
        group = links.group[np.searchsorted(links.rows, self.row)]
        pairs = pairs[(links.group[pairs[:, 0]] == group) & (self.placed[pairs[:, 1]] >= 0)]
        return links.rows[pairs[np.unique(self.placed[pairs[:, 1]], return_index=True)[1]]]

    @property
    def _subject(self) -> str:
        alone = (self.blocking[:, 0] == self.row).all()
        return self.data.name(self.row) + ("" if alone else "'s group")

    @property
    def text(self) -> str:
        subject, others = self._subject, self.blocking[:, 1]
        where = (f"{self.data.name(row)} in cluster {c}" for c, row in enumerate(others))
        title = f"Dead end number {self.restarts + 1}" if self.restarts else "Dead end"
        return (
            f"{title}: {subject} cannot be with {listed(where, most=3)}, so no cluster is left. "
            "That does not prove the links impossible: restart in another order."
        )

    @property
    def error_message(self) -> str:
        """The error to report if no restart succeeds."""
        k, name = len(self.centers), self.data.name
        others = listed(map(name, self.blocking[:, 1]), most=4)
        proof = f"No partition into {count(k, 'cluster')} satisfies these constraints."
        if k > 2:
            proof = "That is not proof that no partition satisfies the constraints."
        return (
            f"COP-k-means still meets a dead end after {count(self.restarts, 'restart')}: "
            f"cannot-links to {others} left no cluster for {self._subject}. {proof} "
            "Raise n_clusters, or remove a cannot-link. In Python, those links are "
            f"{as_typed(self.data, self.blocking)}, and PCKMeans may break one."
        )


class LinkedAssigned(GuidedAssigned):
    def _example(self) -> str:
        """One point that links keep from its nearest centre, and how many more there are."""
        rows, labels, guidance = self.overruled, self.labels, self.guidance
        if not len(rows):
            return ""
        row, name = rows[0], self.data.name
        nearest = nearest_center(self.data.local[[row]], self.local_centers)[0]
        together, apart = linked_to(guidance.must_link, row), linked_to(guidance.cannot_link, row)
        why = ""
        if len(apart := apart[labels[apart] == nearest]):
            why = f", to avoid {name(apart[0])}"
        elif len(together := together[labels[together] == labels[row]]):
            why = f", to be with {name(together[0])}"
        more = f" Links overrule {len(rows) - 1:,} more." if len(rows) > 1 else ""
        return f"{sentence(name(row))} takes centre {labels[row]}, not {nearest}{why}.{more}"


@record
class COPAssigned(LinkedAssigned):
    restarts: int

    @property
    def text(self) -> str:
        text = self._report(self._example(), f"SSE is {number(self.sse)}.", "COP-k-means")
        if self.restarts and self.round == 1:
            return f"Restart {self.restarts} gets through. {text}"
        return text


@record
class PCKAssigned(LinkedAssigned):
    price: float

    @property
    def text(self) -> str:
        broken = count_broken(self.guidance, self.labels)
        score = f"No link is broken, so the cost is the SSE, {number(self.sse)}."
        if broken:
            score = (
                f"Cost: SSE {number(self.sse)} + {count(broken, 'broken link')} × "
                f"{number(self.price)} = {number(self.objective)}."
            )
        return self._report(self._example(), score, "PCK-means")
