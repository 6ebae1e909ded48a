"""The solver `sph`."""

import numpy as np
from scipy import optimize, spatial

from sim.sph import block, drop_period, flow, puddle_height, speeds, swing
from sim.theory import DENSITY, GRAVITY
from validation.case import Curve, Miss, Plot, Result, case


def compression(points, radius, pool):
    """Averaged over the particles that no wall is near."""
    pairs = spatial.cKDTree(points).query_pairs(4 * radius, output_type="ndarray")
    apart = np.linalg.norm(points[pairs[:, 0]] - points[pairs[:, 1]], axis=1) / (2 * radius)
    weights = (2 - apart) ** 3 - 4 * np.maximum(1 - apart, 0) ** 3
    density = (4 + np.bincount(pairs.ravel(), np.repeat(weights, 2), len(points))) / (4 * np.pi)
    is_inner = (np.abs(points[:, ::2]) < np.array(pool["size"]) / 2 - 2 * radius).all(axis=1) & (points[:, 1] > 2 * radius - pool["depth"])
    return np.maximum(density[is_inner] - 1, 0).mean()


@case("`sph`: a collapsing column", full_size=True)
def sph_column(folder):
    """A column of water 57 mm wide and twice as high, 12 particles wide, collapses along a dry tank. Its front Z, in
    widths, is set against Martin and Moyce's (1952) measurements as PySPH digitised them, after one shift of 0.2 in
    T = t √(2g/a) for their gate. Compression is a particle's density over that at rest, by the cubic spline, and
    counts as 0 where it is less. It is averaged over the particles clear of the walls, and then over the frames."""
    a, fps = 0.05715, 200
    pool, radius = {"size": [8 * a, a], "depth": 2 * a}, a / 24
    scene = {"duration": 0.3, "pool": pool, "initial": block([-4 * a, -2 * a, -a / 2], [-3 * a, 0, a / 2])}
    positions, _ = flow(folder, scene, radius, fps)
    times = np.array([0.832, 1.219, 1.997, 2.547, 3.345, 4.034, 4.418, 5.091])
    published = np.array([1.217, 1.474, 2.292, 2.995, 4.134, 4.944, 5.881, 6.980])
    fronts = (positions[..., 0].max(axis=1) + radius) / a + 4
    measured = np.interp(times - 0.2, np.arange(len(fronts)) / fps * np.sqrt(2 * GRAVITY / a), fronts)
    misses = [
        Miss("Front, on average", np.abs(measured / published - 1).mean(), 0.1),
        Miss("Mean compression", np.mean([compression(points, radius, pool) for points in positions[::3]]), 0.001),
    ]
    return Result(misses, [Plot("T", "Z", [Curve("front", times, measured, published)])])


@case("`sph`: sloshing, and a tank at rest", full_size=True)
def sph_sloshing(folder):
    """The tank of SPHERIC test 10, 0.9 m long, is filled to 93 mm (5 particles) and to 355 mm (10). It is shaken by 3 mm
    for one period, and a damped sine is fitted to the liquid's centre of mass over the next two. Theory is
    ω² = gk tanh(kH). A tank 80 mm deep (10 particles) is left alone for a second, and its speeds are shares of √(gH)."""
    misses, curves = [], []
    for depth, radius in (0.093, 0.009), (0.3553, 0.018):
        period = 2 * np.pi / np.sqrt(GRAVITY * np.pi / 0.9 * np.tanh(np.pi / 0.9 * depth))
        shake = {"distance": [0.003, 0], "frequency": 1 / period, "cycles": 1, "start": 0}
        scene = {"duration": 3 * period, "pool": {"size": [0.9, 8 * radius], "depth": depth, "shake": shake}}
        centre = flow(folder / str(depth), scene, radius)[0][int(30 * period) + 1 :, :, 0].mean(axis=1)
        turns = np.arange(len(centre)) / 30 / period
        fit = optimize.curve_fit(swing, turns, centre, [1, 0, 1e-3, 1e-3])[0]
        misses.append(Miss(f"Period at {1000 * depth:.0f} mm", 1 / fit[0] - 1, 0.03))
        curves.append(Curve(f"{1000 * depth:.0f} mm", turns, 1000 * centre, 1000 * swing(turns, 1, *fit[1:])))
    positions, _ = flow(folder / "rest", {"duration": 1, "pool": {"size": [0.096, 0.096]}}, 0.004)
    misses += [
        Miss("At rest: RMS speed", np.sqrt(np.mean(speeds(positions) ** 2) / (GRAVITY * 0.08)), 0.004),
        Miss("At rest: height of the centre of mass", np.abs(positions[..., 1].mean(axis=1) / -0.04 - 1).max(), 0.01),
    ]
    return Result(misses, [Plot("Periods of theory", "Centre of mass (mm)", curves)])


