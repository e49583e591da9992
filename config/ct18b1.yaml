# The reference scene (docs/models.md). Its papers are quoted at second hand.
preset: ct18b1

relief:
  rms_at_1m_m: 0.093277  # a median one-axis slope of 3.6 degrees over 1 m (Rosenburg 2011; Rowan 1971)
  hurst: 0.76
  fine_below_m: 0
  broad_above_m: 0
  creep: 0
  patchiness: 0
  clods_per_m2: 0
  grain_slope_deg: 0
  longest_wavelength_m: 1600000  # keeps the power law's slope at 750 m

craters:  # NASA SP-8023; Pike 1977
  equilibrium: 0.01
  surface_age_gyr: 0
  min_diameter_m: 0.2
  max_diameter_m: 1000
  depth_law: log_uniform
  min_depth_ratio: 0.02
  max_depth_ratio: 0.2
  wall_straightness: 0
  rim_ratio: 0.18
  rim_reach_radii: 3
  max_wear: 0
  irregularity: 0
  ruggedness: 0
  slumping: 0
  erase: false

rocks:  # Di 2016, doubled to Surveyor I's density
  cover: 0.025
  decay_per_m: 1.743
  min_diameter_m: 0.1
  shape: cap
  height_ratio: 0.2347
  height_offset_m: 0.0039
  height_scatter: 0
  albedo_ratio: 1
  surge_ratio: 1
  pebble_exponent: 0
  ejecta_cover: 0

albedo: {halo: 0, wall: 0, mottling: 0}

globe:
  mapped: false
  through_site: false

levels:
  rectangles:  # texel_m, columns, rows, blend_m
    - [0.025, 5120, 1024, 0.5]
    - [0.125, 2048, 2048, 8]
    - [4, 1600, 1600, 0]

light:
  hapke_set: ct18b1
  true_distances: false
  eclipses: false
  bounce: false
  colour: false
  resolved_roughness: false

show:
  tone: openspace
  views: reference
