# Each setting that site format 1 lacks, with the value that gives such a site the ground that it had.
