# Each setting that site format 1 lacks, with the value that gives such a site the ground that it had.
relief:
  on_dems: whole
  patchiness: 0
  clods_per_m2: 0
  grain_slope_deg: 0
craters:
  on_dems: narrow
  listed_on_dems: dig
  ruggedness: 0
  slumping: 0
rocks:
  shape: angular  # for a file from which this line was taken out
globe:
  through_site: false
