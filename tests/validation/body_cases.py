"""Bodies that float and sink."""

import numpy as np
from scipy import optimize

from meshes import ring, saved
from sim.theory import DENSITY, GRAVITY, simulate
from validation.case import Curve, Miss, Plot, Result, case


def ring_share(wet):
    """Of a flat torus's volume, when this share of its height is under: that of a circle's segment."""
    angle = 2 * np.arccos(1 - 2 * wet)
    return (angle - np.sin(angle)) / (2 * np.pi)


@case("A floating body's draught", full_size=True)
def draught(folder):
    """A ball, a slab and a torus from an OBJ file, each 20 mm high, start half under and settle for 4 s with
    `two_way` coupling under `spectral`. The draught counts from the level of the liquid, and by Archimedes'
    principle it should displace the body's own weight."""
    shapes = {
        "ball": ({"radius": 0.01}, lambda wet: wet**2 * (3 - 2 * wet)),
        "slab": ({"shape": "box", "size": [0.06, 0.02, 0.05]}, lambda wet: wet),
        "torus": ({**saved(folder, ring(1 / 3)), "length": 0.06}, ring_share),
    }
    shares, curves = np.array([0.1, 0.5, 0.85]), []
    for name, (shape, share_under) in shapes.items():
        objects = {
            str(i): {**shape, "density": share * DENSITY, "coupling": "two_way", "position": [0.13 * (i - 1), 0, 0]}
            for i, share in enumerate(shares)
        }
        dynamics = {"solver": "spectral", "grid": [64, 32], "damping": 4}
        scene = {"duration": 4, "pool": {"size": [0.4, 0.2]}, "dynamics": dynamics, "objects": objects}
        trace = simulate(folder / name, scene)
        level = np.load(trace / "height.npy")[-1].mean()
        measured = [level + 0.01 - np.load(trace / f"objects/{key}.npy")[-1, 1] for key in objects]
        theory = [0.02 * optimize.brentq(lambda wet: share_under(wet) - share, 0, 1) for share in shares]
        curves.append(Curve(name, shares, 1000 * np.array(measured), 1000 * np.array(theory)))
    misses = [Miss(f"Draught of the {c.label}", np.abs(c.measured / c.theory - 1).max(), 0.02) for c in curves]
    return Result(misses, [Plot("Density, as a share of the liquid's", "Draught (mm)", curves)])


def standard_drag(reynolds):
    """The standard drag curve of Clift, Grace and Weber (1978), up to a Reynolds number of 44,000."""
    w = np.log10(reynolds)
    if reynolds < 260:
        return 24 / reynolds * (1 + (0.1315 * reynolds ** (0.82 - 0.05 * w) if reynolds < 20 else 0.1935 * reynolds**0.6305))
    if reynolds < 1500:
        return 10 ** (1.6435 - 1.1242 * w + 0.1558 * w**2)
    return 10 ** (-2.4571 + 2.5558 * w - 0.9295 * w**2 + 0.1049 * w**3 if reynolds < 12000 else -1.9181 + 0.637 * w - 0.0636 * w**2)


@case("A sinking ball's terminal speed")
def terminal_speed(folder):
    """A glass ball of radius 5 mm sinks through liquids from thick syrup to water, at Reynolds numbers from 0.001
    to 7,000. Its speed after 1.5 s is set against that at which the standard drag curve of Clift, Grace and
    Weber carries its weight. That curve starts as Stokes's law, and the model's drag is a fit to it."""
    radius, density, viscosities = 0.005, 2500, np.geomspace(0.001, 30, 10)
    weight, measured, theory = 8 / 3 * radius * (density / DENSITY - 1) * GRAVITY, [], []
    for viscosity in viscosities:
        scene = {
            "duration": 2,
            "pool": {"size": [4, 4], "depth": 3},
            "liquid": {"viscosity": viscosity},
            "dynamics": {"solver": "spectral", "grid": [8, 8]},
            "objects": {"ball": {"radius": radius, "density": density, "position": [0, -0.1, 0]}},
            "output": {"fps": 10},
        }
        path = np.load(simulate(folder / str(viscosity), scene) / "objects/ball.npy")
        measured.append((path[15, 1] - path[19, 1]) / 0.4)
        rate = 2 * radius * DENSITY / viscosity
        theory.append(optimize.brentq(lambda speed: standard_drag(rate * speed) * speed**2 - weight, 1e-9, 2))
    curve = Curve("ball", viscosities, np.array(measured), np.array(theory))
    miss = Miss("Terminal speed", np.abs(curve.measured / curve.theory - 1).max(), 0.02)
    return Result([miss], [Plot("Viscosity (Pa s)", "Speed (m/s)", [curve], "xy")])
