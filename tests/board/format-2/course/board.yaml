format: 2
title: course

# Scores come from the public share until you write `closed` here.
challenge: closed

# How the lists in protocol/ were made. Changing this does not change them.
protocol:
  splits: fixed
  splits_sha256: 6804d42fe0865e0a52c8d81969b12b4da5d8974f88d6aa2f5632a43e740c5514

# The distance of two categories is their least in any of these trees.
taxonomies: []

# The last cost holds from there on. half_steps is interpolate, down or up.
costs:
  by_distance:
    1: 0.5
    2: 1
    3: 2
  half_steps: interpolate
