# Old, bright, hilly ground. The relief is fitted so that, with its craters, heights differ by 621 m RMS over 7.6 km and
# 1393 m over 30 km, as on the far side in LOLA's global grid.
preset: highland

site:  # Apollo 16
  latitude_deg: -8.9734
  longitude_deg: 15.5011

relief:
  broad_hurst: 1.09
  broad_above_m: 60

craters:
  surface_age_gyr: 4.0  # assumed
  max_diameter_m: 60000

rocks:
  cover: 0.005  # assumed; no measured highland value was found
  ejecta_from_m: 45  # the regolith is 10 to 15 m deep
  albedo_ratio: 1.3

albedo:
  halo: 0.4

light:
  hapke_set: lroc_highland  # Sato et al. 2014
