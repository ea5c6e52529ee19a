"""The options that `mias booth` and `mias simulate` share."""

import argparse
from pathlib import Path

from mias_ros.evidence import SEXES
from mias_ros.scan.protocols import DEFAULT_PROTOCOL, HIGHEST_HEEL_M, PROTOCOLS
from mias_ros.sim.scenario import MISHAPS, Scenario

HIGHEST_HEEL_MM = round(1000 * HIGHEST_HEEL_M)


def add_scan_options(parser: argparse.ArgumentParser) -> None:
    default = Scenario()
    parser.add_argument(
        "--protocol", choices=PROTOCOLS, default=DEFAULT_PROTOCOL, help="how to scan (default: %(default)s)"
    )
    parser.add_argument("--sex", choices=SEXES, help="if left out, the one that fits better")
    parser.add_argument(
        "--shoes",
        type=_heel_m,
        default=0.0,
        metavar="HEEL",
        help="the heel's height, such as 25mm, if shoes are kept on; it is taken off the height",
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="the result folder")

    simulated = parser.add_argument_group("the simulated booth")
    simulated.add_argument(
        "--subject",
        default=default.subject,
        metavar="NAME|MESH",
        help="random (drawn by --seed), slim, average, heavy, dummy, empty, or a mesh file "
        "(default: %(default)s)",
    )
    simulated.add_argument(
        "--clothing",
        default=default.clothing,
        help="none, shirt, jeans, coat, leather, down, wet or wet_shirt (default: %(default)s)",
    )
    simulated.add_argument("--seed", type=_seed, default=default.seed, metavar="N", help="decides all chance")
    simulated.add_argument(
        "--mishap", action="append", default=[], choices=MISHAPS, help="something that goes wrong; may repeat"
    )


def scenario_from(args: argparse.Namespace) -> Scenario:
    return Scenario(
        subject=args.subject,
        sex=args.sex,
        clothing=args.clothing,
        seed=args.seed,
        shoes_m=args.shoes,
        mishaps=tuple(args.mishap),
    )


def _seed(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 0 or more")
    return int(text)


def _heel_m(text: str) -> float:
    number = text.removesuffix("mm")
    if not (text.endswith("mm") and number.isdecimal() and int(number) <= HIGHEST_HEEL_MM):
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a heel of 0mm to {HIGHEST_HEEL_MM}mm, such as 25mm"
        )
    return int(number) / 1000
