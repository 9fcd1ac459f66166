format: 3
title: course

# Scores come from the public share until you write `closed` here.
challenge: closed

# Intervals allow for items that belong together, unless this is `none`.
groups: found

# How the lists in protocol/ were made. Changing this does not change them.
protocol:
  splits: fixed
  splits_sha256: 303e302e8d6ebc88d74483c16cbd9566e812b7c1885d5046eca50fed36acab3f

# The distance of two categories is their least in any of these trees.
taxonomies: []

# The last cost holds from there on. half_steps is interpolate, down or up.
costs:
  by_distance:
    1: 0.5
    2: 1
    3: 2
  half_steps: interpolate
