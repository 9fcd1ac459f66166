format: 3
title: folds
rank_by: auroc

# The category that sensitivity is of, and that an entry's lone probability is for.
positive: ill

# An item is answered positive if its probability is at least this.
threshold: 0.3

# Intervals allow for items that belong together, unless this is `none`.
groups: found

# How the lists in protocol/ were made. Changing this does not change them.
protocol:
  splits: folds
  splits_sha256: 497b518685a6bbc89072cf116e761b021c8ee3c2b951a3b7cf0e5f4c999bf80b

# The distance of two categories is their least in any of these trees.
taxonomies: []

# The last cost holds from there on. half_steps is interpolate, down or up.
costs:
  by_distance:
    1: 0.5
    2: 1
    3: 2
  half_steps: interpolate
