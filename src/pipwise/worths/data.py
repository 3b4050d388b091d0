"""What `worth` gives as JSON."""

from dataclasses import asdict
from typing import Any

from pipwise.api.intervals import CONFIDENCE
from pipwise.worths.rate_words import rate_words
from pipwise.worths.results import Figures, Rate, Step
from pipwise.worths.sentences import worth_sentences


def worth_data(worth: Figures) -> dict[str, Any]:
    sampled = {"interval": worth.interval, "confidence": CONFIDENCE, "n": worth.n, "seed": worth.seed}
    return {
        "score": worth.score,
        **({"scores": worth.scores} if worth.scores else {}),
        "method": worth.method,
        **(sampled if worth.n else {"error": worth.error}),
        "measure": worth.measure,
        "play": worth.manner.strip(),
        "is_chance": worth.is_chance,
        "minimize": worth.minimize,
        "steps": list(map(step_data, worth.steps)),
        "rates": [_rate_data(worth, rate) for rate in worth.rates],
        "curves": [
            {"parameter": curve.parameter, "shape": curve.shape, "points": list(map(_point, curve.steps))}
            for curve in worth.curves
        ],
        "skipped": list(map(asdict, worth.skipped)),
        "sentences": [sentence._asdict() for sentence in worth_sentences(worth)],
        "notes": list(worth.notes),
    }


def step_data(step: Step) -> dict[str, Any]:
    optional = ("error", "interval", "n", "changes", "intervals", "measure")
    return {
        key: value for key, value in asdict(step).items() if key != "help" and not (key in optional and value is None)
    }


def _point(step: Step | None) -> dict[str, Any] | None:
    kept = ("step", "value", "change", "error", "interval")
    return {key: value for key, value in step_data(step).items() if key in kept} if step else None


def _rate_data(worth: Figures, rate: Rate) -> dict[str, Any]:
    return {
        "parameter": rate.of.parameter,
        "step": rate.of.step,
        "in": rate.unit.parameter,
        "about": rate.about,
        "short": _point(rate.short),
        "enough": _point(rate.enough),
        "text": rate_words(worth, rate),
    }
