"""Runs a scene under `sph`, and reads its particles."""

import numpy as np

from sim.theory import simulate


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
