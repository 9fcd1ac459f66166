format: 2
title: noisy

# How the lists in protocol/ were made. Changing this does not change them.
protocol:
  splits: fixed
  splits_sha256: af0ddd06cc7bde167c20f3d92fdcad85574e5cb97f60a398047ed0650b52b4fc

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
