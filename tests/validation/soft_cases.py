"""Soft bodies, and squash and stretch."""

import json

import numpy as np
from scipy import optimize
from scipy.spatial import ConvexHull

from sim.theory import GRAVITY, simulate
from validation.case import Curve, Miss, Plot, Result, case


def dry_trace(folder, objects, duration, fps=60, **scene):
    """Each object's centres and nodes, and the events. The floor is at y = -0.1 m."""
    pool = {"size": [20, 20], "depth": 0.1}
    trace = simulate(folder, {"duration": duration, "dynamics": "none", "pool": pool, "objects": objects, "output": {"fps": fps}, **scene})
    arrays = {path.name[:-4]: np.load(path).astype(float) for path in (trace / "objects").iterdir()}
    return arrays, json.loads((trace / "trace.json").read_text())["events"]


def swing(time, sag, amplitude, frequency, phase):
    return sag - amplitude * np.cos(2 * np.pi * frequency * time + phase)


@case("A cantilever's sag and first frequency", full_size=True)
def cantilever(folder):
    """A beam of 1 × 0.1 × 0.1 m, with E = 100 MPa, ν = 0.3 and a density of 1,000 kg/m³, is pinned at one end and let go
    straight, undamped, at 60 steps a second. A cosine is fitted to half a second of its tip's fall. By Euler and Bernoulli, that swings
    about wL⁴/8EI = 14.715 mm at 5.108 Hz. That theory leaves out shear."""
    stiffness, line_mass = 1e8 * 0.1**4 / 12, 1000 * 0.1**2
    theory = [1000 * line_mass * GRAVITY / (8 * stiffness), 1.875104**2 / (2 * np.pi) * np.sqrt(stiffness / line_mass)]
    counts, fits = np.array([300, 1300, 5000, 15000]), []
    for count in counts:
        soft = {"young": 1e8, "damping": 0, "tetrahedra": int(count), "steps_per_second": 60, "pin": {"max": [-0.5, 1, 1]}}
        beam = {"shape": "box", "size": [1, 0.1, 0.1], "density": 1000, "position": [0, 0.2, 0], "soft": soft}
        nodes = dry_trace(folder / str(count), {"beam": beam}, 0.5)[0]["beam.nodes"]
        fall = 1000 * (0.2 - nodes[:, nodes[0, :, 0] > 0.4999, 1].mean(1))
        fits.append(optimize.curve_fit(swing, np.arange(len(fall)) / 60, fall, [15, 15, 5, 0])[0][::2])
    errors = np.array(fits) / theory - 1
    misses = [Miss(f"{name} with {counts[i]:,} tetrahedra", errors[i, j], 0.05) for j, name in enumerate(["Sag", "Frequency"]) for i in range(4)]
    plots = [
        Plot("Tetrahedra", label, [Curve("beam", counts, np.array(fits)[:, j], np.full(4, theory[j]))], "x")
        for j, label in enumerate(["Sag (mm)", "Frequency (Hz)"])
    ]
    return Result(misses, plots)


@case("A soft ball's rebound")
def rebound(folder):
    """Balls of radius 5 cm fall 0.6 m onto the floor. The speed at which each leaves is taken from the highest point of its trace,
    and is set against its restitution times √(2gh)."""
    shares, moduli = np.array([0.3, 0.5, 0.7, 0.95]), [3e4, 1e6, 1e9]
    objects = {
        f"{i}{j}": {"radius": 0.05, "density": 1000, "restitution": share, "position": [i, 0.55, j], "soft": {"young": young, "tetrahedra": 48}}
        for i, young in enumerate(moduli)
        for j, share in enumerate(shares)
    }
    arrays, _ = dry_trace(folder, objects, 0.8, fps=240)
    curves = []
    for i, young in enumerate(moduli):
        rises = np.array([arrays[f"{i}{j}"][86:, 1].max() + 0.05 for j in range(len(shares))])
        curves.append(Curve(f"E = {young / 1e6:g} MPa", shares, np.sqrt(rises / 0.6), shares))
    misses = [Miss(f"Rebound speed with {c.label}", np.abs(c.measured / c.theory - 1).max(), 0.02) for c in curves]
    return Result(misses, [Plot("Restitution", "Share of the speed that is kept", curves)])


@case("Squash and stretch")
def stretch(folder):
    """A plain and a cartoon ball of radius 5 cm, with 400 tetrahedra, are thrown alike and bounce on the floor for 2 s. While the
    cartoon ball is two radii clear of the floor, its stretch along its velocity is set against equation 3 of Garcia, Dingliana and
    O'Sullivan (2008). Its volume is that of its nodes' convex hull, in every frame."""
    ball = {"radius": 0.05, "density": 1000, "restitution": 0.8, "velocity": [0.6, 0, 0], "soft": {"young": 1e5, "tetrahedra": 400}}
    style = {"threshold": 0.5, "rate": 1.5, "maximum": 1.8}
    objects = {"plain": {**ball, "position": [0, 0.6, -1]}, "cartoon": {**ball, "position": [0, 0.6, 1], "cartoon": True, "style": style}}
    arrays, events = dry_trace(folder, objects, 2, fps=120)
    centres, nodes, rest = arrays["cartoon"], arrays["cartoon.nodes"], arrays["plain.nodes"][0] - arrays["plain"][0]
    velocities, clear = np.gradient(centres, 1 / 120, axis=0), np.flatnonzero(centres[:-1, 1] > 0.05)[1:]
    speeds = np.linalg.norm(velocities[clear], axis=1)
    maps = [np.linalg.lstsq(rest, nodes[frame] - centres[frame], rcond=None)[0] for frame in clear]
    measured = np.array([np.linalg.norm(fit @ velocities[frame]) for fit, frame in zip(maps, clear)]) / speeds
    excess = np.maximum(speeds - style["threshold"], 0) * style["rate"]
    theory = (excess * style["maximum"] + 1) / (excess + 1)
    volumes = np.array([ConvexHull(frame).volume for frame in nodes]) / ConvexHull(rest).volume
    landings = [np.array([e["position"][0] for e in events if e["kind"] == "bounce" and e["object"] == name]) for name in objects]
    misses = [
        Miss("Stretch", np.abs(measured / theory - 1).max(), 0.05),
        Miss("Volume", np.abs(volumes - 1).max(), 0.03),
        Miss(f"Gap between the engines' {len(landings[0])} landing places", np.abs(landings[0] - landings[1]).max() / 0.05, 0.1, "radii"),
    ]
    order, times = np.argsort(speeds)[::4], np.arange(len(nodes)) / 120
    heights = [Curve(name, times, np.ptp(arrays[f"{name}.nodes"][..., 1], axis=1) / 0.1) for name in objects]
    plots = [Plot("Speed (m/s)", "Stretch", [Curve("cartoon", speeds[order], measured[order], theory[order])]), Plot("Time (s)", "Height, in diameters", heights)]
    return Result(misses, plots)
