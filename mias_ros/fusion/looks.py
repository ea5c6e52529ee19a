"""Sweeps to looks: each echo in a short run of sweeps, told apart by range and by how fast that changes.

One sweep cannot part echoes within 40 mm of each other, and the brightest hides the rest. But the slider
nears what is ahead of it and leaves what is behind, so their phases turn at different rates.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mias_ros.arrays import Floats, Indices, Mask
from mias_ros.devices.radar.grid import SIDE_GRID
from mias_ros.devices.radar.peaks import find_peaks
from mias_ros.fusion.pairs import REACH_M, Pairs, find_pairs
from mias_ros.fusion.takes import Take, Track

RUN = 13
"""Sweeps. The slider covers 50 mm in them, about as far as an echo's rate stays the same."""
HOP = 6
RATES = 24
RATE_PERIOD_M_S = 299_792_458 / 60.5e9 / 2 * SIDE_GRID.rate_hz
"""Rates that differ by half a wavelength a sweep look alike."""
FAINTEST = 2.0
SIDELOBE = 0.2
"""A sweep that drops out spills a seventh of each echo into every other rate."""
ARMPIT = 0.77
"""Above this share of the height, raised arms are heard."""
STEADY = 0.6
"""The other radar's pulse is in one sweep only, so it is missing from the run's median."""


@dataclass(frozen=True)
class Looks:
    """One take's echoes. All arrays are (n,)."""

    side: Indices
    """Into `SIDES`."""
    stamps: Floats
    heights_m: Floats
    climbs_m_s: Floats
    """The slider's speed upwards."""
    ranges_m: Floats
    rates_m_s: Floats
    """Of the range, give or take `RATE_PERIOD_M_S`."""
    loudness: Floats
    """Amplitude, over the noise of one sweep."""
    shares: Floats
    """Amplitude, over that of the run's brightest echo."""
    behind: Floats
    """The amplitude of the brightest echo a garment's depth farther off, over its own."""

    layering: Floats
    """1 where a much fainter echo was merged in from just behind, -1 where a fainter one from in front."""

    @classmethod
    def joined(cls, parts: Sequence["Looks"]) -> "Looks":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def where(self, kept: Mask) -> "Looks":
        return Looks(*(getattr(self, field.name)[kept] for field in fields(self)))


Seen = Sequence[tuple[Looks, float]]
"""Each take's looks, with the angle that was asked for."""


def seen_in(takes: Sequence[Take], height_m: float) -> Seen:
    return [(body_looks(take, height_m), np.radians(take.stance.angle_deg)) for take in takes]


def body_looks(take: Take, height_m: float) -> Looks:
    """Those of trunk and legs."""
    looks = looks_of(take)
    return looks if take.stance.arms == "down" else looks.where(looks.heights_m < ARMPIT * height_m)


def looks_of(take: Take) -> Looks:
    return Looks.joined([_resolve(side, track) for side, track in enumerate(take.tracks)])


def _resolve(side: int, track: Track) -> Looks:
    # Frames that the driver dropped leave zeros, so that the others keep their places in time.
    steps = np.maximum(np.rint(np.diff(track.stamps) * SIDE_GRID.rate_hz), 1)
    slots = np.concatenate([[0], np.cumsum(steps)]).astype(int)
    sweeps = np.zeros((max(slots[-1] + 1, RUN), len(track.grid_m)), "c8")
    sweeps[slots] = track.iq
    runs = sliding_window_view(np.arange(len(sweeps)), RUN)[::HOP]
    runs = runs[np.isin(runs, slots).sum(axis=1) >= RUN - 2]
    iq, noise = sweeps[runs], np.median(track.peaks.noise)

    lags, turns = np.arange(RUN) - RUN // 2, np.fft.fftfreq(RATES)
    taper = np.hanning(RUN + 2)[1:-1]
    filters = (np.exp(2j * np.pi * np.outer(turns, lags)) * taper / taper.sum()).astype("c8")
    spectra = filters @ iq
    peaks = find_peaks(spectra, track.grid_m, 2)
    run, rate, rank = np.nonzero(peaks.amplitudes > FAINTEST * noise)
    ranges, amplitudes = peaks.ranges_m[run, rate, rank], peaks.amplitudes[run, rate, rank]

    point = np.searchsorted(track.grid_m, ranges)
    by_rate, by_sweep = np.abs(spectra[run, :, point]), iq[run, :, point]
    before, at, after = (by_rate[np.arange(len(run)), (rate + step) % RATES] for step in (-1, 0, 1))
    kept = (at > before) & (at >= after) & (at > SIDELOBE * by_rate.max(axis=1))
    kept &= np.median(np.abs(by_sweep), axis=1) > STEADY * at
    between = 0.5 * (before - after) / np.minimum(before - 2 * at + after, -1e-9)

    # An echo that swells through the run belongs to a moment after its middle.
    lag = ((filters[rate] * lags * by_sweep).sum(axis=1) / spectra[run, rate, point]).real
    when = runs[run, RUN // 2] + lag.clip(-2, 2)
    earlier, heights, later = (np.interp(when + step, slots, track.heights_m) for step in (-3, 0, 3))
    deeper = peaks.ranges_m[run] - ranges[:, None, None]
    behind = (peaks.amplitudes[run] * ((deeper > 0.02) & (deeper < 0.12))).max(axis=(1, 2))
    looks = Looks(
        side=np.full(len(run), side),
        stamps=np.interp(when, slots, track.stamps),
        heights_m=heights,
        climbs_m_s=(later - earlier) * SIDE_GRID.rate_hz / 6,
        ranges_m=ranges,
        rates_m_s=(turns[rate] + between / RATES) * RATE_PERIOD_M_S,
        loudness=amplitudes / noise,
        shares=amplitudes / peaks.amplitudes.max(axis=(1, 2))[run],
        behind=behind / amplitudes,
        layering=np.zeros(len(run)),
    ).where(kept)
    profiles = spectra[run[kept], rate[kept]] / noise
    pairs = find_pairs(profiles, track.grid_m, looks.ranges_m, float(np.linalg.norm(filters[0])))
    return _parted(looks, pairs, peaks.ranges_m[run, rate, 1 - rank][kept])


def _parted(looks: Looks, pairs: Pairs, others_m: Floats) -> Looks:
    """With each merged look replaced by its echoes. A fainter one in front is cloth, and is left out.

    So is one that belongs to the other peak of its profile, at `others_m`.
    """
    parts = [looks.where(~pairs.found)]
    front, back = pairs.amplitudes
    layering = 1.0 * (back < front / 2) - (back > front)
    for ranges_m, loudness in zip(pairs.ranges_m, pairs.amplitudes, strict=True):
        farther = back * (ranges_m < pairs.ranges_m[1])
        part = replace(
            looks,
            ranges_m=ranges_m,
            loudness=loudness,
            shares=looks.shares * (loudness / pairs.amplitudes.max(axis=0)),
            behind=np.maximum(looks.behind * looks.loudness, farther) / loudness,
            layering=layering,
        )
        own = np.abs(ranges_m - looks.ranges_m) < np.fmin(REACH_M, np.abs(ranges_m - others_m))
        parts.append(part.where(pairs.found & own & (loudness > np.maximum(farther, FAINTEST))))
    return Looks.joined(parts)
