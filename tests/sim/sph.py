"""Runs a scene under `sph`, and reads its particles."""

import numpy as np
from scipy import optimize

from sim.theory import DENSITY, GRAVITY, simulate


def flow(folder, scene, radius, fps=30, start=None):
    """The positions as [frame, particle, xyz], NaN before a particle's birth, and the trace's folder."""
    dynamics = {"solver": "sph", "sph": {"particle_radius": radius}, **scene.get("dynamics", {})}
    trace = simulate(folder, {**scene, "dynamics": dynamics, "output": {"fps": fps, "format": "png"}}, start)
    alive = np.load(trace / "alive.npy")
    positions = np.where(alive[..., None], np.load(trace / "particles.npy").astype(float), np.nan)
    return positions[:, alive[-1]], trace


def block(low, high):
    return {"block": {"min": low, "max": high}}


def speeds(positions, fps=30):
    return np.linalg.norm(np.diff(positions, axis=0), axis=2) * fps


def swing(turn, rate, decay, a, b):
    return np.exp(-decay * turn) * (a * np.cos(2 * np.pi * rate * turn) + b * np.sin(2 * np.pi * rate * turn))


def drop_period(folder, radius, tension):
    """Of a nearly weightless block of 12 x 9 x 9 mm, over Rayleigh's."""
    period = 2 * np.pi * np.sqrt(DENSITY * 3 * 0.012 * 0.009**2 / (4 * np.pi) / (8 * tension))
    scene = {"duration": 4 * period, "gravity": 0.01, "pool": {"size": [0.03, 0.03], "depth": 0.02}, "liquid": {"surface_tension": tension, "viscosity": 0.01}}
    positions, _ = flow(folder, {**scene, "initial": block([-0.006, 0, -0.0045], [0.006, 0.009, 0.0045])}, radius, 120)
    stretch = positions.var(axis=1) @ [2, -1, -1]
    turns = np.arange(len(stretch)) / 120 / period
    return 1 / optimize.curve_fit(swing, turns[turns > 1.5], stretch[turns > 1.5] / stretch[0], [1, 0, 1, 0])[0][0]


def puddle_height(folder, radius, tension):
    """Of a strip that spreads from one end of a channel, over that of a puddle whose edge stands upright."""
    height, width = np.sqrt(2 * tension / (DENSITY * GRAVITY)), max(12 * radius, 0.01)
    scene = {"duration": 1, "pool": {"size": [30 * height, width], "depth": 0.02}, "liquid": {"surface_tension": tension, "viscosity": 0.02}}
    start = block([-15 * height, -0.02, -width / 2], [-9 * height, 1.4 * height - 0.02, width / 2])
    points = flow(folder, {**scene, "initial": start}, radius)[0][-10:].reshape(-1, 3)
    return 2 * (points[points[:, 0] < -10 * height, 1].mean() + 0.02) / height
