"""What the instructor has ruled on an assignment. It is kept, so a later run cannot undo it."""

from collections.abc import Sequence
from pathlib import Path

from ..core.words import listed
from .course import load, save
from .grader import Result
from .inbox import Parcel
from .outcomes import BETTER, LOWER, Outcome
from .source import ClassroomError


class Decisions:
    def __init__(self, path: Path) -> None:
        self._path = path
        stored = load(path) if path.exists() else {}
        self.chosen: dict[str, str] = stored.get("chosen files", {})
        self.accepted: dict[str, str] = stored.get("accepted ids", {})
        self._confirmed: dict[str, str] = stored.get("confirmed", {})
        self._counts: dict[str, str] = stored.get("answered twice", {})
        self.provisional: list[str] = stored.get("uploaded as provisional", [])

    def choose(self, names: Sequence[str], parcels: dict[str, Parcel]) -> None:
        owners = {str(file.path): who for who, parcel in parcels.items() for file in parcel.files}
        for name in names:
            if name not in owners:
                raise ClassroomError(f"No student handed in {name!r}. Give the name as listed.")
            self.chosen[owners[name]] = name
            self._save()

    def accept(self, results: dict[str, Result]) -> None:
        for who, result in results.items():
            if result.marks_as_typed is None:
                raise ClassroomError(f"{who} has no graded notebook with another id to accept.")
            self.accepted[who] = result.typed_id
            self._save()

    def confirm(self, outcomes: dict[str, Outcome], students: Sequence[str]) -> None:
        """Close these students' queries. Another notebook, id or score opens one again."""
        for who, outcome in outcomes.items():
            doubts = "; ".join(outcome.notes)
            ruling = f"{doubts}, in notebook {outcome.notebook}"
            # Version 0.1.0 stored the doubts alone.
            if (who in students and outcome.query) or self._confirmed.get(who) == doubts:
                self._confirmed[who] = ruling
                self._save()
            if self._confirmed.get(who) == ruling:
                outcome.query = ""

    def keep(self, outcomes: dict[str, Outcome], better: list[str], lower: list[str]) -> None:
        """Rule on answers that were set twice. A ruling is for one notebook."""
        if both := set(better) & set(lower):
            raise ClassroomError(
                f"Give --keep-better or --keep-lower for {listed(both)}, not both."
            )
        for who, counts in (dict.fromkeys(better, BETTER) | dict.fromkeys(lower, LOWER)).items():
            if not outcomes[who].answered_twice:
                raise ClassroomError(f"{who} has no graded notebook that gains by a second answer.")
            self._counts[who] = f"{counts}, in notebook {outcomes[who].notebook}"
            self._save()
        for who, outcome in outcomes.items():
            counts, _, notebook = self._counts.get(who, "").partition(", in notebook ")
            outcome.settle_answers(counts if notebook == outcome.notebook else "")

    def upload_provisional(self, students: list[str]) -> None:
        self.provisional = sorted({*self.provisional, *students})
        self._save()

    def _save(self) -> None:
        rulings = {
            "chosen files": self.chosen,
            "accepted ids": self.accepted,
            "confirmed": self._confirmed,
            "answered twice": self._counts,
            "uploaded as provisional": self.provisional,
        }
        save(self._path, rulings)
