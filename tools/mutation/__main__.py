"""python -m tools.mutation [FILTER] [--sample N] [--list CATEGORY]. Exits with 1 if `check` misses a broken mutant."""

from __future__ import annotations

import argparse
import sys
import time
from collections import Counter

from tools.mutation.campaign import CATEGORIES, judge
from tools.mutation.subjects import SUBJECTS


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.mutation", description="Mutation testing of clt check.")
    parser.add_argument("filter", nargs="?", default="", help="only the launches whose description contains this")
    parser.add_argument("--sample", type=int, help="only this many mutants of each family for each launch")
    parser.add_argument("--list", action="append", choices=CATEGORIES, default=["missed"], help="print these mutants")
    options = parser.parse_args()
    subjects = [subject for subject in SUBJECTS if options.filter in str(subject)]
    if not subjects:
        parser.error("no launch matches; they are:\n" + "\n".join(map(str, SUBJECTS)))

    families: dict[str, Counter[str]] = {}
    for subject in subjects:
        started, counts = time.process_time(), Counter[str]()
        for outcome in judge(subject, options.sample):
            counts[outcome.category] += 1
            families.setdefault(outcome.mutant.family, Counter())[outcome.category] += 1
            if outcome.category in options.list:
                print(f"  {outcome.category}: {outcome.mutant}: {outcome.broken or ''} {', '.join(outcome.codes)}")
        totals = ", ".join(f"{counts[category]} {category}" for category in CATEGORIES)
        print(f"{subject}: {totals} ({time.process_time() - started:.0f} s)", flush=True)

    total = sum(families.values(), Counter[str]())
    print(f"\n| Family | Mutants | {' | '.join(map(str.capitalize, CATEGORIES))} |\n|---|{'--:|' * 5}")
    for family, counts in (*sorted(families.items()), ("all", total)):
        print(f"| {family} | {counts.total()} | {' | '.join(str(counts[category]) for category in CATEGORIES)} |")
    return int(total["missed"] > 0)


if __name__ == "__main__":
    sys.exit(main())
