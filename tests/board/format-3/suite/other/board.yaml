format: 3
title: other

# Weighted kappa takes the categories as a scale, in the order of their list.
ordered: true

# How the lists in protocol/ were made. Changing this does not change them.
protocol:
  splits: fixed
  splits_sha256: 418f891949dc6b3978189de38517a1a36e44eca5a14fe99ba69d311aa51e1ae0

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
