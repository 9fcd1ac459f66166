format: 2
title: CIFAR-100
description: >-
  The 10,000 test images of CIFAR-100 (Krizhevsky, 2009), split ten times at each training size under the
  protocol of the Caltech Challenge 2007. The entries are Taxoboard's own reference methods.

# How the lists in protocol/ were made. Changing this does not change them.
protocol:
  splits: drawn
  n_train: [5, 10, 20, 50]
  trials: 10
  n_test: 25
  seed: 0

# The distance of two categories is their least in any of these trees.
taxonomies:
- taxonomies/visual.yaml
- taxonomies/superclasses.yaml

# The last cost holds from there on. half_steps is interpolate, down or up.
costs:
  by_distance:
    1: 0.5
    2: 1
    3: 2
  half_steps: interpolate
