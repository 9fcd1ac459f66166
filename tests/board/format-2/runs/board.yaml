format: 2
title: runs
rank_by: macro_f1

# How the lists in protocol/ were made. Changing this does not change them.
protocol:
  splits: fixed

# The distance of two categories is their least in any of these trees.
taxonomies: []

# The last cost holds from there on. half_steps is interpolate, down or up.
costs:
  by_distance:
    1: 0.5
    2: 1
    3: 2
  half_steps: interpolate