@case("`sph`: a minute of violent sloshing", full_size=True)
def sph_violence(folder):
    """A tank of 0.6 m, 0.2 m deep, is shaken at resonance by 0.12 m, or half of gravity, for a minute, and the liquid runs
    far up its walls. Then it rests for 4 s, and should have its first volume. The fastest particle is set against
    a fall through the tank's length."""
    pool = {"size": [0.6, 0.16], "depth": 0.2, "shake": {"distance": [0.12, 0], "frequency": 1, "cycles": 60, "start": 0}}
    positions, _ = flow(folder, {"duration": 64, "pool": pool}, 0.02)
    assert positions[..., 1].max() > 0.4
    is_inside = (np.abs(positions[..., ::2]) < [0.3, 0.08]).all(axis=2) & (positions[..., 1] > -0.2)
    heights = positions[..., 1].mean(axis=1) + 0.2
    misses = [
        Miss("Particles that ever leak", (~is_inside).any(axis=0).sum(), 0, ""),
        Miss("Fastest particle, over √(2gL)", speeds(positions).max() / np.sqrt(2 * GRAVITY * 0.6), 2.5, ""),
        Miss("Height of the centre of mass afterwards", heights[-30:].mean() / heights[0] - 1, 0.02),
    ]
    return Result(misses, [])


@case("`sph`: honey in a duct, and floating", full_size=True)
def sph_honey_and_floating(folder):
    """A plug of honey (10 Pa s) and one ten times as thick, six times as long as they are wide, sink down a square duct 10
    particles wide. Theory is Poiseuille's mean speed, 0.0351 ρga²/μ, which leaves out the plug's ends. A slab 4
    particles high floats with `two_way` coupling, and by Archimedes' principle its draught is its density's share."""
    misses, a = [], 0.021
    for viscosity in 10, 100:
        scene = {"duration": 0.1, "pool": {"size": [a, a], "depth": 0.1}, "liquid": {"viscosity": viscosity, "surface_tension": 0}}
        positions, _ = flow(folder / str(viscosity), {**scene, "initial": block([-a / 2, 0, -a / 2], [a / 2, 6 * a, a / 2])}, a / 20)
        speed = -np.diff(positions[-2:, :, 1].mean(axis=1))[0] * 30
        misses.append(Miss(f"Speed at {viscosity} Pa s", speed / (0.03514 * DENSITY * GRAVITY * a**2 / viscosity) - 1, 0.15))
    for share in 0.25, 0.75:
        slab = {"shape": "box", "size": [0.064, 0.032, 0.056], "density": share * DENSITY, "coupling": "two_way", "position": [0, 0, 0]}
        _, trace = flow(folder / str(share), {"duration": 1.5, "pool": {"size": [0.112, 0.104], "depth": 0.056}, "objects": {"slab": slab}}, 0.004)
        level = (share - 0.5) * np.prod(slab["size"]) / (0.112 * 0.104)
        draught = level + 0.016 - np.load(trace / "objects/slab.npy")[-15:, 1].mean()
        misses.append(Miss(f"Draught at {share} of the liquid's density, over the slab's height", draught / 0.032 - share, 0.05))
    return Result(misses, [])


@case("`sph`: surface tension", full_size=True)
def sph_tension(folder):
    """A nearly weightless block of 12 × 9 × 9 mm and 0.01 Pa s becomes a drop and oscillates. A damped sine is fitted to its stretch
    from 1.5 to 4 periods, once its corners are gone, and theory is Rayleigh's ω² = 8σ/(ρR³). A puddle of 0.02 Pa s spreads along a channel for a second.
    Its edge meets the floor at θ = 90°, so its height should be 2 √(σ/ρg) sin(θ/2). Each is named by the particles' radius."""
    misses = []
    for radius, tension in (0.00075, 0.072), (0.0005, 0.02), (0.000375, 0.072):
        error = drop_period(folder / f"drop{radius}", radius, tension) - 1
        misses.append(Miss(f"A drop's period at {1000 * radius:g} mm and {tension} N/m", error, 0.08))
    for radius, tension in (0.0005, 0.072), (0.000357, 0.072), (0.001, 0.5):
        error = puddle_height(folder / f"puddle{radius}", radius, tension) - 1
        misses.append(Miss(f"A puddle's height at {1000 * radius:g} mm and {tension} N/m", error, 0.1))
    return Result(misses, [])
