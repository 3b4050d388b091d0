"""Whole-process times of small rules, on one core, as ratios to starting a bare Python."""

from measuring import heading, measure, report

from pipwise import list_rules


def main() -> None:
    heading("Start-up")
    bare = measure("-c", "pass", one_core=True).seconds
    commands = {"--help": 0.3} | {f"odds {entry['name']}": 2.0 for entry in list_rules()}
    commands |= {f"odds {name}": 10.0 for name in ("dune.bluff", "energy.party", "slay.party")}
    commands |= {"odds slay.fight": 0.5, "odds mythic.attack offence=10 defence=8": 3.0}
    for command, allowed in commands.items():
        seconds = measure("-m", "pipwise", *command.split(), one_core=True).seconds
        report(
            f"`{command}`", f"{seconds:.2f} s, {seconds / bare:.0f} bare starts", f"{allowed:g} s", seconds <= allowed
        )


if __name__ == "__main__":
    main()
