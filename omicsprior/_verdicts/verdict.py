"""One verdict for a claim, from what every setting says about it."""

from collections.abc import Sequence
from dataclasses import dataclass

from omicsprior._verdicts.evidence import FAILS, HOLDS, NO_VERDICT, UNRESOLVED, Evidence


@dataclass(frozen=True)
class Verdict:
    name: str
    setting: str
    """The one that breaks the claim worst, or that leaves it open; empty for a robust claim."""
    reason: str


def decide(evidence: Sequence[Evidence]) -> Verdict:
    """One clear failure makes a claim sensitive. It is robust only if nothing is left open."""
    by_severity = sorted(evidence, key=lambda found: -found.severity)
    failed, open_, held, silent = (
        [found for found in by_severity if found.outcome == outcome]
        for outcome in (FAILS, UNRESOLVED, HOLDS, NO_VERDICT)
    )
    if failed:
        also = f" It also fails under {_listed(failed[1:])}." if failed[1:] else ""
        return Verdict("sensitive", failed[0].setting, failed[0].reason + also)
    if open_:
        so_far = (
            f" It holds under {len(held)} of {len(held) + len(open_)} settings." if held else ""
        )
        return Verdict("unresolved", open_[0].setting, open_[0].reason + so_far)
    if not held:
        why = f" {silent[0].reason}" if silent else ""
        return Verdict("unresolved", "", f"No setting tested this claim.{why}")
    count = "the one setting" if len(held) == 1 else f"all {len(held)} settings"
    skipped = f" Not tested by {_listed(silent)}." if silent else ""
    return Verdict("robust", "", f"Robust to the priors tried: it holds under {count}.{skipped}")


def _listed(evidence: Sequence[Evidence], limit: int = 3) -> str:
    names = ", ".join(f"`{found.setting}`" for found in evidence[:limit])
    return names + (f" and {len(evidence) - limit} more" if len(evidence) > limit else "")
