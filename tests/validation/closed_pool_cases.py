"""What every solver must keep over a long run."""

import numpy as np

from sim.theory import DEPTH, heights, simulate, solvers_that_accept
from validation.case import Curve, Miss, Plot, Result, case

SIDE, CELLS, RADIUS = 0.4, 16, 0.025


@case("Ten minutes of drops in a closed pool", full_size=True)
def closed_pool(folder):
    """A ball falls at a random place every two seconds, 300 times, into a 0.4 m pool of 16 × 16 cells, under every
    grid solver that an impact disturbs. The surface is read while the ball lies on the floor. Drift is the largest error
    in volume, net of the ball, as a share of the pool's. Growth is how far the waves' mean potential energy in the last
    five minutes exceeds that in the four before; its bound leaves room for the random places."""
    ball = {"radius": RADIUS, "drop": {"height": 0.15, "first": 0.5, "every": 2, "at": "random"}}
    scene = {"duration": 601, "pool": {"size": [SIDE, SIDE]}, "objects": {"ball": ball}, "output": {"fps": 1}}
    solvers = solvers_that_accept(folder, {**scene, "rain": {}, "dynamics": {"grid": [CELLS] * 2}})
    solvers = [solver for solver in solvers if solver != "hybrid"]  # its particles would take minutes
    assert {"iwave", "wave_particles", "wave_equation", "spectral"} <= set(solvers)
    minutes, misses, drifts, energies = np.arange(1, 11), [], [], []
    for solver in solvers:
        trace = heights(simulate(folder / solver, {**scene, "dynamics": {"solver": solver, "grid": [CELLS] * 2}}))[2::2]
        drift = np.abs(trace.mean(axis=(1, 2)) - 4 / 3 * np.pi * RADIUS**3 / SIDE**2) / DEPTH
        energy = trace.var(axis=(1, 2)).reshape(10, -1).mean(axis=1)
        misses.append(Miss(f"`{solver}`: drift", drift.max(), 1e-4, ""))
        misses.append(Miss(f"`{solver}`: growth", np.maximum(energy[5:].mean() / energy[1:5].mean() - 1, 0), 0.1))
        drifts.append(Curve(solver, minutes, drift.reshape(10, -1).max(axis=1)))
        energies.append(Curve(solver, minutes, 1000 * np.sqrt(energy)))
    return Result(misses, [Plot("Minute", "Drift in volume", drifts, "y"), Plot("Minute", "RMS height (mm)", energies)])
