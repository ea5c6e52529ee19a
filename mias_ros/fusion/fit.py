"""Fits a body, and how it really stood, to the looks of all stances: Gauss-Newton with robust weights.

Sway and breathing are unknown functions of time. They enter as covariances, which integrates them out.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.lapack import dtrtri
from scipy.spatial.transform import Rotation

from mias_ros.arrays import Floats, Mask
from mias_ros.body.statistics import INDEX, statistics
from mias_ros.evidence import Sex
from mias_ros.fusion import doubt
from mias_ros.fusion.glints import glints
from mias_ros.fusion.looks import Looks, Seen
from mias_ros.fusion.surface import Patches, Surface
from mias_ros.scan.booth import Booth
from mias_ros.template import template

POSE_SDS = np.array([np.radians(1.2), np.radians(2.0), np.radians(0.7), 0.025, 0.025])
"""Lean forwards, turn and lean sideways; then the step sideways and forwards.

People miss the turn by more, but a freer one would be used to explain away an unusual section.
"""
HEIGHT_SD_M = 0.002
GATES_M = (0.1, 0.06, 0.04, 0.03, 0.02, 0.02, 0.02, 0.02, 0.02)
"""For each round, how far from its look a glint may be. The first rounds only find the person."""
FINDING_ROUNDS = 3
CHEST_START_M = {"chest_girth": 0.06, "chest_depth": 0.025}
"""Added to a woman's chest once she is found, and taken from a man's.

A bust echoes more faintly than the breastbone, so a fit that starts flat stays flat; a coat passes for a
man's chest. From the far side, the fit falls back to the skin.
"""
MOST_SWELLING = 6.0
ON_SKIN_M = 0.008


@dataclass(frozen=True)
class Stood:
    """What the fit made of one take."""

    looks: Looks
    angle: float
    """The true turn, in radians."""
    places: Floats
    """(n, 3) Where each look met the body, in the mannequin's frame."""
    areas_m2: Floats
    """(n,) Of each look's glint."""
    on_skin: Mask
    """(n,) Whether the fitted skin explains the look."""


@dataclass(frozen=True)
class Fit:
    surface: Surface
    parameters: Floats
    covariance: Floats
    takes: tuple[Stood, ...]
    surprise: float
    """How badly the surface explains the looks; it means something only beside another."""

    def body(self) -> Floats:
        """The mannequin's vertices."""
        return template().settle(self.surface.whole.vertices(self.parameters))

    def likely_bodies(self, count: int) -> Iterator[Floats]:
        """Others that the echoes allow, the same ones each time."""
        steps = np.random.default_rng(0).standard_normal((count, len(self.parameters)))
        drawn = self.parameters + steps @ np.linalg.cholesky(self.covariance).T
        return map(template().settle, self.surface.whole.vertices(drawn))


@dataclass(frozen=True)
class _Linear:
    """One take's n looks against the present body and pose."""

    misses_m: Floats
    sds_m: Floats
    slopes: Floats
    """(n, parameters + pose) Of each predicted range."""
    places: Floats
    areas_m2: Floats


def finished(fits: Iterable[Fit]) -> Fit:
    *_, last = fits
    return last


