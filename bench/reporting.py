"""Whole-process times to write the report of each built-in rule at its defaults, with an empty cache."""

import json
from tempfile import TemporaryDirectory

from measuring import heading, measure, report

from pipwise import list_rules

ALLOWED = 60


def main() -> None:
    heading("Reporting")
    for name in (entry["name"] for entry in list_rules()):
        with TemporaryDirectory() as folder:
            run = measure("-m", "pipwise", "report", name, "--out", f"{folder}/page.html", "--json", repeat=1)
        late = dict.fromkeys(each["part"] for each in json.loads(run.output)["left_out"])
        measured = f"{run.seconds:.1f} s" + f", out of time for some of: {', '.join(late)}" * bool(late)
        report(f"`report {name}`", measured, f"{ALLOWED} s", run.seconds < ALLOWED)


if __name__ == "__main__":
    main()
