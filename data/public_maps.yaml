# What `--dem auto` and `--albedo auto` choose from, coarsest first. dem/README.md says how the addresses were confirmed.
#
# Each series that serves the place gives the file in which the place lies deepest, or with `tiles` all within reach.
#   scale     metres above the 1737.4 km sphere per stored unit
#   reach_m   how far round the rover's path it is read; 0 for the whole file
#   files     each with the places that it serves: [west, south, east, north] in degrees or, with `polar_km`, in
#             kilometres of the south polar stereographic map. The file's own label places its pixels.
albedo: https://svs.gsfc.nasa.gov/vis/a000000/a004700/a004720/lroc_color_poles_8k.tif

dems:
  - name: LOLA LDEM_16
    folder: https://pds-geosciences.wustl.edu/lro/lro-l-lola-3-rdr-v1/lrolol_1xxx/data/lola_gdr/cylindrical/img/
    pixel_m: 1895
    scale: 0.5
    reach_m: 0
    files:
      ldem_16.lbl: [0, -90, 360, 90]

  - name: LOLA LDEM_64
    folder: https://pds-geosciences.wustl.edu/lro/lro-l-lola-3-rdr-v1/lrolol_1xxx/data/lola_gdr/cylindrical/img/
    pixel_m: 474
    scale: 0.5
    reach_m: 300000
    files:
      ldem_64.lbl: [0, -70, 360, 70]

  - name: LOLA's polar grid
    folder: https://pds-geosciences.wustl.edu/lro/lro-l-lola-3-rdr-v1/lrolol_1xxx/data/lola_gdr/polar/img/
    pixel_m: 240
    scale: 0.5
    reach_m: 300000
    files:
      ldem_60s_240m.lbl: [0, -90, 360, -60]
      ldem_60n_240m.lbl: [0, 60, 360, 90]

  - name: LOLA's polar grid
    folder: https://pds-geosciences.wustl.edu/lro/lro-l-lola-3-rdr-v1/lrolol_1xxx/data/lola_gdr/polar/img/
    pixel_m: 60
    scale: 0.5
    reach_m: 40000
    files:
      ldem_60s_60m.lbl: [0, -90, 360, -60]
      ldem_60n_60m.lbl: [0, 60, 360, 90]

  - name: SLDEM2015
    folder: https://pds-geosciences.wustl.edu/lro/lro-l-lola-3-rdr-v1/lrolol_1xxx/data/sldem2015/tiles/float_img/
    pixel_m: 59
    scale: 1000
    reach_m: 30000
    tiles: true
    files:
      sldem2015_512_30n_60n_000_045_float.lbl: [0, 30, 45, 60]
      sldem2015_512_30n_60n_045_090_float.lbl: [45, 30, 90, 60]
      sldem2015_512_30n_60n_090_135_float.lbl: [90, 30, 135, 60]
      sldem2015_512_30n_60n_135_180_float.lbl: [135, 30, 180, 60]
      sldem2015_512_30n_60n_180_225_float.lbl: [180, 30, 225, 60]
      sldem2015_512_30n_60n_225_270_float.lbl: [225, 30, 270, 60]
      sldem2015_512_30n_60n_270_315_float.lbl: [270, 30, 315, 60]
      sldem2015_512_30n_60n_315_360_float.lbl: [315, 30, 360, 60]
      sldem2015_512_00n_30n_000_045_float.lbl: [0, 0, 45, 30]
      sldem2015_512_00n_30n_045_090_float.lbl: [45, 0, 90, 30]
      sldem2015_512_00n_30n_090_135_float.lbl: [90, 0, 135, 30]
      sldem2015_512_00n_30n_135_180_float.lbl: [135, 0, 180, 30]
      sldem2015_512_00n_30n_180_225_float.lbl: [180, 0, 225, 30]
      sldem2015_512_00n_30n_225_270_float.lbl: [225, 0, 270, 30]
      sldem2015_512_00n_30n_270_315_float.lbl: [270, 0, 315, 30]
      sldem2015_512_00n_30n_315_360_float.lbl: [315, 0, 360, 30]
      sldem2015_512_30s_00s_000_045_float.lbl: [0, -30, 45, 0]
      sldem2015_512_30s_00s_045_090_float.lbl: [45, -30, 90, 0]
      sldem2015_512_30s_00s_090_135_float.lbl: [90, -30, 135, 0]
      sldem2015_512_30s_00s_135_180_float.lbl: [135, -30, 180, 0]
      sldem2015_512_30s_00s_180_225_float.lbl: [180, -30, 225, 0]
      sldem2015_512_30s_00s_225_270_float.lbl: [225, -30, 270, 0]
      sldem2015_512_30s_00s_270_315_float.lbl: [270, -30, 315, 0]
      sldem2015_512_30s_00s_315_360_float.lbl: [315, -30, 360, 0]
      sldem2015_512_60s_30s_000_045_float.lbl: [0, -60, 45, -30]
      sldem2015_512_60s_30s_045_090_float.lbl: [45, -60, 90, -30]
      sldem2015_512_60s_30s_090_135_float.lbl: [90, -60, 135, -30]
      sldem2015_512_60s_30s_135_180_float.lbl: [135, -60, 180, -30]
      sldem2015_512_60s_30s_180_225_float.lbl: [180, -60, 225, -30]
      sldem2015_512_60s_30s_225_270_float.lbl: [225, -60, 270, -30]
      sldem2015_512_60s_30s_270_315_float.lbl: [270, -60, 315, -30]
      sldem2015_512_60s_30s_315_360_float.lbl: [315, -60, 360, -30]

  - name: LOLA's polar grid
    folder: https://pds-geosciences.wustl.edu/lro/lro-l-lola-3-rdr-v1/lrolol_1xxx/data/lola_gdr/polar/img/
    pixel_m: 20
    scale: 0.5
    reach_m: 12000
    files:
      ldem_80s_20m.lbl: [0, -90, 360, -80]
      ldem_80n_20m.lbl: [0, 80, 360, 90]

  - name: LOLA's polar grid
    folder: https://pds-geosciences.wustl.edu/lro/lro-l-lola-3-rdr-v1/lrolol_1xxx/data/lola_gdr/polar/img/
    pixel_m: 10
    scale: 0.5
    reach_m: 6000
    files:
      ldem_875s_10m.lbl: [0, -90, 360, -87.5]

  - name: LOLA's south polar sites
    folder: https://pgda.gsfc.nasa.gov/data/LOLA_5mpp/
    pixel_m: 5
    scale: 1
    reach_m: 10000
    polar_km: true
    files:
      DM1/DM1_final_adj_5mpp_surf.tif: [154, 51.5, 174, 71.5]
      DM2/DM2_final_adj_5mpp_surf.tif: [147, 85, 167, 105]
      Haworth/Haworth_final_adj_5mpp_surf.tif: [-52.9, 75.6, -23.1, 105.4]
      LM1/LM1_final_adj_5mpp_surf.tif: [2, -2, 22, 18]
      LM2/LM2_final_adj_5mpp_surf.tif: [2, 47, 22, 67]
      LM3/LM3_final_adj_5mpp_surf.tif: [4, 37, 24, 57]
      LM4/LM4_final_adj_5mpp_surf.tif: [9, 15, 29, 35]
      LM5/LM5_final_adj_5mpp_surf.tif: [30, 1, 50, 21]
      LM6/LM6_final_adj_5mpp_surf.tif: [49, 10, 69, 30]
      LM7/LM7_final_adj_5mpp_surf.tif: [54, -10, 74, 10]
      LM8/LM8_final_adj_5mpp_surf.tif: [60, 30, 80, 50]
      NPA/NPA_final_adj_5mpp_surf.tif: [-98.5, 19.5, -78.5, 39.5]
      NPB/NPB_final_adj_5mpp_surf.tif: [175, -8.5, 195, 11.5]
      NPC/NPC_final_adj_5mpp_surf.tif: [122.5, -109.5, 142.5, -89.5]
      NPD/NPD_final_adj_5mpp_surf.tif: [13, 146, 33, 166]
      Shoemaker/Shoemaker_final_adj_5mpp_surf.tif: [66, 29, 86, 49]
      Site01/Site01_final_adj_5mpp_surf.tif: [-19, -20, -3, -4]
      Site04/Site04_final_adj_5mpp_surf.tif: [-9, -15, 7, 1]
      Site06/Site06_final_adj_5mpp_surf.tif: [74, 100, 94, 120]
      Site07/Site07_final_adj_5mpp_surf.tif: [22, -28, 38, -12]
      Site11/Site11_final_adj_5mpp_surf.tif: [-45, 7, -29, 23]
      Site20v2/Site20v2_final_adj_5mpp_surf.tif: [60, 105, 86, 131]
      Site23/Site23_final_adj_5mpp_surf.tif: [-11, 111, 10, 132]
      Site42/Site42_final_adj_5mpp_surf.tif: [-123.4, -66.1, -103.4, -46.1]
      SL2/SL2_final_adj_5mpp_surf.tif: [-58.5, 13, -38.5, 33]
      SL3/SL3_final_adj_5mpp_surf.tif: [-38.7, -16.1, -18.7, 3.9]

  - name: LROC NAC DTM
    folder: https://pds.lroc.im-ldi.com/data/LRO-L-LROC-5-RDR-V1.0/LROLRC_2001/DATA/SDP/NAC_DTM/
    pixel_m: 5
    scale: 1
    reach_m: 10000
    files:
      APOLLO17/NAC_DTM_APOLLO17.TIF: [29.91, 19.39, 31.66, 21.3]

  - name: LROC NAC DTM
    folder: https://pds.lroc.im-ldi.com/data/LRO-L-LROC-5-RDR-V1.0/LROLRC_2001/DATA/SDP/NAC_DTM/
    pixel_m: 2
    scale: 1
    reach_m: 5000
    files:
      APOLLO11/NAC_DTM_APOLLO11.TIF: [23.37, 0.31, 23.51, 1.24]
      APOLLO12/NAC_DTM_APOLLO12.TIF: [336.53, -3.06, 336.63, -2.96]
      APOLLO14/NAC_DTM_APOLLO14.TIF: [342.48, -3.70, 342.58, -3.60]
      APOLLO15/NAC_DTM_APOLLO15.TIF: [3.5, 25.59, 3.69, 26.54]
      APOLLO16/NAC_DTM_APOLLO16.TIF: [15.45, -9.02, 15.55, -8.92]
      APOLLO17_1/NAC_DTM_APOLLO17_1.TIF: [30.72, 20.14, 30.82, 20.24]
