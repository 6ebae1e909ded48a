"""Settings under which every solver is quick to time."""

TINY = ["pool.size=[0.21,0.12]", "dynamics.grid=[21,12]", "dynamics.breaking_wave.particles=100", "dynamics.hybrid.particles=100", "dynamics.sph.particle_radius=0.013"]
TINY_POOL = [word for setting in TINY for word in ("--set", setting)]
