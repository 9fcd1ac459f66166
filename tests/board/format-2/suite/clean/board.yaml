format: 2
title: clean

# How the lists in protocol/ were made. Changing this does not change them.
protocol:
  splits: fixed
  splits_sha256: 06dd4777216c9bba4b57bfc6e244cd05a419bc4d8c1987643c1e33e659f6ccbb

# The distance of two categories is their least in any of these trees.
taxonomies:
- taxonomies/tree.yaml

# The last cost holds from there on. half_steps is interpolate, down or up.
costs:
  by_distance:
    1: 0.5
    2: 1
    3: 2
  half_steps: interpolate