def fit_echoes(surface: Surface, takes: Seen, height_m: float, booth: Booth) -> Iterator[Fit]:
    """Ever closer fits: one once the person is found, and one after each later round."""
    body, swelling = surface.parameters, slice(surface.shapes, surface.parameters)
    prior = np.ones(body + len(POSE_SDS) * len(takes))
    crown = surface.whole.part(surface.whole.mean[:, 1].argmax(axis=0, keepdims=True))
    taller = np.zeros(len(prior))
    taller[:body] = crown.slopes(np.array([[0, 1 / HEIGHT_SD_M, 0]]))[0]
    lacking = (height_m - crown.mean[0, 1]) / HEIGHT_SD_M
    state = taller * lacking / (taller @ taller)
    motions = [doubt.sway_covariance(*take) + doubt.breath_covariance(*take, height_m) for take in takes]

    for number, gate in enumerate(GATES_M):
        if number == FINDING_ROUNDS:
            state[: surface.shapes] += _chest_start(surface.sex)
        patches = surface.patches(state[:body])
        # Equations of unit noise: slopes by each unknown, and last what they should add up to.
        equations = [np.r_[taller, lacking][None]]
        surprise, stood = 0.0, []
        for index, (looks, asked) in enumerate(takes):
            columns = np.r_[:body, body + index * len(POSE_SDS) + np.arange(len(POSE_SDS))]
            pose = state[columns[body:]] * POSE_SDS + (0, asked, 0, 0, 0)
            linear = _linearise(patches, looks, pose, height_m, booth, gate)
            noise, at_rest = doubt.robust_covariance(looks, linear.misses_m, linear.sds_m, motions[index])
            system = np.c_[linear.slopes, linear.misses_m + linear.slopes @ state[columns]]
            white = solve_triangular(np.linalg.cholesky(noise), system, lower=True) if len(noise) else system
            equations.append(np.zeros((len(white), len(prior) + 1)))
            equations[-1][:, np.r_[columns, -1]] = white
            surprise += np.log1p((at_rest / 0.003) ** 2).clip(max=3).sum()
            on_skin = (np.abs(at_rest) < ON_SKIN_M) & (linear.sds_m < 1.5 * ON_SKIN_M)
            stood.append(Stood(looks, pose[1], linear.places, linear.areas_m2, on_skin))
        state, covariance = _solved(np.vstack(equations), prior)
        # MacKay's rule: someone unlike the population needs more swelling than most people do.
        determined = (1 - prior * covariance.diagonal())[swelling].sum()
        prior[swelling] = np.clip(
            determined / (state[swelling] @ state[swelling] + 1e-9), MOST_SWELLING**-2, 1
        )
        surprise += state[: surface.shapes] @ state[: surface.shapes]
        if number >= FINDING_ROUNDS - 1:
            yield Fit(surface, state[:body], covariance[:body, :body], tuple(stood), surprise)


def explained(takes: Sequence[Stood]) -> float:
    """The share of each run's brightest echo that lies on the fitted skin."""
    on_skin = np.concatenate([take.on_skin[take.looks.shares == 1] for take in takes])
    return float(on_skin.sum() / max(len(on_skin), 1))


def _solved(equations: Floats, prior: Floats) -> tuple[Floats, Floats]:
    """The likeliest unknowns and their covariance. `prior` is each one's precision about zero."""
    gram = equations.T @ equations
    root = dtrtri(np.linalg.cholesky(gram[:-1, :-1] + np.diag(prior)).T)[0]
    covariance = root @ root.T  # Thrice as fast as a general inverse.
    return covariance @ gram[:-1, -1], covariance


def _chest_start(sex: Sex) -> Floats:
    correction = statistics(sex, "sensor").correction
    fuller = np.array([*CHEST_START_M.values()]) @ correction[[INDEX[name] for name in CHEST_START_M]]
    return fuller if sex == "female" else -fuller


def _linearise(
    patches: Patches, looks: Looks, pose: Floats, height_m: float, booth: Booth, gate_m: float
) -> _Linear:
    _, up, forward = Rotation.from_euler("xzy", pose[[0, 2, 1]]).as_matrix()
    hips = np.array([-pose[3], height_m / 2, -pose[4]])
    count = len(looks.side)
    ranges, spreads, areas = np.zeros((3, count))
    slopes, places = np.zeros((count, patches.lifts.shape[1] + len(pose))), np.zeros((count, 3))
    for side in np.unique(looks.side):
        rows, axis = looks.side == side, forward * (1 - 2 * side)
        arms = np.outer(looks.heights_m[rows] - hips[1], up) + booth.sensor_distance_m * axis
        seen = glints(patches, looks.where(rows), hips + arms, axis, np.radians(booth.beam_width_deg), gate_m)
        ranges[rows], spreads[rows], areas[rows] = seen.ranges_m, seen.spreads_m, seen.areas_m2
        places[rows] = seen.places
        towards = hips + arms - seen.places
        towards /= np.linalg.norm(towards, axis=1, keepdims=True)
        slopes[rows] = -np.hstack([seen.lifts, np.c_[np.cross(arms, towards), towards[:, ::2]] * POSE_SDS])
    sds = np.hypot(doubt.range_sds(looks, spreads, areas), (gate_m - GATES_M[-1]) / 4)
    return _Linear(looks.ranges_m - ranges, sds, slopes, places, areas)
