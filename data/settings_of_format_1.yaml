# Each setting that site format 1 lacks, with the value that gives such a site the ground that it had.
relief:
  on_dems: whole
craters:
  on_dems: narrow
  listed_on_dems: dig
