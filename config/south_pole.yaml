# Highland under a grazing Sun. The relief is fitted so that, with its craters, heights differ by 740 m RMS over 7.6 km and
# 1828 m over 30 km, as from 80 to 90 degrees south in LOLA's global grid.
preset: south_pole

site:  # the ridge between Shackleton and de Gerlache
  latitude_deg: -89.45
  longitude_deg: -137.3

relief:
  broad_hurst: 1.138
  broad_above_m: 50

craters:
  surface_age_gyr: 4.0  # assumed
  max_diameter_m: 60000

rocks:  # NASA's specification for VIPER
  law: power
  ejecta_from_m: 45
  albedo_ratio: 1.3

albedo:
  halo: 0.4

levels:
  reach_m: 250000  # distant mountains hide a Sun this low

light:
  hapke_set: lroc_highland  # Sato et al. 2014, whose maps stop at 70 degrees
