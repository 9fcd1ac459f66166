format: 3
title: both
description: ''
boards:
  tree: ../tree
  other: ../other
